package spantree_test

import (
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"divergent/internal/domain"
	"divergent/internal/domain/spantree"
	"divergent/internal/testkit"
)

func TestMain(m *testing.M) { testkit.Main(m) }

func TestEverySpanIsListedOnceUnderItsParent(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		// A parent of 0 is none. One past the last span is missing.
		parents := rapid.SliceOfN(rapid.IntRange(0, 12), 1, 10).Draw(t, "parents")
		spans := make([]domain.SpanRow, len(parents))
		for i, parent := range parents {
			spans[i].ID = strconv.Itoa(i + 1)
			if parent > 0 {
				spans[i].ParentID = new(strconv.Itoa(parent))
			}
		}
		var path []string
		seen := map[string]bool{}
		for _, node := range spantree.Arrange(spans) {
			if node.Depth > 0 && path[node.Depth-1] != *node.Span.ParentID {
				t.Fatalf("span %s is under %s", node.Span.ID, path[node.Depth-1])
			}
			if (node.Note != "") != (node.Depth == 0 && node.Span.ParentID != nil) || seen[node.Span.ID] {
				t.Fatalf("span %s is at depth %d with the note %q, or is there twice", node.Span.ID, node.Depth, node.Note)
			}
			path = append(path[:node.Depth], node.Span.ID)
			seen[node.Span.ID] = true
		}
		if len(seen) != len(spans) {
			t.Fatalf("%d of %d spans are listed", len(seen), len(spans))
		}
	})
}

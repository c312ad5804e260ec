package traces

// Remarks are what reviewers wrote about a trace: its notes, and the comments of its scores. The table remark_terms
// only says which traces may have some words. Reading the remarks that the caller may see decides.

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// unindexed is the one term of a trace whose remarks have changed since they were indexed. Any search reads them.
const unindexed int64 = -1

var remarkTermColumns = []string{"project", "trace", "term"}

type remark struct {
	trace int64
	part  domain.TracePart
	where domain.MatchPlace
	text  string
}

// remarksOn loads the remarks on some traces, from among some rows: notes first, and the oldest first.
func remarksOn(tx *store.Tx, rows *store.Conditions, keys []int64) (remarks []remark) {
	rows.And(`s.trace IN (?)`, db.In(keys))
	load := func(where domain.MatchPlace, table, column string) {
		query := `SELECT s.trace, s.part, s.` + column + ` FROM ` + table + ` s
			WHERE ` + rows.SQL() + ` AND s.` + column + ` <> '' ORDER BY s.trace, s.created_at, s.id`
		tx.Each(query, rows.Args, func(row db.Row) error {
			var trace int64
			var part, text string
			err := row.Scan(&trace, &part, &text)
			remarks = append(remarks, remark{trace, domain.TracePart(part), where, text})
			return err
		})
	}
	load(domain.InNote, "notes", "body")
	load(domain.InComment, "scores", "comment")
	return remarks
}

// RemarksChanged drops the terms of some traces' remarks, so that none outlives its words. It needs the reviews lock.
// IndexRemarks makes the new ones, which keeps a judge's long explanations from slowing its scores.
func RemarksChanged(tx *store.Tx, keys ...int64) {
	if len(keys) == 0 {
		return
	}
	var marks []any
	for _, key := range slices.Compact(slices.Sorted(slices.Values(keys))) {
		marks = append(marks, tx.Project, key, unindexed)
	}
	tx.Exec(`DELETE FROM remark_terms WHERE project = ? AND trace IN (?)`, tx.Project, db.In(keys))
	tx.Insert("remark_terms", remarkTermColumns, marks)
}

// IndexRemarks indexes the remarks that have changed, in every project.
func (s Service) IndexRemarks(ctx context.Context) error {
	projects, err := s.Store.Projects(ctx)
	if err != nil {
		return err
	}
	for _, project := range projects {
		server := store.Server(project)
		waiting, err := store.Read(ctx, s.Store, server, func(tx *store.Tx) ([]int64, error) {
			return unindexedTraces(tx, 1), nil
		})
		if len(waiting) > 0 {
			err = s.Store.Repeat(ctx, server, store.LockReviewsInBulk, indexSomeRemarks)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func unindexedTraces(tx *store.Tx, limit int) []int64 {
	return db.Column[int64](tx, `SELECT trace FROM remark_terms `+tx.UsingIndex("remark_terms_by_term")+`
		WHERE project = ? AND term = ? ORDER BY trace DESC LIMIT ?`, tx.Project, unindexed, limit)
}

// indexSomeRemarks stops at a few hundred terms, each of which may write a page, since a reviewer's write may be waiting.
func indexSomeRemarks(tx *store.Tx) (more bool, _ error) {
	const mostTraces, mostTerms = 100, 400
	keys := unindexedTraces(tx, mostTraces)
	texts := map[int64][]string{}
	for _, each := range remarksOn(tx, store.Where(`s.project = ?`, tx.Project), keys) {
		texts[each.trace] = append(texts[each.trace], each.text)
	}
	var values []any
	done := 0
	for ; done < len(keys) && len(values) < mostTerms*len(remarkTermColumns); done++ {
		for _, term := range search.WordTerms(strings.Join(texts[keys[done]], "\n")) {
			values = append(values, tx.Project, keys[done], term)
		}
	}
	tx.Exec(`DELETE FROM remark_terms WHERE project = ? AND trace IN (?)`, tx.Project, db.In(keys[:done]))
	tx.Insert("remark_terms", remarkTermColumns, values)
	return done < len(keys) || len(keys) == mostTraces, nil
}

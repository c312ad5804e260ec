package audit

import (
	"context"
	"strings"
	"time"

	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/views/layout"
)

// ItemsURL is the page of the items behind a count.
func ItemsURL(query domain.AuditQuery, counted domain.Counted) string {
	return layout.URL("/audit/items", domain.EncodeQuery(domain.CountedQuery{AuditQuery: query, Counted: counted}))
}

// itemsURL names the type, since the page may load the scores in a way that would choose another.
func (f Frame) itemsURL(counted domain.Counted) string {
	if len(f.subject.OtherTypes) > 0 {
		f.Query.DataType = f.subject.DataType
	}
	return ItemsURL(f.Query, counted)
}

// cell narrows a comparison's items to a row of its matrix, a column, or both.
func (f Frame) cell(items domain.Counted, row, column *domain.Value) domain.Counted {
	isValue := func(value domain.Value) string {
		return domain.ScoreTest{Name: f.subject.Name, Op: "==", Value: value}.String()
	}
	if row != nil {
		items.AgainstValue = isValue(*row)
	}
	if column != nil {
		items.Value = isValue(*column)
	}
	return items
}

// CountedPage is the items behind a count.
type CountedPage struct {
	Query   domain.CountedQuery
	Result  domain.CountedPage
	Authors []domain.Author
	Queues  []domain.Queue // that are open
}

func (p CountedPage) url(path string, changes ...string) string {
	return layout.URL(path, domain.EncodeQuery(p.Query), changes...)
}

func (p CountedPage) itemURL(item domain.CountedItem) string {
	if item.OtherTraceID != nil {
		return layout.PairURLFrom(p.url("/audit/items"), domain.TracePair{A: item.TraceID, B: *item.OtherTraceID})
	}
	return layout.PartURLFrom(p.url("/audit/items"), item.TraceID, item.SpanID, item.SessionID)
}

func (p CountedPage) title() string {
	if p.Result.Scores == p.Result.Total {
		return words.Count(p.Result.Total, "item")
	}
	return words.Count(p.Result.Scores, "score") + " on " + words.Count(p.Result.Total, "item")
}

func (p CountedPage) nameOf(who string) string {
	for _, author := range p.Authors {
		if author.ID == who {
			return author.Name
		}
	}
	return who
}

// valueIn puts the values that a test passes into words.
func valueIn(text string) string {
	test, _ := domain.ParseScoreTest(text) // the API has accepted it
	switch test.Op {
	case "==":
		return layout.ValueLabel(test.Value)
	case domain.OpRange:
		return test.Value.String() + " to " + domain.Number(test.Below).String()
	default:
		return test.Op + " " + test.Value.String()
	}
}

// description says what was counted.
func (p CountedPage) description(ctx context.Context) string {
	counted := p.Query.Counted
	phrases := []string{"Scored"}
	add := func(applies bool, phrase string) {
		if applies {
			phrases = append(phrases, phrase)
		}
	}
	add(counted.Value != "", valueIn(counted.Value))
	add(counted.By != "", "by "+p.nameOf(counted.By))
	add(counted.Rival != "", "and by "+p.nameOf(counted.Rival))
	value := layout.Pick(counted.AgainstValue == "", "", " "+valueIn(counted.AgainstValue))
	switch counted.Against {
	case "":
	case domain.AgainstFinal:
		add(true, layout.Pick(value == "", "with a final label", "with the final label"+value))
	case domain.AgainstRuling:
		add(true, "with a ruling"+value)
	case domain.AgainstPeers:
		add(true, "where two or more did")
	default:
		add(true, "and"+value+" by "+p.nameOf(counted.Against))
	}
	add(counted.Right == domain.RightBoth || counted.Right == domain.RightNeither, "which "+counted.Right+" matched")
	add(counted.Right == domain.RightBy, "which only "+p.nameOf(counted.By)+" matched")
	add(counted.Right == domain.RightRival, "which only "+p.nameOf(counted.Rival)+" matched")
	add(counted.From != "", "on traces that happened from "+inZone(ctx, counted.From))
	add(counted.To != "", "until "+inZone(ctx, counted.To))
	phrases[len(phrases)-1] += "."
	add(counted.Drawn, "A queue drew them at random.")
	add(counted.FirstAnswers, "People’s values are their first answers in the queue.")
	add(counted.Lots > 0,
		"They are those in the "+layout.Percent(new(float64(counted.Lots)/domain.Lots))+" of traces that Home read.")
	return strings.Join(phrases, " ")
}

func inZone(ctx context.Context, text string) string {
	moment, err := time.Parse(time.RFC3339Nano, text)
	if err != nil {
		return text
	}
	return moment.In(layout.ViewerOf(ctx).Zone).Format("2006-01-02 15:04")
}

func partOf(item domain.CountedItem) string {
	switch {
	case item.SpanID != nil:
		return "one span"
	case item.SessionID != nil:
		return "whole session"
	case item.OtherTraceID != nil:
		return "pair"
	default:
		return ""
	}
}

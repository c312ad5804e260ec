package handlers

import (
	"cmp"
	"strings"

	"divergent/internal/domain"
)

// fieldWords are what the screens call the fields that the API, or a form, names otherwise.
var fieldWords = map[string]string{
	"actor":            "“Done by”",
	"after":            "the page in this address",
	"author":           "the person",
	"before":           "the page in this address",
	"categories":       "the categories",
	"criteria":         "the questions",
	"data_type":        "the kind of answer",
	"description":      "the question",
	"filter":           "this filter",
	"from":             "“From”",
	"lease_seconds":    "“Hold an item for”",
	"max":              "“Highest”",
	"max_items":        "“Stop after”",
	"min":              "“Lowest”",
	"min_duration":     "“Took at least”",
	"min_tokens":       "“Tokens at least”",
	"q":                "the search",
	"reason":           "the note",
	"reviews_per_item": "“Reviews for each item”",
	"score":            "the score test",
	"scores":           "this review",
	"since":            "“Since”",
	"span":             "the span id",
	"span_id":          "the span id",
	"text":             "the expected answer",
	"to":               "“To”",
	"trace":            "the trace id",
	"until":            "“Until”",
}

// endings replace the rest of a message, where that too is written for programs.
var endings = map[string]string{
	"must be greater than min": "must be greater than “Lowest”",
	"must be true or false":    "must be yes or no",
}

// inReviewersWords rewrites an error for the screen. Its Field stays, to say where the error goes.
func inReviewersWords(problem *domain.Error) *domain.Error {
	if problem.Code == domain.Forbidden && strings.Contains(problem.Message, "the scope ") {
		return domain.Errorf(domain.Forbidden, "your role doesn't allow this; ask a lead")
	}
	if problem.Code == domain.Conflict && strings.Contains(problem.Message, "last admin key") {
		return domain.Errorf(domain.Conflict, "this is the only owner; make someone else an owner first")
	}
	if problem.Field == "" {
		return problem
	}
	// The message starts with the name of the field that it was made for, which a handler may have changed since.
	name, rest, _ := strings.Cut(problem.Message, " ")
	words, isKnown := fieldWords[name]
	if !isKnown {
		words = strings.ReplaceAll(name, "_", " ")
	}
	rest = cmp.Or(endings[rest], rest)
	if name == "before" || name == "after" {
		rest = "is gone; start again from the first page"
	}
	return &domain.Error{Code: problem.Code, Field: problem.Field, Message: words + " " + rest}
}

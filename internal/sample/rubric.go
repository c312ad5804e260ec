package sample

import (
	_ "embed"

	"divergent/internal/domain"
)

// The prefix keeps these from constraining an org's own scores, or being pooled with them.
const (
	correct     = "sample.correct"
	helpfulness = "sample.helpfulness"
	tone        = "sample.tone"
)

// The authors, as indexes into Set.Authors.
const (
	carefulReviewer = iota
	harshReviewer
	hastyReviewer
	lead
	judge
)

func authors() []domain.NewKey {
	reviewer := func(name string) domain.NewKey {
		return domain.NewKey{Name: name, Kind: domain.Person, Scopes: domain.Permissions{domain.ScopeReview}}
	}
	return []domain.NewKey{
		carefulReviewer: reviewer("Generated reviewer A"),
		harshReviewer:   reviewer("Generated reviewer B"),
		hastyReviewer:   reviewer("Generated reviewer C"),
		lead:            {Name: "Generated lead", Kind: domain.Person, Scopes: domain.Permissions{domain.ScopeAdmin}},
		judge: {
			Name:   "Generated judge",
			Kind:   domain.Machine,
			Scopes: domain.Permissions{domain.ScopeRead, domain.ScopeWrite},
		},
	}
}

func criteria() []domain.Criterion {
	return []domain.Criterion{
		{Name: correct, CriterionRule: domain.CriterionRule{
			DataType:    domain.Boolean,
			Description: new("Is the answer true to the facts, the tool results and the request?"),
		}},
		{Name: helpfulness, CriterionRule: domain.CriterionRule{
			DataType:    domain.Numeric,
			Description: new("How far does it get the person? 1 is worse off, 5 needs nothing more."),
			Min:         new(1.0),
			Max:         new(5.0),
			Step:        new(1.0),
			Ordered:     true,
		}},
		{Name: tone, CriterionRule: domain.CriterionRule{
			DataType: domain.Categorical, Description: new("How would it feel to get this reply?"), Categories: tones(),
		}},
		resolvedCriterion(),
	}
}

func tones() []domain.CriterionCategory {
	return []domain.CriterionCategory{
		{Value: "warm", Description: new("Friendly, and shows that it understood the person's situation.")},
		{Value: "neutral", Description: new("Plain and businesslike.")},
		{Value: "curt", Description: new("So short or stiff that it feels like a brush-off.")},
	}
}

//go:embed queue.md
var queueInstructions string

func queueSettings() domain.QueueSettings {
	settings := domain.DefaultQueueSettings()
	settings.Name = "Sample: answer quality"
	settings.Instructions = new(queueInstructions)
	settings.Criteria = []string{correct, helpfulness, tone}
	settings.Reviewers = []string{}
	settings.ReviewsPerItem, settings.Blind = reviewsPerItem, true
	return settings
}

package audit

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"divergent/internal/audit/figures"
	"divergent/internal/audit/stats"
	"divergent/internal/domain"
	"divergent/internal/domain/words"
	"divergent/internal/queues"
	"divergent/internal/store"
)

// Estimate corrects a judge's mean by people's labels on a random sample.
func (s Service) Estimate(
	ctx context.Context,
	caller domain.Caller,
	query domain.EstimateQuery,
) (domain.Estimate, error) {
	queueID := query.Queue
	query.Queue = "" // it holds the sample, and doesn't narrow the traces in question
	estimate := func(tx *store.Tx, ruler *figures.Ruler) (result domain.Estimate, _ error) {
		queueIDs, err := queuesToSearch(tx, queueID, query.Name)
		if err != nil {
			return result, err
		}
		judge, err := findJudge(tx, "judge", query.Judge)
		if err != nil {
			return result, err
		}
		result.Measure = ruler.Measure(judge)
		result.Of = domain.OfTrace
		if judge == nil && len(result.Judges) == 0 {
			result.Reading = fmt.Sprintf("No machine has given these traces a score for %s.", result.Title)
			return result, nil
		}
		if judge == nil {
			result.Judge = &result.Judges[0]
		}
		isChosenByLabels := goesByLabels(tx, query.AuditScope)
		if isChosenByLabels {
			queueIDs = nil
		}
		judged, sample := firstSampled(populations(tx, ruler, query.Name, result.Judge), queueIDs)
		correct(&result, judged, sample, ruler.Range())
		if isChosenByLabels {
			result.Reading = "The filter goes by this same score, so people's labels decide which traces it keeps, and " +
				"can't be a random sample of them. Leave that test out, or limit it to machines' scores."
		}
		return result, nil
	}
	return measure(ctx, s, caller, query.MeasureQuery, estimate)
}

// goesByLabels reports whether a scope's filter tests people's scores of its own name.
func goesByLabels(tx *store.Tx, scope domain.AuditScope) bool {
	filter := scope.Filter()
	by := domain.OrZero(tx.AuthorsByID()[tx.AuthorID(filter.ScoreBy)])
	if by.Kind == domain.Machine || strings.EqualFold(filter.ScoreBy, domain.Machines) {
		return false
	}
	return slices.ContainsFunc(filter.Score, func(text string) bool {
		test, _ := domain.ParseScoreTest(text) // loading the scores has checked it
		return test.Name == scope.Name
	})
}

// queuesToSearch is the queue that was named, or else all that ask for a score.
func queuesToSearch(tx *store.Tx, queueID, name string) (ids []string, _ error) {
	if queueID != "" {
		_, err := queues.Find(tx, queueID)
		return []string{queueID}, err
	}
	for _, queue := range queues.All(tx) {
		if slices.Contains(queue.Criteria, name) {
			ids = append(ids, queue.ID)
		}
	}
	return ids, nil
}

// firstSampled is the first population of which some queues have a random sample, or else just the first.
func firstSampled(all []*population, queueIDs []string) (*population, *randomSample) {
	for _, each := range all {
		if len(each.judged) == 0 {
			continue
		}
		if sample := each.sampleIn(queueIDs); sample != nil {
			return each, sample
		}
	}
	return all[0], nil
}

// correct fills in a result's figures and reading. The sample may be nil.
func correct(result *domain.Estimate, p *population, sample *randomSample, within stats.Range) {
	result.Of = p.kind
	if sample != nil {
		result.Queue = &sample.queue
		result.Waiting = len(sample.drawn) - len(sample.labelled)
	}
	if sample == nil || len(sample.labelled) == 0 {
		result.Unlabelled = len(p.judged)
		result.JudgeOnly = figures.MeanOf(numbersOf(p.judged), within).Mean
		result.Reading = whyNoEstimate(result)
		return
	}
	var labels, judged, rest []float64
	for _, place := range sample.frame {
		item := p.judged[place]
		if sample.labelled[place] {
			labels = append(labels, p.labels[item.Target])
			judged = append(judged, item.Number)
		} else {
			rest = append(rest, item.Number)
		}
	}
	result.Labelled = len(labels)
	result.Unlabelled = len(rest)
	result.LeftOut = len(p.judged) - len(sample.frame)
	result.PeopleOnly = figures.MeanOf(labels, within)
	result.JudgeOnly = figures.MeanOf(slices.Concat(judged, rest), within).Mean
	corrected := stats.CorrectedMean(labels, judged, rest, within)
	result.Estimate = stats.Finite(corrected.Value)
	result.Low, result.High = corrected.Interval.Ends()
	result.Reading = estimateReading(result, corrected)
}

func numbersOf(items []figures.Measured) []float64 {
	numbers := make([]float64, len(items))
	for i, item := range items {
		numbers[i] = item.Number
	}
	return numbers
}

func whyNoEstimate(result *domain.Estimate) string {
	noun := string(result.Of)
	switch {
	case result.Unlabelled == 0:
		return fmt.Sprintf("%s has given none of these traces a score for %s.", result.Judge.Name, result.Title)
	case result.Waiting > 0:
		return fmt.Sprintf("The sample has %s, and no labels that count yet. Until most of it has a final label, only "+
			"reviews in the order of a random draw count, and only if few items were skipped or are disputed.", words.Count(result.Waiting, noun))
	default:
		return "There is no random sample of these " + noun + "s, so the judge's figure can't be corrected. Any that were " +
			"picked by hand, or drawn from a narrower filter such as errors, would give a wrong answer."
	}
}

func estimateReading(result *domain.Estimate, corrected stats.Estimate) string {
	unit := words.Unit{IsShare: result.IsShare}
	noun := string(result.Of)
	if corrected.Interval == nil || result.JudgeOnly == nil {
		return "There is too little to go on for an interval: it takes more labels, and ones that vary."
	}
	opening := "If people labelled all %s, they would give about %s (%s)."
	if result.Unlabelled == 0 {
		opening = "People have labelled all %s, and give %s (%s for more like them)."
	}
	sentences := []string{fmt.Sprintf(opening,
		words.Count(result.Labelled+result.Unlabelled, noun),
		unit.Mean(corrected.Value), unit.Between(*result.Low, *result.High))}
	alone := "The judge's own " + unit.Mean(*result.JudgeOnly)
	switch {
	case *result.JudgeOnly < *result.Low:
		sentences = append(sentences, alone+" is too low.")
	case *result.JudgeOnly > *result.High:
		sentences = append(sentences, alone+" is too high.")
	default:
		sentences = append(sentences, alone+" is within that.")
	}
	switch {
	case corrected.IsRare:
		sentences = append(sentences, figures.TooRare)
	case corrected.IsSparse || result.Labelled < figures.FewInputs:
		sentences = append(sentences, "With so few labels, failures or mistakes by the judge, there is little to go on.")
	}
	if result.Waiting > 0 {
		sentences = append(sentences, fmt.Sprintf("The sample lacks a final label for %s, so this may still move.",
			words.Count(result.Waiting, noun)))
	}
	if result.LeftOut > 0 {
		sentences = append(sentences, fmt.Sprintf("It leaves out %s that had no chance to be drawn.",
			words.Count(result.LeftOut, noun)))
	}
	return strings.Join(sentences, " ")
}

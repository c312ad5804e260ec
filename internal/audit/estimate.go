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
		if judge == nil && len(result.Judges) == 0 {
			result.Reading = fmt.Sprintf("No machine has given these traces a score for %s.", query.Name)
			return result, nil
		}
		if judge == nil {
			result.Judge = &result.Judges[0]
		}
		judged := newPopulation(tx, ruler, query.Name, result.Judge)
		correct(&result, judged, judged.sampleIn(queueIDs), ruler.Range())
		return result, nil
	}
	return measure(ctx, s, caller, query.MeasureQuery, estimate)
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

// correct fills in a result's figures and reading. The sample may be nil.
func correct(result *domain.Estimate, p *population, sample *randomSample, within stats.Range) {
	if sample != nil {
		result.Queue = &sample.queue
		result.Waiting = len(sample.drawn) - len(sample.labelled)
	}
	if sample == nil || len(sample.labelled) == 0 {
		result.Unlabelled = len(p.keys)
		result.JudgeOnly = figures.MeanOf(p.judged, within).Mean
		result.Reading = whyNoEstimate(result)
		return
	}
	var labels, judged, rest []float64
	for _, i := range sample.frame {
		if key := p.keys[i]; sample.labelled[key] {
			labels = append(labels, p.labels[key])
			judged = append(judged, p.judged[i])
		} else {
			rest = append(rest, p.judged[i])
		}
	}
	result.Labelled = len(labels)
	result.Unlabelled = len(rest)
	result.LeftOut = len(p.keys) - len(sample.frame)
	result.PeopleOnly = figures.MeanOf(labels, within)
	result.JudgeOnly = figures.MeanOf(slices.Concat(judged, rest), within).Mean
	corrected := stats.CorrectedMean(labels, judged, rest, within)
	result.Estimate = stats.Finite(corrected.Value)
	result.Low, result.High = corrected.Interval.Ends()
	result.Reading = estimateReading(result, corrected)
}

func whyNoEstimate(result *domain.Estimate) string {
	switch {
	case result.Unlabelled == 0:
		return fmt.Sprintf("%s has given none of these traces a score for %s.", result.Judge.Name, result.Name)
	case result.Waiting > 0:
		return fmt.Sprintf("The sample has %s, and no labels that count yet. Labels from before the draw, or in a queue "+
			"that took a whole filter, count once most of it is labelled.", words.Count(result.Waiting, "trace"))
	default:
		return "There is no random sample of these traces, so the judge's figure can't be corrected. Traces that were " +
			"picked by hand, or drawn from a narrower filter such as errors, would give a wrong answer."
	}
}

func estimateReading(result *domain.Estimate, corrected stats.Estimate) string {
	unit := words.Unit{IsShare: result.IsShare}
	if corrected.Interval == nil || result.JudgeOnly == nil {
		return "There is too little to go on for an interval: it takes more labels, and ones that vary."
	}
	sentences := []string{fmt.Sprintf("If people labelled all %s, they would give about %s (%s).",
		words.Count(result.Labelled+result.Unlabelled, "trace"),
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
	if corrected.IsSparse || result.Labelled < figures.FewInputs {
		sentences = append(sentences, "With so few labels, failures or mistakes by the judge, there is little to go on.")
	}
	if result.Waiting > 0 {
		sentences = append(sentences, fmt.Sprintf("The sample lacks a final label for %s, so this may still move.",
			words.Count(result.Waiting, "trace")))
	}
	if result.LeftOut > 0 {
		sentences = append(sentences, fmt.Sprintf("It leaves out %s that had no chance to be drawn.",
			words.Count(result.LeftOut, "trace")))
	}
	return strings.Join(sentences, " ")
}

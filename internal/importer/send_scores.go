package importer

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"divergent/internal/domain"
	"divergent/internal/importer/format"
)

// checkKey refuses labels that the key may not import, before their traces are stored without them.
func (s *sender) checkKey(ctx context.Context, scores []format.PlacedScore) error {
	if s.isAdmin || !slices.ContainsFunc(scores, format.PlacedScore.NeedsAdmin) {
		return nil
	}
	return s.patiently(ctx, func() error {
		caller, err := s.api.Me(ctx)
		if err != nil {
			return err
		}
		s.isAdmin = caller.Can(domain.ToAdminister)
		return domain.CheckMayImportScores(caller)
	})
}

// sendScores gives each score a valid name and a target, and stores those that have both.
func (s *sender) sendScores(ctx context.Context, scores []format.PlacedScore) error {
	ready := scores[:0]
	for _, score := range scores {
		err := s.prepare(ctx, &score)
		switch {
		case err == nil:
			ready = append(ready, score)
		case isAboutContent(err):
			s.faultInScore(score, err)
		default:
			return err
		}
	}
	for chunk := range slices.Chunk(ready, domain.MaxScoresPerCall) {
		if err := s.setScores(ctx, chunk); err != nil {
			return err
		}
	}
	return nil
}

func (s *sender) prepare(ctx context.Context, score *format.PlacedScore) error {
	if err := s.nameScore(ctx, &score.Judgement); err != nil {
		return err
	}
	if score.Record == "" {
		return nil
	}
	return s.findRecord(ctx, &score.Score)
}

// setScores stores scores in one call. If the server won't have them all, each half is tried.
func (s *sender) setScores(ctx context.Context, scores []format.PlacedScore) error {
	request := make([]domain.NewScore, len(scores))
	for i, score := range scores {
		request[i] = score.NewScore
	}
	var counts domain.ScoreCounts
	err := s.write(ctx, func() (err error) {
		counts, err = s.api.SetScores(ctx, request)
		return err
	})
	switch {
	case isAboutContent(err) && len(scores) == 1:
		reason := strings.TrimLeft(strings.TrimPrefix(err.Error(), "scores.0"), ".: ")
		s.faultInScore(scores[0], errors.New(reason))
	case isAboutContent(err):
		if err := s.setScores(ctx, scores[:len(scores)/2]); err != nil {
			return err
		}
		return s.setScores(ctx, scores[len(scores)/2:])
	case err != nil:
		return err
	default:
		s.result.Add(Counts{Scores: len(scores), KnownScores: counts.Unchanged, ChangedScores: counts.Updated})
	}
	return nil
}

func (s *sender) faultInScore(score format.PlacedScore, err error) {
	s.fault(score.Place, fmt.Errorf("the score %s was left out: %w", domain.Clip(score.Name, 64), err))
}

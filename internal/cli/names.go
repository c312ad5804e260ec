package cli

import (
	"context"
	"fmt"
	"strings"

	"divergent/internal/domain"
)

// resolveQueue replaces a queue's name, if there is one, with its id.
func (r *run) resolveQueue(ctx context.Context, queue *string) error {
	if *queue == "" {
		return nil
	}
	list, err := r.api.Queues(ctx)
	if err == nil {
		*queue, err = pick("queue", *queue, list.Queues, func(queue domain.Queue) (string, string) {
			return queue.ID, queue.Name
		})
	}
	return err
}

// keyID finds an author by id, name or email: among the project's or, failing that, those who could join it.
func (r *run) keyID(ctx context.Context, who string) (string, error) {
	identify := func(key domain.Key) (id, name string) {
		if key.Email != "" && strings.EqualFold(key.Email, who) {
			return key.ID, key.Email
		}
		return key.ID, key.Name
	}
	members, err := r.api.Keys(ctx)
	if err != nil {
		return "", err
	}
	id, err := pick("key", who, members.Keys, identify)
	if !domain.HasCode(err, domain.NotFound) {
		return id, err
	}
	candidates, err := r.api.Candidates(ctx)
	if err != nil {
		return "", err
	}
	return pick("key", who, candidates.Keys, identify)
}

// pick finds the id of the one item that has this id or name.
func pick[T any](noun, wanted string, items []T, identify func(T) (id, name string)) (string, error) {
	var named []string
	for _, item := range items {
		if id, name := identify(item); id == wanted {
			return id, nil
		} else if strings.EqualFold(name, wanted) {
			named = append(named, id)
		}
	}
	switch len(named) {
	case 0:
		return "", advise(domain.Errorf(domain.NotFound, "there is no %s with the id or name %q", noun, wanted),
			"div %ss lists them.", noun)
	case 1:
		return named[0], nil
	default:
		return "", fmt.Errorf("%d %ss are named %q; give one of their ids: %s", len(named), noun, wanted,
			strings.Join(named, ", "))
	}
}

// resolveNameAndQueue settles the score and the queue that a command for the audit's figures is about.
func (r *run) resolveNameAndQueue(ctx context.Context, name, queue *string) (err error) {
	*name, err = r.name(*name)
	if err != nil {
		return err
	}
	return r.resolveQueue(ctx, queue)
}

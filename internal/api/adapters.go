package api

import (
	"context"

	"divergent/internal/domain"
)

// Serve answers a route.
type Serve[In, Out any] = func(context.Context, domain.Caller, *In) (Out, error)

// NoInput adapts a call that takes nothing but its caller.
func NoInput[Out any](
	serve func(context.Context, domain.Caller) (Out, error),
) Serve[struct{}, Out] {
	return func(ctx context.Context, caller domain.Caller, _ *struct{}) (Out, error) { return serve(ctx, caller) }
}

// ByID adapts a call that takes the {id} in its path.
func ByID[Out any](
	serve func(context.Context, domain.Caller, string) (Out, error),
) Serve[InID, Out] {
	return func(ctx context.Context, caller domain.Caller, in *InID) (Out, error) {
		return serve(ctx, caller, in.ID)
	}
}

// WithQuery adapts a call that takes its query parameters.
func WithQuery[Query, Out any](
	serve func(context.Context, domain.Caller, Query) (Out, error),
) Serve[Query, Out] {
	return func(ctx context.Context, caller domain.Caller, query *Query) (Out, error) {
		return serve(ctx, caller, *query)
	}
}

// WithBody adapts a call that takes its body.
func WithBody[Body, Out any](serve func(context.Context, domain.Caller, Body) (Out, error)) Serve[InBody[Body], Out] {
	return func(ctx context.Context, caller domain.Caller, in *InBody[Body]) (Out, error) {
		return serve(ctx, caller, in.Body)
	}
}

// WithOptionalBody adapts a call whose body may be left out.
func WithOptionalBody[Body, Out any](
	serve func(context.Context, domain.Caller, Body) (Out, error),
) Serve[InBody[*Body], Out] {
	return func(ctx context.Context, caller domain.Caller, in *InBody[*Body]) (Out, error) {
		return serve(ctx, caller, domain.OrZero(in.Body))
	}
}

// InID is the {id} in a path.
type InID struct {
	ID string `path:"id"`
}

// InBody is a request with only a body.
type InBody[T any] struct {
	Body T
}

// InTrace is the {trace} in a path.
type InTrace struct {
	Trace string `path:"trace" doc:"32 hex characters."`
}

// ByTrace adapts a call that takes the {trace} in its path.
func ByTrace[Out any](
	serve func(context.Context, domain.Caller, string) (Out, error),
) Serve[InTrace, Out] {
	return func(ctx context.Context, caller domain.Caller, in *InTrace) (Out, error) {
		return serve(ctx, caller, in.Trace)
	}
}

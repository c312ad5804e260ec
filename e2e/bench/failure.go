package main

import (
	"fmt"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"
)

// failure unwinds a section, since no figure taken after an error means anything. attempt catches it.
type failure struct{ error }

func check(err error) {
	if err != nil {
		panic(failure{err})
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}

func expect(holds bool, format string, args ...any) {
	if !holds {
		check(fmt.Errorf(format, args...))
	}
}

func attempt(work func()) (err error) {
	defer func() {
		switch cause := recover().(type) {
		case nil:
		case failure:
			err = cause.error
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// together runs jobs at once, and fails if one of them does.
func together(jobs int, job func(i int)) {
	var group errgroup.Group
	for i := range jobs {
		group.Go(func() error { return attempt(func() { job(i) }) })
	}
	check(group.Wait())
}

// share has some workers take tasks in order until none is left.
func share(workers, tasks int, do func(worker, task int)) {
	var taken atomic.Int64
	together(workers, func(worker int) {
		for task := int(taken.Add(1)); task <= tasks; task = int(taken.Add(1)) {
			do(worker, task-1)
		}
	})
}

func (b *bench) waitUntil(what string, holds func() bool) {
	for deadline := time.Now().Add(10 * time.Minute); !holds(); time.Sleep(20 * time.Millisecond) {
		check(b.ctx.Err())
		expect(time.Now().Before(deadline), "gave up waiting until %s", what)
	}
}

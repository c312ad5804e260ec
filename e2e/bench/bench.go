package main

import (
	"context"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"

	"divergent/internal/testkit"
)

// bench is one run. What sections share is made when first asked for, and kept until the run ends.
type bench struct {
	options
	report
	ctx       context.Context
	dir       string
	cleanups  []func()
	made      map[any]any
	scoresSet int
}

func (b *bench) prepare() {
	b.made = map[any]any{}
	b.dir = must(os.MkdirTemp("", "divergent-bench-"))
	b.atEnd(func() { _ = os.RemoveAll(b.dir) })
	if b.div == "" {
		b.div = must(testkit.BuildBinary())
	}
	b.div = b.install(b.div)
	b.describeRun()
}

// install copies a program, as unpacking an archive would. Linux maps more of a
// file that the linker has just written, which adds 5 MB to its resident size.
func (b *bench) install(program string) string {
	installed := filepath.Join(b.newDir(), "div")
	from := must(os.Open(must(exec.LookPath(program))))
	defer from.Close()
	to := must(os.OpenFile(installed, os.O_WRONLY|os.O_CREATE, 0o700))
	must(io.Copy(to, from))
	check(to.Close())
	return installed
}

func (b *bench) atEnd(cleanup func()) { b.cleanups = append(b.cleanups, cleanup) }

func (b *bench) close() {
	for _, cleanup := range slices.Backward(b.cleanups) {
		cleanup()
	}
}

// once makes what a key stands for, unless this run already has.
func once[T any](b *bench, create func() T, key ...any) T {
	var comparableKey [3]any
	copy(comparableKey[:], key)
	if _, known := b.made[comparableKey]; !known {
		b.made[comparableKey] = create()
	}
	return b.made[comparableKey].(T)
}

func (b *bench) newDir() string { return must(os.MkdirTemp(b.dir, "")) }

func (b *bench) smallest() int { return b.sizes[0] }
func (b *bench) largest() int  { return b.sizes[len(b.sizes)-1] }

func (b *bench) has(engine testkit.Engine) bool { return slices.Contains(b.engines, engine) }

// runs is true if the section of this name was asked for.
func (b *bench) runs(name string) bool {
	return slices.ContainsFunc(b.sections, func(s section) bool { return s.name == name })
}

// Package records reads rows of CSV, TSV, JSON and JSON Lines as traces, sessions and scores.
package records

import (
	"errors"
	"io"

	"divergent/internal/importer/format"
)

// The attributes that keep a record's id, so that labels can follow in another file.
const (
	IDKey             = "record.id"
	ConversationIDKey = "record.conversation.id" // on the last turn
)

// Options say how to read records.
type Options struct {
	Name     string // the file's
	Mapping  Mapping
	OnLayout func(Layout) // optional
}

// Format reads the file that starts with head as records.
func Format(_ []byte, _ Options) format.Format {
	return format.Format{Name: "records", Read: func(io.Reader, format.Sink) error {
		return errors.New("this is not a kind of file that can be imported")
	}}
}

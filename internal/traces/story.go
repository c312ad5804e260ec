package traces

import (
	"iter"
	"slices"

	"github.com/go-json-experiment/json"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/store"
	"divergent/internal/traces/chat"
)

// Story reads the trace's question and answer, and the steps between them.
func (r *SpanReader) Story(query domain.ContentQuery) (domain.Story, error) {
	var spans []domain.SpanRow
	rows, rowsAreDamaged := r.SurvivingRows()
	for _, row := range rows {
		spans = append(spans, row.Present(r.trace.Start))
	}
	conversation := r.Conversation(r.trace.Input.Span, r.trace.Output.Span, query)
	conversation.Damaged = conversation.Damaged || rowsAreDamaged
	return chat.StoryOf(conversation, spans, func(id string) (domain.Span, error) {
		span := r.Load(rollup.ParseID(id))
		if span == nil {
			return domain.Span{}, errNoSpan(id)
		}
		return span.present(r.trace.Start, query), nil
	})
}

// RetoldTurn is a turn's story, less what the turns before it hold.
type RetoldTurn struct {
	Trace *Row
	Story domain.Story
	Bytes int // of the story, as JSON
}

// Retell reads some turns of a session in the order given, one at a time, with ids in place of their files.
func Retell(tx *store.Tx, keys []int64) iter.Seq[RetoldTurn] {
	return func(yield func(RetoldTurn) bool) {
		var transcript chat.Transcript
		for batch := range slices.Chunk(keys, db.MaxList) {
			rows := ByKey(tx, batch)
			for _, key := range batch {
				if tx.Failed() {
					return
				}
				turn, err := retell(tx, &transcript, rows[key])
				tx.Fail(err)
				if err != nil || !yield(turn) {
					return
				}
			}
		}
	}
}

func retell(tx *store.Tx, transcript *chat.Transcript, trace *Row) (RetoldTurn, error) {
	story, err := SpansOf(tx, trace).Story(domain.ContentQuery{Media: domain.MediaLinked})
	if err != nil {
		return RetoldTurn{}, err
	}
	// The messages point into all that the turn sent. Uncopied, they would keep its history and photos in memory.
	encoded, err := json.Marshal(transcript.Retell(story), domain.JSONOutput)
	if err != nil {
		return RetoldTurn{}, err
	}
	turn := RetoldTurn{Trace: trace, Bytes: len(encoded)}
	err = json.Unmarshal(encoded, &turn.Story, domain.JSONOutput)
	return turn, err
}

package sample

import "divergent/internal/domain"

// noteAll has a reviewer point at what is wrong in each answer that has a quote for it.
func noteAll(exchanges []exchange) {
	writers := []int{carefulReviewer, harshReviewer, hastyReviewer}
	noted := 0
	for i := range exchanges {
		e := &exchanges[i]
		if e.turn.Reply.Quote == "" {
			continue
		}
		writer := writers[noted%len(writers)]
		colleague := writers[(noted+1)%len(writers)]
		e.Notes = append(e.Notes, noteOn(e.turn.Reply, noted, writer, colleague))
		noted++
	}
}

// noteOn is the nth note. A colleague answers it if there is another way to see the reply.
func noteOn(r reply, nth, writer, colleague int) Note {
	note := Note{Author: writer, NewNote: domain.NewNote{
		Text:  r.Why[nth%len(r.Why)],
		Quote: &domain.Quote{Side: domain.SideOutput, Exact: r.Quote},
		Modes: r.Modes,
	}}
	if r.But != "" {
		note.Replies = append(note.Replies, Note{Author: colleague, NewNote: domain.NewNote{Text: r.But}})
	}
	if r.Proposed != "" {
		note.Replies = append(note.Replies, Note{Author: judge, NewNote: domain.NewNote{Modes: []string{r.Proposed}}})
	}
	return note
}

package handlers

import (
	"net/url"

	"divergent/internal/domain"
	"divergent/internal/ingest/genai"
	"divergent/views/layout"
	"divergent/views/review"
)

// SaveCorrection saves the answer that the reviewer expected. One that is empty, or changes nothing, is deleted.
func (v *Visit) SaveCorrection() error {
	output, err := v.output(v.Param("trace"), v.spanParam())
	if err != nil {
		return err
	}
	answer := genai.Answer(output)
	unlessAnswer := func(text string) string { return layout.Pick(domain.SameText(text, answer), "", text) }
	seen := unlessAnswer(v.text(was + "text"))
	wanted := unlessAnswer(v.text("text"))

	var reply saveReply
	stored, err := v.editCorrection(nil, nil)
	if err != nil {
		return err
	}
	switch {
	case domain.SameText(wanted, seen), domain.SameText(wanted, stored):
	case domain.SameText(unlessAnswer(stored), seen):
		stored, err = v.editCorrection(&wanted, &stored)
		if err != nil {
			return err
		}
	case stored == "":
		reply.Failure = domain.Errorf(domain.Conflict, "your expected answer has since been deleted elsewhere")
	default:
		reply.Failure = domain.Errorf(domain.Conflict, "this has since been changed elsewhere, to what is shown below")
	}

	text := review.EditorText(answer, stored)
	if domain.SameText(wanted, stored) {
		text = v.FormValue("text")
	}
	reply.Stored = url.Values{"text": {v.asSent("text", text)}}
	reply.Word = layout.Pick(stored == "", "No correction", "Saved")
	return v.replyToSave(reply, review.MyCorrection(answer, stored))
}

// editCorrection returns the text that is stored after the edit.
func (v *Visit) editCorrection(text, ifText *string) (string, error) {
	edit := domain.CorrectionEdit{SpanID: v.spanParam(), Text: text, IfText: ifText}
	edited, err := v.api.EditCorrection(v.ctx, v.Param("trace"), edit)
	return domain.OrZero(edited.Correction).Text, err
}

// output is what a span, or else the whole trace, ended with.
func (v *Visit) output(traceID, spanID string) (*domain.Content, error) {
	if spanID == "" {
		conversation, err := v.api.LinkedConversation(v.ctx, traceID)
		return conversation.Output, err
	}
	span, err := v.api.LinkedSpan(v.ctx, traceID, spanID)
	return span.Output, err
}

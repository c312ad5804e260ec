package handlers

import (
	"bytes"
	"net/http"
	"net/url"

	"github.com/a-h/templ"

	"divergent/internal/domain"
)

// was starts the name of each field that says what a page was showing before the person changed it.
const was = "was."

// saveReply answers a form that saves itself: see static/js/saver.js.
type saveReply struct {
	Stored  url.Values    `json:"stored"`           // the form's fields, as the server now has them
	Word    string        `json:"word"`             // such as Saved or Deleted
	HTML    string        `json:"html"`             // for the form's data-outcome
	Failure *domain.Error `json:"failure,omitzero"` // why what is stored isn't what was sent
}

func (v *Visit) replyToSave(reply saveReply, outcome templ.Component) error {
	for name := range reply.Stored {
		if reply.Stored.Get(name) == "" {
			reply.Stored.Del(name)
		}
	}
	var html bytes.Buffer
	written, err := v.html(outcome, &html)
	if err != nil {
		return err
	}
	reply.HTML = string(written)
	return v.JSON(http.StatusOK, reply)
}

// isChanged reports whether the person changed a field since the page was served.
func (v *Visit) isChanged(field string) bool {
	return !domain.SameText(v.FormValue(field), v.FormValue(was+field))
}

// asSent is stored text for a field. If the field says the same, it stays as it is, since it may be being typed in.
func (v *Visit) asSent(field, stored string) string {
	if domain.SameText(v.FormValue(field), stored) {
		return v.FormValue(field)
	}
	return domain.AsTyped(stored)
}

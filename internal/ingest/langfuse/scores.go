package langfuse

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"divergent/internal/domain"
	"divergent/internal/ingest/evaluations"
)

// An SDK has one key, for its traces and its scores. An evaluator's script has a key that only scores.
var toScore = append(slices.Clone(domain.ToSendSpans), domain.ScopeScores)

type score struct {
	ID            string       `json:"id"`
	TraceID       string       `json:"traceId"`
	ObservationID string       `json:"observationId"`
	SessionID     string       `json:"sessionId"`
	Name          string       `json:"name"`
	Value         domain.Value `json:"value"`
	DataType      string       `json:"dataType"`
	Comment       string       `json:"comment"`
}

func (s score) evaluation() (evaluations.Evaluation, error) {
	judgement := domain.Judgement{Name: s.Name, Value: s.Value, Comment: s.Comment, SpanID: s.ObservationID}
	if s.TraceID == "" {
		judgement.SessionID = s.SessionID
	}
	isOneOrZero := s.Value == domain.Number(1) || s.Value == domain.Number(0)
	if s.DataType == "BOOLEAN" && isOneOrZero {
		judgement.Value = domain.Bool(s.Value.Number == 1)
	}
	evaluation := evaluations.Evaluation{Judgement: judgement, TraceID: s.TraceID}
	switch {
	case s.TraceID == "" && s.SessionID == "":
		return evaluation, domain.Invalid("traceId", "or sessionId is required: Divergent has no dataset runs")
	case s.DataType == "CORRECTION":
		return evaluation, domain.Invalid("dataType", "can't be CORRECTION: use PUT /api/traces/{trace}/corrections")
	default:
		return evaluation, nil
	}
}

// createScore takes one score.
func (s Service) createScore(request *http.Request) (object, error) {
	var sent score
	caller, err := s.read(request, toScore, &sent)
	if err != nil {
		return nil, err
	}
	evaluation, err := sent.evaluation()
	if err != nil {
		return nil, err
	}
	refusals, err := s.Evaluations.Add(request.Context(), caller, []evaluations.Evaluation{evaluation})
	if err != nil {
		return nil, err
	}
	return object{"id": cmp.Or(sent.ID, domain.NewID("evaluation"))}, refusals[0]
}

type event struct {
	ID   string         `json:"id"`
	Type string         `json:"type"`
	Body jsontext.Value `json:"body"`
}

func (e event) evaluation() (evaluations.Evaluation, error) {
	if e.Type != "score-create" {
		return evaluations.Evaluation{}, domain.Invalid("type",
			"must be score-create: traces come by OTLP, from Langfuse's SDK 3 for Python or 4 for JavaScript, or later")
	}
	var sent score
	if err := json.Unmarshal(e.Body, &sent, jsontext.AllowInvalidUTF8(true)); err != nil {
		return evaluations.Evaluation{}, domain.Invalid("body", "is not a score: %v", err)
	}
	return sent.evaluation()
}

// ingest takes a batch of events, of which each succeeds or fails by itself.
func (s Service) ingest(request *http.Request) (object, error) {
	var sent struct {
		Batch []event `json:"batch"`
	}
	caller, err := s.read(request, toScore, &sent)
	if err != nil {
		return nil, err
	}
	var successes, failures []object
	report := func(id string, err error) {
		if err == nil {
			successes = append(successes, object{"id": id, "status": http.StatusCreated})
		} else {
			failures = append(failures, object{"id": id, "status": http.StatusBadRequest, "message": err.Error()})
		}
	}
	var ids []string
	var read []evaluations.Evaluation
	for _, event := range sent.Batch {
		evaluation, err := event.evaluation()
		if err != nil {
			report(event.ID, err)
			continue
		}
		ids = append(ids, event.ID)
		read = append(read, evaluation)
	}
	refusals, err := s.Evaluations.Add(request.Context(), caller, read)
	for i, refusal := range refusals {
		report(ids[i], refusal)
	}
	return object{"successes": successes, "errors": failures}, err
}

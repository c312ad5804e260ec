package audit

// Preferences in the audit. A pair is an item, and a trace filter keeps it if it keeps side a.

import (
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	"divergent/internal/scores"
	"divergent/internal/store"
	"divergent/internal/traces"
)

// chooseScoresOrPairs settles which a study is of, since a name may have both and they are never pooled.
func chooseScoresOrPairs(tx *store.Tx, scope domain.AuditScope, data *figures.Data) {
	hasPreferences := tx.Exists(`SELECT 1 FROM preferences WHERE project = ? AND name = ?`, tx.Project, scope.Name)
	var scoreTypes []domain.DataType
	if hasPreferences {
		scoreTypes = typesOfScores(tx, scope.Name)
	}
	queue, _ := queues.Find(tx, scope.Queue) // the filter refuses one that isn't there
	switch {
	case scope.DataType == domain.PreferenceType:
		data.OfPairs = true
	case queue != nil:
		data.OfPairs = queue.Kind == domain.PairQueue
	default:
		data.OfPairs = hasPreferences && len(scoreTypes) == 0
	}
	if data.OfPairs {
		data.Criterion = domain.PreferenceCriterion(scope.Name)
	}
	switch {
	case queue != nil:
	case data.OfPairs:
		data.LeftOut = scoreTypes
	case hasPreferences:
		data.LeftOut = []domain.DataType{domain.PreferenceType}
	}
}

// typesOfScores lists the types of a name's scores.
func typesOfScores(tx *store.Tx, name string) (used []domain.DataType) {
	for _, dataType := range allTypes {
		query := `SELECT 1 FROM scores ` + tx.UsingIndex("scores_by_value") + `
			WHERE project = ? AND name = ? AND data_type = ?`
		if tx.Exists(query, tx.Project, name, string(dataType)) {
			used = append(used, dataType)
		}
	}
	return used
}

// loadChoices reads people's first answers in queues of pairs, as each of them saw the pair.
func loadChoices(tx *store.Tx, scope domain.AuditScope, isKept func(int64) bool, data *figures.Data) {
	var ids []string
	for _, queue := range queues.All(tx) {
		if queue.Kind == domain.PairQueue && (scope.Queue == "" || scope.Queue == queue.ID) {
			ids = append(ids, queue.ID)
		}
	}
	authors := tx.AuthorsByID()
	const query = `SELECT a.author, a.category, a.trace, a.part, (SELECT i.trace_id FROM queue_items i
			WHERE i.project = a.project AND i.queue = a.queue AND i.position = a.position)
		FROM queue_answers a WHERE a.project = ? AND a.queue IN (?) AND a.name = ? AND NOT a.withdrawn`
	tx.Each(query, db.Args(tx.Project, db.In(ids), scope.Name), func(row db.Row) error {
		var author, value string
		var on store.Target
		if err := row.Scan(&author, &value, &on.Trace, &on.Part, &on.TraceID); err != nil {
			return err
		}
		if authors[author].Kind == domain.Person && isKept(on.Trace) {
			stored := *on.Part.Pair(on.TraceID)
			data.AddChoice(authors[author], stored.ShownTo(author).Restate(domain.Category(value), stored))
		}
		return nil
	})
}

// describePair adds side b to a dispute, and the preferences that differ.
func describePair(tx *store.Tx, target store.Target, name string, dispute *domain.Dispute) {
	dispute.OtherTraceID = target.Part.OtherTraceID()
	for _, trace := range traces.WithKeys(tx, traces.KeysIn(tx, target)) {
		if trace.Key != target.Trace {
			dispute.OtherOutputPreview = domain.Optional(trace.Output.Value)
		}
	}
	dispute.Scores = slices.DeleteFunc(scores.PreferencesAbout(tx, target), func(score domain.Score) bool {
		return score.Name != name
	})
}

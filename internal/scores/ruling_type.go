package scores

import (
	"slices"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

var valuesOfType = map[domain.DataType]string{
	domain.Numeric: "a number", domain.Boolean: "true or false", domain.Categorical: "a category",
}

// checkRulingType refuses a ruling that would settle nothing, being of another type than the scores it is about.
// Where the name has a criterion, that decides.
func checkRulingType(tx *store.Tx, target store.Target, judgement domain.Judgement) error {
	if Criterion(tx, judgement.Name) != nil || target.Part.OtherTraceID() != nil {
		return nil
	}
	byPeople := tx.About(target).And(`s.name = ? AND (SELECT kind FROM authors WHERE id = s.author) = 'person'`,
		judgement.Name)
	used := db.Column[domain.DataType](tx, `SELECT s.data_type FROM scores s WHERE `+byPeople.SQL(), byPeople.Args...)
	if len(used) == 0 {
		used = typesInUse(tx, judgement.Name)
	}
	if len(used) == 0 || slices.Contains(used, judgement.Value.Type) {
		return nil
	}
	return domain.Invalid("value", "must be %s, like the scores that it rules on", valuesOfType[slices.Min(used)])
}

func typesInUse(tx *store.Tx, name string) (used []domain.DataType) {
	query := `SELECT 1 FROM scores ` + tx.UsingIndex("scores_by_value") + `
		WHERE project = ? AND name = ? AND data_type = ?`
	for dataType := range valuesOfType {
		if tx.Exists(query, tx.Project, name, string(dataType)) {
			used = append(used, dataType)
		}
	}
	return used
}

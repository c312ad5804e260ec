package scores

import (
	"context"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Names in use are read from the newest scores, and from the caller's own, which a busy judge can't crowd out.
const (
	recentScores  = 300
	recentNames   = 30
	valuesOfAName = 12
)

// ScoreNames lists every criterion, then the other names used lately.
func (s Service) ScoreNames(
	ctx context.Context,
	caller domain.Caller,
	viewpoint domain.Viewpoint,
) (domain.ScoreNames, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (result domain.ScoreNames, _ error) {
		if err := tx.SeeFrom(viewpoint); err != nil {
			return result, err
		}
		places := map[string]int{}
		for _, criterion := range Criteria(tx) {
			places[criterion.Name] = len(result.Names)
			result.Names = append(result.Names,
				domain.ScoreName{Name: criterion.Name, DataType: criterion.DataType, Criterion: &criterion})
		}
		criteria := len(result.Names)
		for _, name := range tx.NamesAsked() {
			if _, hasCriterion := places[name]; hasCriterion {
				continue
			}
			if dataType := usualType(tx, name); dataType != "" {
				places[name] = len(result.Names)
				result.Names = append(result.Names, domain.ScoreName{Name: name, DataType: dataType})
			}
		}
		note := func(row db.Row) error {
			var name, dataType string
			var value domain.Value
			err := row.Scan(&name, &dataType, &value.Number, &value.Text)
			value.Type = domain.DataType(dataType)
			if _, known := places[name]; !known && len(result.Names) < criteria+recentNames {
				places[name] = len(result.Names)
				result.Names = append(result.Names,
					domain.ScoreName{Name: name, DataType: value.Type})
			}
			if place, known := places[name]; known {
				if used := &result.Names[place]; used.DataType == value.Type && len(used.Values) < valuesOfAName &&
					!slices.Contains(used.Values, value) {
					used.Values = append(used.Values, value)
				}
			}
			return err
		}
		const values = `SELECT s.name, s.data_type, s.number, s.category FROM `
		tx.Each(values+`scores s WHERE s.project = ? AND s.author = ? ORDER BY s.id DESC LIMIT ?`,
			db.Args(tx.Project, caller.Author.ID, recentScores/3), note)
		visible := tx.Visible()
		tx.Each(values+`(SELECT * FROM scores WHERE project = ? ORDER BY id DESC LIMIT ?) s
			WHERE `+visible.SQL(), append(db.Args(tx.Project, recentScores), visible.Args...), note)
		noteWhereAsked(tx, result.Names)
		for i := range result.Names {
			slices.SortFunc(result.Names[i].Values, domain.Value.Compare)
		}
		slices.SortFunc(result.Names[criteria:], func(a, b domain.ScoreName) int { return strings.Compare(a.Name, b.Name) })
		return result, nil
	})
}

// usualType is that of most of a name's newest scores, or nothing if it has none. It goes by everyone's
// scores, seen or not, so that all of a queue's reviewers are asked the same question.
func usualType(tx *store.Tx, name string) (usual domain.DataType) {
	query := `SELECT data_type FROM scores ` + tx.UsingIndex("scores_by_name") + `
		WHERE project = ? AND name = ? ORDER BY trace DESC LIMIT ?`
	counts := map[domain.DataType]int{}
	for _, dataType := range db.Column[domain.DataType](tx, query, tx.Project, name, recentScores) {
		counts[dataType]++
		if counts[dataType] > counts[usual] {
			usual = dataType
		}
	}
	return usual
}

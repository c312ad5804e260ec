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
	mostNames     = 200 // when all are asked for
)

// ScoreNames lists every criterion, then the names that queues ask for, and the others used lately.
func (s Service) ScoreNames(
	ctx context.Context,
	caller domain.Caller,
	query domain.ScoreNameQuery,
) (domain.ScoreNames, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.ScoreNames, error) {
		if err := tx.SeeFrom(query.Viewpoint); err != nil {
			return domain.ScoreNames{}, err
		}
		list := nameList{tx: tx, places: map[string]int{}}
		for _, criterion := range Criteria(tx) {
			list.add(domain.ScoreName{Name: criterion.Name, DataType: criterion.DataType, Criterion: &criterion})
		}
		criteria := len(list.names)
		for _, name := range slices.Concat(tx.NamesAsked(), olderNames(tx, query)) {
			list.addHoweverOld(name)
		}
		list.addRecent()

		noteWhereAsked(tx, list.names)
		for _, name := range list.names {
			slices.SortFunc(name.Values, domain.Value.Compare)
		}
		slices.SortFunc(list.names[criteria:], func(a, b domain.ScoreName) int { return strings.Compare(a.Name, b.Name) })
		return domain.ScoreNames{Names: list.names}, nil
	})
}

// olderNames are those that a query wants beside the ones used lately. A blind reviewer gets none.
func olderNames(tx *store.Tx, query domain.ScoreNameQuery) (names []string) {
	if tx.Blinded() {
		return nil
	}
	if query.All {
		names = NamesInUse(tx)
	}
	if query.With != "" {
		names = append(names, domain.Label(query.With))
	}
	return names
}

// NamesInUse lists the first of the names that have scores, with one look in the index for each.
func NamesInUse(tx *store.Tx) (names []string) {
	query := `SELECT name FROM scores ` + tx.UsingIndex("scores_by_name") + `
		WHERE project = ? AND name > ? ORDER BY name LIMIT 1`
	var name string
	for len(names) < mostNames && tx.Get(query, db.Args(tx.Project, name), &name) {
		names = append(names, name)
	}
	return names
}

// nameList gathers names, with the values that the caller may see of each.
type nameList struct {
	tx     *store.Tx
	names  []domain.ScoreName
	places map[string]int
	room   int // for names that only their scores bring in
}

func (l *nameList) add(name domain.ScoreName) {
	l.places[name.Name] = len(l.names)
	l.names = append(l.names, name)
}

func (l *nameList) addHoweverOld(name string) {
	if _, known := l.places[name]; known {
		return
	}
	if dataType := usualType(l.tx, name); dataType != "" {
		l.add(domain.ScoreName{Name: name, DataType: dataType})
		l.readVisible(l.tx.UsingIndex("scores_by_name")+` WHERE project = ? AND name = ? ORDER BY trace DESC LIMIT ?`,
			l.tx.Project, name, recentScores)
	}
}

func (l *nameList) addRecent() {
	l.room = recentNames
	l.tx.Each(selectValues+`scores s WHERE s.project = ? AND s.author = ? ORDER BY s.id DESC LIMIT ?`,
		db.Args(l.tx.Project, l.tx.Caller.Author.ID, recentScores/3), l.noteValue)
	l.readVisible(`WHERE project = ? ORDER BY id DESC LIMIT ?`, l.tx.Project, recentScores)
}

const selectValues = `SELECT s.name, s.data_type, s.number, s.category FROM `

// readVisible notes the values of some scores, less those that are hidden from the caller.
func (l *nameList) readVisible(which string, args ...any) {
	visible := l.tx.Visible()
	query := selectValues + `(SELECT * FROM scores ` + which + `) s WHERE ` + visible.SQL()
	l.tx.Each(query, append(args, visible.Args...), l.noteValue)
}

func (l *nameList) noteValue(row db.Row) error {
	var name string
	var value domain.Value
	if err := row.Scan(&name, &value.Type, &value.Number, &value.Text); err != nil {
		return err
	}
	if _, known := l.places[name]; !known {
		if l.room == 0 {
			return nil
		}
		l.room--
		l.add(domain.ScoreName{Name: name, DataType: value.Type})
	}
	used := &l.names[l.places[name]]
	if used.DataType == value.Type && len(used.Values) < valuesOfAName && !slices.Contains(used.Values, value) {
		used.Values = append(used.Values, value)
	}
	return nil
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

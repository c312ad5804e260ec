package traces

import (
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
	"divergent/internal/traces/search"
)

// narrowByScores keeps the traces whose scores pass each test, and come or don't come from the authors named.
func (s *Selection) narrowByScores(tx *store.Tx, filter domain.Filter) error {
	if len(filter.Score) > domain.MaxScoreFilters {
		return domain.Invalid("score", "can be given up to %d times", domain.MaxScoreFilters)
	}
	var wanted []source
	for _, text := range filter.Score {
		test, err := readScoreTest(tx, text)
		if err != nil {
			return err
		}
		passing := scoreSource(tx, test)
		ByAuthors(tx, passing.where, filter.ScoreBy)
		wanted = append(wanted, passing)
	}
	if filter.ScoredBy != "" {
		wanted = append(wanted, scoresBy(tx, tx.AuthorID(filter.ScoredBy)))
	}
	if filter.UnscoredBy != "" {
		author := tx.AuthorID(filter.UnscoredBy)
		// That author's own scores can keep no trace, and leaving them out early spares looking each one up.
		for _, passing := range wanted {
			passing.where.And(`s.author <> ?`, author)
		}
		unwanted := scoresBy(tx, author)
		unwanted.excluded = true
		s.sources = append(s.sources, unwanted)
	}
	s.sources = append(s.sources, wanted...)
	return nil
}

func scoresBy(tx *store.Tx, author string) source {
	theirs := tx.Visible().And(`s.author = ?`, author)
	return source{table: "scores s", index: "scores_by_author", trace: "s.trace", where: theirs}
}

// readScoreTest takes a bare yes or no for a boolean, as the dashboard shows one, unless the name has categories.
func readScoreTest(tx *store.Tx, text string) (domain.ScoreTest, error) {
	test, err := domain.ParseScoreTest(text)
	if err != nil || test.Value.Type != domain.Categorical || strings.ContainsAny(text, `"'`) {
		return test, err
	}
	truth, notBoolean := domain.ParseValue(test.Value.Text, domain.Boolean)
	if notBoolean == nil && !hasScore(tx, categoriesOf(tx.Visible(), test.Name)) {
		test.Value = truth
	}
	return test, nil
}

func categoriesOf(rows *store.Conditions, name string) *store.Conditions {
	return rows.And(`s.name = ? AND s.data_type = ?`, name, string(domain.Categorical))
}

func hasScore(tx *store.Tx, rows *store.Conditions) bool {
	return tx.Exists(`SELECT 1 FROM scores s `+tx.UsingIndex("scores_by_value")+` WHERE `+rows.SQL(), rows.Args...)
}

// spellingsOf gives the categories that a test means: the one typed if a score has it, since the audit counts each
// spelling apart, or else those that differ from it only in letter case.
func spellingsOf(tx *store.Tx, test domain.ScoreTest) []string {
	typed := test.Value.Text
	if hasScore(tx, categoriesOf(tx.Visible(), test.Name).And(`s.category = ?`, typed)) {
		return []string{typed}
	}
	// Each step jumps to the next category, however many scores have this one.
	const mostCategories = 10_000
	named := categoriesOf(store.Where(`s.project = ?`, tx.Project), test.Name)
	next := `SELECT min(s.category) FROM scores s ` + tx.UsingIndex("scores_by_value") + ` WHERE ` + named.SQL()
	all := db.Column[string](tx, `WITH RECURSIVE probe (category) AS (`+next+`
			UNION ALL SELECT (`+next+` AND s.category > probe.category) FROM probe WHERE category IS NOT NULL)
		SELECT category FROM probe WHERE category IS NOT NULL LIMIT ?`,
		slices.Concat(named.Args, named.With(mostCategories))...)
	folded := search.Fold(typed)
	alike := slices.DeleteFunc(all, func(category string) bool { return search.Fold(category) != folded })
	if len(alike) == 0 {
		return []string{typed}
	}
	return alike[:min(len(alike), db.MaxList)]
}

func scoreSource(tx *store.Tx, test domain.ScoreTest) source {
	value := test.Value
	passing := source{
		table: "scores s", index: "scores_by_name", sparse: "scores_by_value", trace: "s.trace",
		where: tx.Visible().And(`s.name = ? AND s.data_type = ?`, test.Name, string(value.Type)),
	}
	isExactly := func(category string, number float64) {
		passing.where.And(`s.category = ? AND s.number = ?`, category, number)
		passing.index, passing.sparse = "scores_by_value", ""
	}
	switch {
	case test.Op == domain.OpType:
	case value.Type == domain.Categorical:
		spellings := spellingsOf(tx, test)
		switch {
		case test.Op == "!=":
			passing.where.And(`NOT (s.category IN (?))`, db.In(spellings))
		case len(spellings) == 1:
			isExactly(spellings[0], 0)
		default:
			passing.where.And(`s.category IN (?)`, db.In(spellings))
		}
	case test.Op == "==":
		isExactly("", value.Number)
	case value.Type == domain.Boolean:
		isExactly("", 1-value.Number)
	case test.Op == domain.OpRange:
		passing.where.And(`s.category = '' AND s.number >= ? AND s.number < ?`, value.Number, test.Below)
	default:
		passing.where.And(`s.category = '' AND s.number `+test.Op+` ?`, value.Number)
	}
	return passing
}

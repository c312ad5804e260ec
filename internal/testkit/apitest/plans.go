package apitest

import (
	"database/sql"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"divergent/internal/db"
	. "divergent/internal/testkit"
)

// SQLite keeps no statistics here, so a statement has the same plan on an empty
// database as on a full one, and a bad plan shows only as slowness in production.
// So every statement that any test causes has its plan checked, once.
var plansChecked sync.Map

// checkPlans returns an observer of statements, and checks those it was shown when the test ends.
func checkPlans(t *testing.T, path string) func(string) {
	var mine sync.Map
	t.Cleanup(func() {
		database := Must(sql.Open("sqlite", path))(t)
		defer database.Close()
		for statement := range mine.Range {
			for _, size := range []int{1, 64, db.MaxList} { // the plan can change with a list's length
				oneLine := strings.Join(strings.Fields(statement.(string)), " ")
				checkPlan(t, database, inList.ReplaceAllString(oneLine, "IN (?"+strings.Repeat(",?", size-1)+")"))
				if !inList.MatchString(oneLine) {
					break
				}
			}
		}
	})
	return func(statement string) {
		statement = inList.ReplaceAllString(statement, "IN (?)")
		if _, seen := plansChecked.LoadOrStore(statement, true); !seen {
			mine.Store(statement, true)
		}
	}
}

var (
	inList = regexp.MustCompile(`IN \(\?[,?]*\)`)
	// A step that reads a whole table, or all of a project's or a queue's part of one.
	wideStep = regexp.MustCompile(`^SCAN |^SEARCH [^(]*(\(project=\?( AND queue=\?)?\))?$|AUTOMATIC`)
	// Tables that stay small, subqueries' own results, indexes of a few rows, and the term index when given terms or traces.
	harmlessStep = regexp.MustCompile(
		`^\w+ (orgs|projects|roles|r|rereads|arrival_clocks|authors|k|logins|invites|criteria|snapshots|saved_views|modes|queues|queue_reviewers|purges|word_segments|word_debts|schema_version|CONSTANT|front|mine|other|probe)( |$)` +
			`|traces_in_sample|traces_out_of_step|queue_work_flagged|queue_work_on_gold|queue_items_begun|queue_items_known|queue_items_telling` +
			`|abstentions_by_queue|queue_removals_by_queue|trace_terms VIRTUAL TABLE INDEX \d+:[M=]|sqlite_dbpage VIRTUAL TABLE INDEX 1`,
	)
	// Without a sort, these read from one end of an index, and stop.
	readsOneEnd = regexp.MustCompile(
		`WHERE (i\.)?project = \?( AND (i\.queue|name) = \?)?( ORDER BY [\w.]+( DESC)?)? LIMIT (1$|\?)` +
			`|SELECT max\(position\)|^SELECT COALESCE\(max\(\w+\), 0\) \+ 1 FROM`,
	)
)

// wideByNature starts the statements whose job is all of a project's rows, or a queue's.
var wideByNature = []string{
	"SELECT trace FROM holds h",        // judged traces, where they are kept for less time than others
	"SELECT count(*), COALESCE(sum((",  // what a shorter retention would delete
	"SELECT name, data_type, count(",   // how many scores each name has
	"SELECT s.mode, s.name, s.trace",   // how many notes each mode has
	"SELECT s.trace FROM notes s",      // and how many traces were reviewed, or wait to be sorted
	"SELECT drawn, min(trace)",         // a queue's draws
	"SELECT i.trace, i.part, i.chosen", // and what they served
	"SELECT trace, part FROM queue_items WHERE project = ? AND queue = ? AND other_trace",
	"SELECT author, count(", // a queue's progress
	"SELECT s.trace, s.part, s.author, s.number FROM queue_answers", // a queue's figures
	"SELECT s.trace, s.part, s.author, s.category FROM queue_answers",
	"SELECT submitted_at FROM queue_work",      // its pace
	"SELECT a.author, a.category, a.trace",     // the sides that reviewers chose
	"SELECT w.author, w.state, w.took",         // reviewers' effort
	"UPDATE queue_items SET done = (reviews >", // a change to reviews_per_item
}

func checkPlan(t *testing.T, database *sql.DB, statement string) {
	rows := Must(database.Query("EXPLAIN QUERY PLAN "+statement, make([]any, strings.Count(statement, "?"))...))(t)
	defer rows.Close()
	var steps []string
	for rows.Next() {
		var step string
		Check(t, rows.Scan(new(int), new(int), new(int), &step))
		steps = append(steps, step)
	}
	Check(t, rows.Err())
	sorts := slices.ContainsFunc(steps, func(step string) bool { return strings.Contains(step, "FOR ORDER BY") })
	if readsOneEnd.MatchString(statement) && !sorts ||
		slices.ContainsFunc(wideByNature, func(start string) bool { return strings.HasPrefix(statement, start) }) {
		return
	}
	if slices.ContainsFunc(
		steps,
		func(step string) bool { return wideStep.MatchString(step) && !harmlessStep.MatchString(step) },
	) {
		t.Errorf("this statement reads more than it needs: %.400s\n%s", statement, strings.Join(steps, "\n"))
	}
}

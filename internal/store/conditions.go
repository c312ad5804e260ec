package store

import (
	"strings"

	"divergent/internal/domain"
)

// Exists is the SQL for whether a table has a row that goes with the outer one. OFFSET 0
// stops PostgreSQL from turning it into a join. With no statistics, as for a new
// project or name, it plans that join to read the whole table for each outer row.
func Exists(tableAndConditions string) string {
	return `EXISTS (SELECT 1 FROM ` + tableAndConditions + ` LIMIT 1 OFFSET 0)`
}

// Conditions gathers the parts of a WHERE clause.
type Conditions struct {
	parts []string
	Args  []any
}

// Where starts a clause.
func Where(condition string, args ...any) *Conditions {
	return (&Conditions{}).And(condition, args...)
}

// And adds a condition.
func (c *Conditions) And(condition string, args ...any) *Conditions {
	c.parts = append(c.parts, condition)
	c.Args = append(c.Args, args...)
	return c
}

// SQL is the clause, without the word WHERE.
func (c *Conditions) SQL() string { return strings.Join(c.parts, " AND ") }

// With returns the parameters, followed by more.
func (c *Conditions) With(more ...any) []any {
	return append(c.Args[:len(c.Args):len(c.Args)], more...)
}

// TimeRange narrows two exclusive bounds to since (inclusive) and until.
func (tx *Tx) TimeRange(since, until string, after, before *int64) error {
	from, to, err := domain.ParseTimeRange(since, until, TimeOf(tx.Now))
	if err != nil {
		return err
	}
	if strings.TrimSpace(since) != "" {
		*after = max(*after, from.UnixMicro()-1)
	}
	if strings.TrimSpace(until) != "" {
		*before = min(*before, to.UnixMicro())
	}
	return nil
}

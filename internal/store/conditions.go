package store

import "strings"

// exists is the SQL for whether a table has a row that goes with the outer one. The
// offset keeps it a look-up for each row. Made into a join, and planned with no
// statistics, as for a new org or name, it can read the whole table for each one.
func exists(tableAndConditions string) string {
	return `EXISTS (SELECT 1 FROM ` + tableAndConditions + ` LIMIT 1 OFFSET 0)`
}

// conditions gathers the parts of a WHERE clause.
type conditions struct {
	parts []string
	args  []any
}

func where(condition string, args ...any) *conditions {
	return (&conditions{}).and(condition, args...)
}

func (c *conditions) and(condition string, args ...any) *conditions {
	c.parts, c.args = append(c.parts, condition), append(c.args, args...)
	return c
}

func (c *conditions) sql() string { return strings.Join(c.parts, " AND ") }

// with returns the parameters, followed by more.
func (c *conditions) with(more ...any) []any {
	return append(c.args[:len(c.args):len(c.args)], more...)
}

package db

import (
	"context"
	"fmt"
	"strings"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgtype"
)

// From this size on, rows go by COPY, which costs trips of its own but streams them.
const copyFromBytes = 2 << 20

// insert sends each column as an array. The statement is then the same for any
// number of rows, and travels with the others.
func (c *postgresConn) insert(table string, columns []string, values []any) error {
	if sizeOf(values) >= copyFromBytes {
		return c.copyIn(table, columns, values)
	}
	rows, arrays, err := c.asArrays(table, columns, values)
	if err != nil {
		return err
	}
	return c.enqueue(`INSERT INTO `+table+` (`+strings.Join(columns, ", ")+`) `+rows, arrays)
}

func sizeOf(values []any) (bytes int) {
	const overhead = 12
	for _, value := range values {
		switch value := value.(type) {
		case []byte:
			bytes += len(value)
		case string:
			bytes += len(value)
		}
	}
	return bytes + overhead*len(values)
}

func (c *postgresConn) copyIn(table string, columns []string, values []any) error {
	width := len(columns)
	rows := pgx.CopyFromSlice(len(values)/width, func(i int) ([]any, error) { return values[i*width : (i+1)*width], nil })
	return c.afterPending(func(ctx context.Context) error {
		_, err := c.conn.CopyFrom(ctx, pgx.Identifier{table}, columns, rows)
		return err
	})
}

// asArrays gives a query that selects some rows of a table's columns, and its parameters.
func (c *postgresConn) asArrays(table string, columns []string, values []any) (query string, arrays []any, _ error) {
	types, err := c.columnTypes(table)
	if err != nil {
		return "", nil, err
	}
	var selected, parameters []string
	for i, name := range columns {
		array := make(pgtype.FlatArray[any], 0, len(values)/len(columns))
		for at := i; at < len(values); at += len(columns) {
			array = append(array, values[at])
		}
		column, sentAs := name, types[name]
		if strings.HasSuffix(sentAs, "[]") { // PostgreSQL has no arrays of arrays
			column, sentAs = `CAST(`+name+` AS `+sentAs+`) AS `+name, "text"
			spellLists(array)
		}
		selected = append(selected, column)
		parameters = append(parameters, `CAST(? AS `+sentAs+`[])`)
		arrays = append(arrays, array)
	}
	query = fmt.Sprintf(`SELECT %s FROM unnest(%s) AS sent (%s)`,
		strings.Join(selected, ", "), strings.Join(parameters, ", "), strings.Join(columns, ", "))
	return query, arrays, nil
}

// spellLists turns lists of numbers into array literals.
func spellLists(lists []any) {
	toLiteral := strings.NewReplacer("[", "{", " ", ",", "]", "}")
	for i, list := range lists {
		lists[i] = toLiteral.Replace(fmt.Sprint(list))
	}
}

// columnTypes names the type of each of a table's columns.
func (c *postgresConn) columnTypes(table string) (map[string]string, error) {
	if known, found := c.engine.columnTypes.Load(table); found {
		return known.(map[string]string), nil
	}
	const query = `SELECT attname::text, format_type(atttypid, NULL) FROM pg_attribute
		WHERE attrelid = ?::text::regclass`
	types := map[string]string{}
	err := c.query(query, Args(table), func(row Row) error {
		var column, typeName string
		err := row.Scan(&column, &typeName)
		types[column] = typeName
		return err
	})
	if err == nil {
		c.engine.columnTypes.Store(table, types)
	}
	return types, err
}

package db

import (
	"slices"
	"strings"
)

// Update is Insert for rows of a project that exist. The last of the columns is
// an integer that says which row it is. PostgreSQL then plans one statement, and not one for each row.
func (tx *Tx) Update(table string, project int64, columns []string, values []any) {
	changed, key := columns[:len(columns)-1], columns[len(columns)-1]
	conn, isPostgres := tx.conn.(*postgresConn)
	if !isPostgres || len(values) <= len(columns) {
		statement := `UPDATE ` + table + ` SET ` + strings.Join(changed, " = ?, ") + ` = ?
			WHERE ` + key + ` = ? AND project = ?`
		for row := range slices.Chunk(values, len(columns)) {
			tx.Exec(statement, append(row, project)...)
		}
		return
	}
	if tx.Failed() {
		return
	}
	rows, arrays, err := conn.asArrays(table, columns, values)
	if err != nil {
		tx.Fail(err)
		return
	}
	// Without the list of keys, a table that has no statistics yet could be read whole.
	tx.Exec(
		`UPDATE `+table+` stored SET (`+strings.Join(changed, ", ")+`) = ROW(sent.`+strings.Join(changed, ", sent.")+`)
		FROM (`+rows+`) sent
		WHERE stored.project = ? AND stored.`+key+` = ANY(?) AND stored.`+key+` = sent.`+key,
		append(arrays, project, arrays[len(arrays)-1])...)
}

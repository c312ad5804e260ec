package db

import "strings"

// Tables lists a SQLite database's ordinary tables. Going by the catalogue means
// that no table added later can be left out. The search index isn't among them.
func (tx *Tx) Tables() []string {
	return Column[string](tx, `SELECT name FROM pragma_table_list
		WHERE schema = 'main' AND type = 'table' AND name NOT LIKE 'sqlite%' AND name <> 'schema_version' ORDER BY name`)
}

// CopyTable copies every row of a table from SQLite, and calls copied as it goes.
func CopyTable(from, to *Tx, table string, copied func(rows int)) {
	const batchBytes, valueOverhead = 4 << 20, 32
	var columns []string
	var isBoolean []bool
	from.Each(`SELECT name, type = 'BOOLEAN' FROM pragma_table_info(?)`, Args(table), func(row Row) error {
		var name string
		var boolean bool
		err := row.Scan(&name, &boolean)
		columns = append(columns, name)
		isBoolean = append(isBoolean, boolean)
		return err
	})
	var batch []any
	size := 0
	flush := func() {
		to.Insert(table, columns, batch)
		copied(len(batch) / max(1, len(columns)))
		batch, size = batch[:0], 0
	}
	values := make([]any, len(columns))
	pointers := make([]any, len(columns))
	for i := range values {
		pointers[i] = &values[i]
	}
	from.Each(`SELECT `+strings.Join(columns, ",")+` FROM `+table, nil, func(row Row) error {
		if err := row.Scan(pointers...); err != nil {
			return err
		}
		for i, value := range values {
			switch typed := value.(type) {
			case int64:
				if isBoolean[i] {
					value = typed != 0
				}
			case []byte:
				size += len(typed)
			case string:
				size += len(typed)
			}
			batch = append(batch, value)
			size += valueOverhead
		}
		if size >= batchBytes {
			flush()
		}
		return to.err
	})
	flush()
}

package db

import "slices"

// InsertToFit is Insert for rows of a few kilobytes, in a table whose order doesn't matter. SQLite starts a
// new page when a row doesn't fit in the last, so rows that come in any order leave a fifth of each page empty.
func (tx *Tx) InsertToFit(table string, columns []string, values []any) {
	if tx.postgres { // which looks for a page with room
		tx.Insert(table, columns, values)
		return
	}
	var rows []sizedRow
	for row := range slices.Chunk(values, len(columns)) {
		rows = append(rows, sizedRow{row, bytesOnPage(row)})
	}
	slices.SortFunc(rows, func(a, b sizedRow) int { return a.bytes - b.bytes })

	ordered := make([]any, 0, len(values))
	for room := 0; len(rows) > 0; {
		fitting, _ := slices.BinarySearchFunc(rows, room+1, func(row sizedRow, bytes int) int { return row.bytes - bytes })
		if fitting == 0 {
			fitting, room = len(rows), pageBytes-pageHeaderBytes
		}
		largest := rows[fitting-1]
		rows = slices.Delete(rows, fitting-1, fitting)
		ordered = append(ordered, largest.values...)
		room -= largest.bytes
	}
	tx.Insert(table, columns, ordered)
}

type sizedRow struct {
	values []any
	bytes  int
}

// These are from SQLite's file format.
const (
	pageHeaderBytes = 8
	mostOnPage      = pageBytes - 35
	leastOnPage     = (pageBytes-12)*32/255 - 23
	overflowBytes   = pageBytes - 4
)

// bytesOnPage is about what a row takes of its table's page. The rest of a long one fills pages of its own.
func bytesOnPage(row []any) int {
	const bytesPerValue, bytesPerRow = 4, 12
	size := bytesPerValue * len(row)
	for _, value := range row {
		if data, isBytes := value.([]byte); isBytes {
			size += len(data)
		}
	}
	if size > mostOnPage {
		size = leastOnPage + (size-leastOnPage)%overflowBytes
	}
	if size > mostOnPage {
		size = leastOnPage
	}
	return size + bytesPerRow
}

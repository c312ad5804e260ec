package records

import (
	"errors"
	"io"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/importer/format"
)

// isReshaped holds for one object that is a whole table: by column or split, as pandas saves one, or keyed by id.
func isReshaped(object value, wanted map[string]bool) bool {
	if object.Get("columns").IsArray() && object.Get("columns.0").Type == gjson.String {
		return !object.Get("data.0").IsObject()
	}
	keys, objects, names := 0, 0, 0
	object.ForEach(func(key, inside value) bool {
		keys++
		if inside.IsObject() {
			objects++
		}
		if wanted[fold(key.Str)] {
			names++
		}
		return true
	})
	return keys > 0 && objects == keys && (names == 0 || isByColumn(object))
}

// isByColumn holds for {"question": {"0": ..., "1": ...}, ...}.
func isByColumn(object value) bool {
	_, err := strconv.Atoi(object.Get("*.@keys.0").Str)
	return err == nil
}

// openReshaped has to read the whole table to find any one record.
func openReshaped(values *valueReader) (source, error) {
	text, _, err := values.next()
	if errors.Is(err, errTooLarge) {
		return nil, errors.New("a table in one JSON object can be up to 32 MiB; save it as JSON Lines")
	}
	if err == nil {
		text, err = asObject(text)
	}
	if err != nil {
		return nil, err
	}
	var rows []string
	switch object := gjson.Parse(text); {
	case object.Get("columns").IsArray():
		rows = rowsOfSplit(object)
	case isByColumn(object):
		rows = rowsOfColumns(object)
	default:
		rows = rowsByID(object)
	}
	number := 0
	return &jsonRecords{nextText: func() (string, format.Place, error) {
		if number == len(rows) {
			return "", format.Place{}, io.EOF
		}
		number++
		return rows[number-1], format.Record(number), nil
	}}, nil
}

func objectOf(members []string) string { return "{" + strings.Join(members, ",") + "}" }

func rowsOfSplit(object value) (rows []string) {
	columns := object.Get("columns").Array()
	for _, row := range object.Get("data").Array() {
		cells := row.Array()
		members := make([]string, min(len(cells), len(columns)))
		for i := range members {
			members[i] = columns[i].Raw + ":" + cells[i].Raw
		}
		rows = append(rows, objectOf(members))
	}
	return rows
}

func rowsOfColumns(object value) (rows []string) {
	var order []string
	members := map[string][]string{}
	object.ForEach(func(column, cells value) bool {
		cells.ForEach(func(row, cell value) bool {
			if members[row.Str] == nil {
				order = append(order, row.Str)
			}
			members[row.Str] = append(members[row.Str], column.Raw+":"+cell.Raw)
			return true
		})
		return true
	})
	for _, row := range order {
		rows = append(rows, objectOf(members[row]))
	}
	return rows
}

func rowsByID(object value) (rows []string) {
	object.ForEach(func(id, row value) bool {
		text := row.Raw
		if row.IsObject() && !row.Get("id").Exists() {
			text = `{"id":` + id.Raw + "," + text[1:] // a comma at the end of an empty one is forgiven
		}
		rows = append(rows, text)
		return true
	})
	return rows
}

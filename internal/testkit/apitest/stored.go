package apitest

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"divergent/internal/db"
	"divergent/internal/ingest/block"
	. "divergent/internal/testkit"
)

// PlacesHolding names the tables that hold any of some texts, and "files" if SQLite's do.
func (w *World) PlacesHolding(texts ...string) (places []string) {
	stored := w.Tables()
	stored["files"] = string(w.Files())
	for _, place := range slices.Sorted(maps.Keys(stored)) {
		if slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(stored[place], text) }) {
			places = append(places, place)
		}
	}
	return places
}

// Tables is the text of every table that has rows, with blocks unpacked.
func (w *World) Tables() map[string]string {
	tables := map[string]string{}
	w.InDatabase(func(tx *db.Tx) {
		catalogue := `SELECT t.name, c.name FROM pragma_table_list t, pragma_table_info(t.name) c
			WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'`
		if tx.Postgres() {
			catalogue = `SELECT table_name::text, column_name::text FROM information_schema.columns
				WHERE table_schema = current_schema()`
		}
		for _, column := range db.All(tx, func(row db.Row) (names [2]string, err error) {
			err = row.Scan(&names[0], &names[1])
			return names, err
		}, catalogue) {
			var text []byte
			for _, value := range db.Column[any](tx, `SELECT `+column[1]+` FROM `+column[0]) {
				text = fmt.Appendf(text, "%s\n", value)
			}
			if len(text) > 0 {
				tables[column[0]] += string(text)
			}
		}
		w.addUnpacked(tx, tables)
	})
	return tables
}

func (w *World) addUnpacked(tx *db.Tx, tables map[string]string) {
	type stored struct {
		project, trace int64
		data           []byte
	}
	scan := func(row db.Row) (each stored, err error) {
		err = row.Scan(&each.project, &each.trace, &each.data)
		return each, err
	}
	for table, trace := range map[string]string{"span_blocks": "trace", "span_logs": "0"} {
		for _, each := range db.All(tx, scan, `SELECT project, `+trace+`, data FROM `+table) {
			blocks := block.Reader{Source: block.InDatabase{Tx: tx, Project: each.project, Trace: each.trace}}
			var text []byte
			Check(w.T, blocks.EachWhole(each.data, func(record block.Record) {
				text = fmt.Appendf(text, "%s%s%s\n", record.Data, record.Origin.Resource, record.Origin.Scope)
			}))
			tables[table] += string(text)
		}
	}
}

// Files is all that SQLite has on disk. Closing a descriptor of the main file would
// drop this process's locks on it, which matters only to other processes.
func (w *World) Files() (all []byte) {
	if w.Engine == SQLite {
		for _, path := range Must(filepath.Glob(w.Location + "*"))(w.T) {
			all = append(all, Must(os.ReadFile(path))(w.T)...)
		}
	}
	return all
}

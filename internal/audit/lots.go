package audit

import (
	"slices"
	"sort"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// Home must not read every score. So each trace is in one of domain.Lots lots, by its key, and a few indexes are in
// order of lot. Their first lots are then an even sample of the traces, which any later request can find again.

// lotSQL must be spelled as it is in those indexes. Multiplying parts the traces that arrived together. Later lots go
// in bands of 8 and then 64, under the first one's number, so that new rows go to 22 places in an index and not 499.
const (
	exactLot = `s.trace % 499 * 191 % 499`
	bandSize = `CASE WHEN ` + exactLot + ` < 8 THEN 1 WHEN ` + exactLot + ` < 64 THEN 8 ELSE 64 END`
	lotSQL   = `(` + exactLot + ` - ` + exactLot + ` % ` + bandSize + `)`
)

// bands are the numbers that lotSQL gives, in order.
var bands = []int64{0, 1, 2, 3, 4, 5, 6, 7, 8, 16, 24, 32, 40, 48, 56, 64, 128, 192, 256, 320, 384, 448}

func lotOf(trace int64) int64 { return trace % domain.Lots * 191 % domain.Lots }

// lottedRows are the rows of an index that is in order of lot, and then of trace. With no index, they are of a
// table that is small enough to be looked through.
type lottedRows struct {
	table, index, condition string
	args                    []any
}

// saidBy is an author's rows of one name, in a table of scores or of preferences.
func saidBy(table, author, name string) lottedRows {
	return lottedRows{table, table + "_by_lot", `s.author = ? AND s.name = ?`, db.Args(author, name)}
}

// saidByAny is some authors' scores of one name.
func saidByAny(authors []string, name string) lottedRows {
	return lottedRows{"scores", "scores_by_lot", `s.author IN (?) AND s.name = ?`, db.Args(db.In(authors), name)}
}

func rulingsOf(name string) lottedRows {
	return lottedRows{table: "rulings", condition: `s.name = ? AND s.part NOT LIKE 'pair:%'`, args: db.Args(name)}
}

func reviewedDraws(queues []string) lottedRows {
	const condition = `s.queue IN (?) AND s.drawn <> '' AND s.reviews > 0`
	return lottedRows{"queue_items", "queue_items_by_lot", condition, db.Args(db.In(queues))}
}

func waitingDraws(queue string) lottedRows {
	const condition = `s.queue = ? AND s.drawn <> '' AND s.reviews = 0`
	return lottedRows{"queue_items", "queue_items_waiting_by_lot", condition, db.Args(queue)}
}

// sample is the end of a query, from the word FROM on.
type sample struct {
	from string
	args []any
	lots int
}

// first is the rows in the first so many lots, on traces from a key on.
func (r lottedRows) first(tx *store.Tx, lots int, fromKey int64) sample {
	count, _ := slices.BinarySearch(bands, int64(lots))
	wanted := store.Where(`s.project = ?`, tx.Project).And(r.condition, r.args...)
	wanted.And(lotSQL+` IN (?) AND s.trace >= ?`, db.In(bands[:count]), fromKey)
	from := ` FROM ` + r.table + ` s `
	if r.index != "" {
		from += tx.UsingIndex(r.index)
	}
	return sample{from + ` WHERE ` + wanted.SQL(), wanted.Args, lots}
}

// atMost is as many whole bands of lots as have no more than so many rows between them, and at least one lot.
func (r lottedRows) atMost(tx *store.Tx, rows int, fromKey int64) sample {
	all := r.first(tx, domain.Lots, fromKey)
	var firstLotOver int64
	if !tx.Get(`SELECT `+lotSQL+all.from+` ORDER BY 1 LIMIT 1 OFFSET ?`, append(all.args, rows), &firstLotOver) {
		return all
	}
	return r.first(tx, max(int(firstLotOver), 1), fromKey)
}

// lotsThatFit is the lots that atMost would take, for rows of several authors. The index has those in order of lot
// only author by author, so atMost would read and sort them all. This tries a few sizes instead.
func (r lottedRows) lotsThatFit(tx *store.Tx, rows int, fromKey int64) int {
	if !r.first(tx, domain.Lots, fromKey).hasMoreThan(tx, rows) {
		return domain.Lots
	}
	firstOver := sort.Search(len(bands), func(i int) bool {
		return i > 1 && r.first(tx, int(bands[i]), fromKey).hasMoreThan(tx, rows)
	})
	return int(bands[firstOver-1])
}

// hasAny reports whether there is a row on a trace from a key on.
func (r lottedRows) hasAny(tx *store.Tx, fromKey int64) bool {
	return r.first(tx, domain.Lots, fromKey).hasMoreThan(tx, 0)
}

func (s sample) hasMoreThan(tx *store.Tx, rows int) bool {
	return tx.Get(`SELECT 1`+s.from+` LIMIT 1 OFFSET ?`, slices.Concat(s.args, db.Args(rows)), new(int64))
}

func (s sample) traces(tx *store.Tx) []int64 {
	return db.Column[int64](tx, `SELECT s.trace`+s.from, s.args...)
}

package writer

import "divergent/internal/store"

// clock gives new traces their keys. Whoever has read it keeps others from it until they commit.
type clock struct {
	tx        *store.Tx
	latest    int64
	moved     bool
	outOfStep int64
}

// readClock starts from the highest key of any project, since on SQLite a key is a rowid.
func readClock(tx *store.Tx) *clock {
	tx.LockArrivals()
	return &clock{tx: tx, latest: tx.Int(`SELECT max(latest) FROM arrival_clocks`)}
}

// next returns a key above all others, and the time to show as received. The two are
// equal, which keeps times in order, unless some earlier clock ran far ahead.
func (c *clock) next() (key, receivedAt int64) {
	c.latest = max(c.latest+1, c.tx.Now)
	c.moved = true
	if c.latest-c.tx.Now > store.ClockSlack {
		c.outOfStep++ // so that times still differ within the transaction
		return c.latest, c.tx.Now + c.outOfStep
	}
	return c.latest, c.latest
}

func (c *clock) save() {
	if c.moved {
		c.tx.Exec(`UPDATE arrival_clocks SET latest = ? WHERE project = ?`, c.latest, c.tx.Project)
	}
}

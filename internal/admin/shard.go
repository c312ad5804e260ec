package admin

import (
	"context"
	"errors"
	"fmt"

	"github.com/jackc/pgx/v5"

	"divergent/internal/db"
	"divergent/internal/store"
)

// shardedTable is a table whose rows are spread over the workers by one column.
type shardedTable struct {
	name, column string
	beside       string // the table whose rows of the same value are on the same worker, or "none"
}

// shardedTables hold the bulk of the bytes. span_logs isn't among them: its rows come before their
// trace has a key, so they would be on another worker, and every write would have to ask all workers for them.
var shardedTables = []shardedTable{
	{"span_blocks", "trace", "none"},
	{"span_outlines", "trace", "span_blocks"},
	{"spans", "trace", "span_blocks"},
	{"awaited_spans", "trace", "span_blocks"},
	{"word_pages", "page", "none"},
	{"pieces", "piece", "none"},
	{"piece_uses", "piece", "pieces"},
}

// Shard spreads a database, which may be new or in use, over the workers of a Citus
// cluster. It goes a table at a time, and passes over those that are done. It reports each in a line.
func Shard(ctx context.Context, location string, report func(line string)) error {
	if !db.IsPostgres(location) {
		return errors.New("shard needs --db to be the postgres:// URL of a Citus coordinator; " +
			"div admin copy moves a SQLite file there")
	}
	conn, err := db.ConnectAlone(ctx, location)
	if err != nil {
		return err
	}
	defer conn.Close(context.WithoutCancel(ctx))
	if err := checkCluster(ctx, conn); err != nil {
		return err
	}
	database, err := db.Open(ctx, location) // which makes or upgrades the tables
	if err != nil {
		return err
	}
	if err := database.Close(); err != nil {
		return err
	}
	if err := db.LockSession(ctx, conn, store.ShardingLock); err != nil {
		return err
	}
	for _, table := range shardedTables {
		if err := table.shard(ctx, conn, report); err != nil {
			return fmt.Errorf("sharding %s: %w; nothing is lost, and running this again carries on", table.name, err)
		}
	}
	return nil
}

func checkCluster(ctx context.Context, conn *pgx.Conn) error {
	for _, need := range []struct{ holds, otherwise string }{
		{
			`EXISTS (SELECT FROM pg_extension WHERE extname = 'citus')`,
			"this database doesn't have Citus; install it, and run CREATE EXTENSION citus in this database on every node",
		},
		{
			`(SELECT groupid = 0 FROM pg_dist_local_group)`,
			"this node is a worker; give the coordinator's URL",
		},
		{
			`EXISTS (SELECT FROM pg_dist_node WHERE groupid <> 0 AND isactive AND shouldhaveshards)`,
			"this Citus cluster has no workers; add each with SELECT citus_add_node('HOST', PORT)",
		},
	} {
		var holds bool
		if err := conn.QueryRow(ctx, `SELECT `+need.holds).Scan(&holds); err != nil {
			return err
		}
		if !holds {
			return errors.New(need.otherwise)
		}
	}
	return nil
}

func (t shardedTable) shard(ctx context.Context, conn *pgx.Conn, report func(string)) error {
	var isDone, canCopyOnline, hasRows bool
	err := conn.QueryRow(ctx, `SELECT
		EXISTS (SELECT FROM pg_dist_partition WHERE logicalrelid = $1::text::regclass AND partmethod = 'h'),
		current_setting('wal_level') = 'logical' AND EXISTS (SELECT FROM pg_dist_node WHERE groupid = 0)`,
		t.name).Scan(&isDone, &canCopyOnline)
	if err != nil {
		return err
	}
	if isDone {
		report(t.name + " is already sharded")
		return nil
	}
	if err := conn.QueryRow(ctx, `SELECT EXISTS (SELECT FROM `+t.name+`)`).Scan(&hasRows); err != nil {
		return err
	}
	if hasRows && canCopyOnline {
		report("Sharding " + t.name + " by " + t.column)
		_, err := conn.Exec(
			ctx,
			`SELECT create_distributed_table_concurrently($1::text::regclass, $2, colocate_with => $3)`,
			t.name,
			t.column,
			t.beside,
		)
		return err
	}
	report("Sharding " + t.name + " by " + t.column + "; writes to it wait until that is done")
	return pgx.BeginFunc(ctx, conn, func(tx pgx.Tx) error { return t.shardUnderLock(ctx, tx) })
}

func (t shardedTable) shardUnderLock(ctx context.Context, tx pgx.Tx) error {
	_, err := tx.Exec(ctx, `SELECT create_distributed_table($1::text::regclass, $2, colocate_with => $3)`,
		t.name, t.column, t.beside)
	if err != nil {
		return err
	}
	// Citus leaves the rows on the coordinator too, where deleting a trace would never reach them.
	_, err = tx.Exec(ctx, `SELECT truncate_local_data_after_distributing_table($1::text::regclass)`, t.name)
	return err
}

package admin_test

import (
	"context"
	"path/filepath"
	"testing"

	"divergent/internal/admin"
	. "divergent/internal/testkit"
	"divergent/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Run(m) }

var ctx = context.Background()

func shard(location string) (lines []string, err error) {
	err = admin.Shard(ctx, location, func(line string) { lines = append(lines, line) })
	return lines, err
}

func TestShardSaysWhatItNeeds(t *testing.T) {
	OnBothEngines(t, func(t *testing.T, engine Engine) {
		location := NewDatabase(t, engine)
		_, err := shard(location)
		if err == nil {
			t.Fatal("it was sharded without Citus")
		}
		Contains(t, err.Error(), map[Engine]string{SQLite: "div admin copy", PostgreSQL: "CREATE EXTENSION citus"}[engine])
		Equal(t, "files made", Must(filepath.Glob(location+"*"))(t), nil)
	})
}

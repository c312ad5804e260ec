package db_test

import (
	"testing"
	"time"

	. "divergent/internal/testkit"
)

func TestACommitIsNeitherAcknowledgedNorSeenUntilTheStandbyHasIt(t *testing.T) {
	if testing.Short() {
		t.Skip("-short leaves out PostgreSQL")
	}
	t.Parallel()
	primary := Must(StartPostgres("fsync=off"))(t)
	t.Cleanup(primary.Close)
	location := Must(primary.NewDatabase(t.Context()))(t)
	writer := open(t, location)
	reader := open(t, location)
	standby := primary.StartStandby(t)
	Check(t, exec(t, writer, `INSERT INTO settings VALUES ('before', '')`)) // so that it has a connection
	const limit = time.Second
	writer.SetStatementTimeout(limit)

	thaw := standby.Freeze(t)
	ended := make(chan error, 1)
	go func() { ended <- exec(t, writer, `INSERT INTO settings VALUES ('a', '')`) }()
	select {
	case err := <-ended:
		t.Fatalf("with no standby, the write ended with %v", err)
	case <-time.After(3 * limit):
	}
	Equal(t, "what is seen while the standby lacks it", settings(t, reader, "a"), nil)

	thaw()
	Check(t, <-ended)
	Equal(t, "what is seen once the standby has it", settings(t, reader, "a"), []string{"a"})
}

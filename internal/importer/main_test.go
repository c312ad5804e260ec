package importer_test

import (
	"testing"

	"divergent/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Run(m) }

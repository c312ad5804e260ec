package evaluations_test

import (
	"context"
	"testing"

	"divergent/internal/testkit/apitest"
)

func TestMain(m *testing.M) { apitest.Run(m) }

var ctx = context.Background()

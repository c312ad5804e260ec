package server

import (
	"context"
	"io"
	"net/http"
	"time"

	"divergent/internal/domain"
)

const healthTimeout = 3 * time.Second

// health answers 200, or 503 with what is wrong.
func health(check func(context.Context) error) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), healthTimeout)
		defer cancel()
		if err := check(ctx); err != nil {
			http.Error(w, domain.AsError(err).Message, http.StatusServiceUnavailable)
			return
		}
		_, _ = io.WriteString(w, "ok\n")
	})
}

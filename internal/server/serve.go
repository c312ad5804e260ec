// Package server puts the parts together, and runs them as a process.
package server

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"maps"
	"net"
	"net/http"
	"sync"
	"time"

	"divergent/internal/access"
	"divergent/internal/client"
	"divergent/internal/ingest/evaluations"
	"divergent/internal/ingest/langfuse"
	"divergent/internal/ingest/receiver"
	"divergent/internal/ingest/writer"
	"divergent/internal/mcp"
	"divergent/internal/queues"
	"divergent/internal/store"
	"divergent/internal/traces"
	"divergent/internal/traces/expiry"
	"divergent/internal/traces/wordindex"
	"divergent/web"
)

// Options are those of `div serve`.
type Options struct {
	Addr, MetricsAddr        string
	DB                       string
	PublicURL                string
	SessionSecret            string
	Retention, FeedRetention time.Duration
	ReviewedRetention        time.Duration
	Provider                 ProviderOptions
	ExpireReviewed           bool // lets a shorter retention delete judged traces at once
}

// Serve runs the whole product until ctx ends. It tells the person who started it where to go on out.
func Serve(ctx context.Context, options Options, out io.Writer) error {
	// First, so that a port in use can't cost someone the only sight of their first key.
	listener, err := listen(ctx, options.Addr, "--addr")
	if err != nil {
		return err
	}
	defer listener.Close()
	metrics := newMetrics()
	if options.MetricsAddr != "" {
		stop, err := metrics.serve(ctx, options.MetricsAddr)
		if err != nil {
			return err
		}
		defer stop()
	}
	data, err := store.Open(
		ctx,
		options.DB,
		store.Options{
			Retention:         options.Retention,
			ReviewedRetention: options.ReviewedRetention,
			FeedRetention:     options.FeedRetention,
		},
	)
	if err != nil {
		return err
	}
	defer data.Close()
	data.DB.KeepReserve()
	expirer := expiry.Service{Store: data}
	if err := expirer.AdoptRetention(ctx, options.ExpireReviewed); err != nil {
		return err
	}
	slog.Info("retention in force",
		"traces", describeRetention(options.Retention),
		"judged_traces", describeRetention(options.ReviewedRetention),
		"feed", describeRetention(options.FeedRetention))
	keys := access.Service{Store: data}
	if options.SessionSecret == "" {
		options.SessionSecret, err = keys.SessionSecret(ctx)
		if err != nil {
			return err
		}
	}
	handler := routes(data, options, metrics)
	lead, err := keys.FirstKey(ctx)
	if err != nil {
		return err
	}
	fmt.Fprint(out, greeting(addressOf(listener, options.PublicURL), lead))

	var upkeep sync.WaitGroup
	defer upkeep.Wait()
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	upkeep.Go(func() {
		every(ctx, sweepInterval(options), "expiry", metrics.timed("expiry", expirer.Sweep))
	})
	upkeep.Go(func() {
		every(ctx, time.Second, "queue rules", metrics.timed("rules", queues.Service{Store: data}.RunRules))
	})
	upkeep.Go(func() {
		every(ctx, time.Second, "indexing remarks", metrics.timed("remarks", traces.Service{Store: data}.IndexRemarks))
	})
	upkeep.Go(func() {
		rereader := &writer.Service{Store: data}
		every(ctx, time.Minute, "reading again", metrics.timed("reread", rereader.Reread))
	})
	upkeep.Go(func() {
		words := wordindex.Keeper{Store: data}
		every(ctx, time.Second, "the search index", metrics.timed("index", words.SealQuiet))
	})
	return run(ctx, listener, handler)
}

// Handler is all that `div serve` answers, on an open store.
func Handler(data *store.Store, options Options) http.Handler {
	return routes(data, options, newMetrics())
}

func routes(data *store.Store, options Options, metrics *metrics) http.Handler {
	guard := newGuard(data, options)
	rest := API(data, guard)
	exports := receiver.New(data, guard, metrics.countSpans)
	senders := exports.Routes()
	internal := http.NewServeMux()
	internal.Handle("/", rest)
	internal.Handle("/v1/traces", senders["/v1/traces"]) // for an import in the dashboard
	internal.Handle("/v1/logs", senders["/v1/logs"])
	inProcess := client.InProcess(internal)

	mux := http.NewServeMux()
	mux.Handle(
		"/",
		metrics.measure("dashboard",
			web.New(web.Options{API: inProcess, PublicURL: options.PublicURL, SessionSecret: options.SessionSecret})),
	)
	mux.Handle("/api/", metrics.measure("api", rest))
	mux.Handle("/mcp", metrics.measure("mcp", mcp.Handler(inProcess, options.PublicURL)))
	maps.Copy(senders, langfuse.Service{
		Receiver:    exports,
		Evaluations: evaluations.Service{Store: data},
		PublicURL:   options.PublicURL,
		Secret:      options.SessionSecret,
	}.Routes())
	for pattern, handler := range senders {
		mux.Handle(pattern, metrics.measure("otlp", handler))
	}
	mux.Handle("GET /healthz", health(data.DB.Health))
	mux.Handle("GET /readyz", health(data.DB.Ping))
	return underPublicPath(options.PublicURL, mux)
}

func describeRetention(retention time.Duration) string {
	const day = 24 * time.Hour
	switch {
	case retention == 0:
		return "for good"
	case retention%day == 0:
		return fmt.Sprintf("%dd", retention/day)
	default:
		return retention.String()
	}
}

// sweepInterval keeps expiry well within a minute, or within the retention if that is shorter.
func sweepInterval(options Options) time.Duration {
	interval := 5 * time.Second
	for _, retention := range []time.Duration{options.Retention, options.ReviewedRetention, options.FeedRetention} {
		if retention > 0 {
			interval = min(interval, max(retention/4, 100*time.Millisecond))
		}
	}
	return interval
}

// every runs a job until ctx ends. A job that keeps failing is logged once, and again when it recovers.
func every(ctx context.Context, interval time.Duration, name string, job func(context.Context) error) {
	for failing := false; ; {
		err := job(ctx)
		if ctx.Err() != nil {
			return
		}
		if err != nil && !failing {
			slog.Error("upkeep failed, and will be retried", "job", name, "error", err)
		} else if err == nil && failing {
			slog.Info("upkeep works again", "job", name)
		}
		failing = err != nil
		select {
		case <-time.After(interval):
		case <-ctx.Done():
			return
		}
	}
}

func addressOf(listener net.Listener, publicURL string) string {
	if publicURL != "" {
		return publicURL
	}
	address := listener.Addr().(*net.TCPAddr)
	if address.IP.IsUnspecified() {
		return fmt.Sprintf("http://localhost:%d", address.Port)
	}
	return "http://" + address.String()
}

package server

import (
	"context"
	"net/http"
	"strconv"
	"time"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/promauto"
	"github.com/prometheus/client_golang/prometheus/promhttp"
)

// metrics have no labels that come from a request's content.
type metrics struct {
	registry *prometheus.Registry
	requests *prometheus.HistogramVec
	spans    *prometheus.CounterVec
	upkeep   *prometheus.HistogramVec
}

func newMetrics() *metrics {
	registry := prometheus.NewRegistry()
	registry.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}))
	create := promauto.With(registry)
	seconds := prometheus.ExponentialBuckets(0.001, 2.5, 11)
	return &metrics{
		registry: registry,
		requests: create.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "divergent_request_duration_seconds",
			Help:    "How long requests took, by interface, read or write, and status.",
			Buckets: seconds,
		}, []string{"interface", "access", "code"}),
		spans: create.NewCounterVec(prometheus.CounterOpts{
			Name: "divergent_spans_total", Help: "Spans received, by whether they were accepted or refused.",
		}, []string{"result"}),
		upkeep: create.NewHistogramVec(prometheus.HistogramOpts{
			Name:    "divergent_upkeep_duration_seconds",
			Help:    "How long each round of expiry or of queue rules took.",
			Buckets: seconds,
		}, []string{"job", "failed"}),
	}
}

// measure times a handler. promhttp's own wrapper would hide the connection's deadlines from it.
func (m *metrics) measure(name string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		started := time.Now()
		recorder := &statusRecorder{w, http.StatusOK}
		next.ServeHTTP(recorder, r)
		access := "write"
		if r.Method == http.MethodGet || r.Method == http.MethodHead {
			access = "read"
		}
		m.requests.WithLabelValues(name, access, strconv.Itoa(recorder.status)).Observe(time.Since(started).Seconds())
	})
}

type statusRecorder struct {
	http.ResponseWriter
	status int
}

func (r *statusRecorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

func (r *statusRecorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }

func (m *metrics) countSpans(accepted, refused int) {
	m.spans.WithLabelValues("accepted").Add(float64(accepted))
	m.spans.WithLabelValues("refused").Add(float64(refused))
}

func (m *metrics) timed(name string, job func(context.Context) error) func(context.Context) error {
	return func(ctx context.Context) error {
		started := time.Now()
		err := job(ctx)
		m.upkeep.WithLabelValues(name, strconv.FormatBool(err != nil)).Observe(time.Since(started).Seconds())
		return err
	}
}

// serve answers /metrics on an address of its own, which can be kept off the public network.
func (m *metrics) serve(ctx context.Context, addr string) (stop func(), err error) {
	listener, err := listen(ctx, addr, "--metrics-addr")
	if err != nil {
		return nil, err
	}
	mux := http.NewServeMux()
	mux.Handle("GET /metrics", promhttp.HandlerFor(m.registry, promhttp.HandlerOpts{}))
	server := newHTTPServer(mux)
	go func() { _ = server.Serve(listener) }()
	return func() { _ = server.Close() }, nil
}

package main

import (
	"encoding/base64"
	"fmt"
	"net"
	"net/http"
	"path/filepath"

	"divergent/e2e/bench/workload"
	"divergent/internal/testkit"
)

const mlflowTraces = "/api/3.0/mlflow/traces/"

var mlflow = peer{
	name: "MLflow",
	flag: "mlflow",
	note: "MLflow uses SQLite and one worker. It is slow to take spans, so it gets fewer, as whole traces, " +
		"one request at a time, and only the " + workload.Verdict + " scores.",
	isSlow: true,
	start:  startMLflow,
}

func startMLflow(b *bench, program string) peerServer {
	dir := b.newDir()
	addr := freeAddr()
	host, port, _ := net.SplitHostPort(addr)
	command := b.command(dir, program, "server", "--host", host, "--port", port, "--workers", "1",
		"--backend-store-uri", "sqlite:///"+filepath.Join(dir, "mlflow.db"))
	// Its job runners have no part in tracing, and would count against its memory.
	command.Env = append(command.Env, "MLFLOW_DISABLE_TELEMETRY=true", "MLFLOW_SERVER_ENABLE_JOB_EXECUTION=false")
	p := b.start(command, addr, "/health")
	send := overHTTP("Content-Type", "application/x-protobuf", "x-mlflow-experiment-id", "0")
	return peerServer{
		process: p,
		ingest:  func(t *traffic) { t.sendAll(1, func(body []byte) { send(p.Site, "", body) }) },
		way: func(sent *catalogue) way {
			giveVerdicts(p.Site, sent)
			return throughMLflow(p.Site)
		},
	}
}

func giveVerdicts(site testkit.Site, sent *catalogue) {
	for _, t := range sent.all {
		for _, score := range t.scores {
			if score.Name == workload.Verdict {
				giveFeedback(site, t, score.Name, score.Value.JSON())
			}
		}
	}
}

func giveFeedback(site testkit.Site, t *trace, name, value string) []byte {
	const assessment = `{"assessment":{"trace_id":"tr-%s","assessment_name":%q,"source":{"source_type":"HUMAN","source_id":"person"},"feedback":{"value":%s}}}`
	return postJSON(site, mlflowTraces+"tr-"+t.id+"/assessments", "", fmt.Sprintf(assessment, t.id, name, value))
}

func throughMLflow(site testkit.Site) way {
	list := func(filter string) func() []byte {
		const search = `{"locations":[{"type":"MLFLOW_EXPERIMENT","mlflow_experiment":{"experiment_id":"0"}}],"max_results":%d,"filter":%q}`
		return func() []byte { return postJSON(site, mlflowTraces+"search", "", fmt.Sprintf(search, pageSize, filter)) }
	}
	return way{
		list: [oneTrace]func() []byte{
			newest:     list(""),
			withErrors: list("trace.status = 'ERROR'"),
			byScore:    list("feedback." + workload.Verdict + " = 'bad'"),
		},
		trace: func(t *trace) []byte {
			return call(site, http.MethodGet, mlflowTraces+"get?trace_id=tr-"+t.id, "", nil)
		},
		spanID: func(t *trace, index int) string {
			id := t.SpanID(index)
			return base64.StdEncoding.EncodeToString(id[:])
		},
		setScore: func(t *trace, value float64) []byte { return giveFeedback(site, t, timedScore, fmt.Sprint(value)) },
		scoreOf:  func(t *trace) []byte { return call(site, http.MethodGet, mlflowTraces+"tr-"+t.id, "", nil) },
	}
}

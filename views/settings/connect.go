// Package settings holds the settings, signing in, and the instructions for connecting an app.
package settings

import "strings"

// recipe is how to do something with one tool. In its code, $URL stands for the server's address.
type recipe struct {
	title, language, code, note string
}

func (r recipe) at(url string) string { return strings.ReplaceAll(r.code, "$URL", url) }

var exporterVariables = recipe{language: "bash", code: `export OTEL_EXPORTER_OTLP_ENDPOINT=$URL
export OTEL_EXPORTER_OTLP_HEADERS="Authorization=Bearer $DIVERGENT_API_KEY"
export OTEL_SERVICE_NAME=my-app
export OTEL_SPAN_ATTRIBUTE_COUNT_LIMIT=4096
export OTEL_METRICS_EXPORTER=none`}

var appRecipes = []recipe{
	{"Python", "python", `# pip install opentelemetry-sdk opentelemetry-exporter-otlp-proto-http
# pip install openinference-instrumentation-openai
from openinference.instrumentation.openai import OpenAIInstrumentor
from opentelemetry import trace
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import BatchSpanProcessor

provider = TracerProvider()
provider.add_span_processor(BatchSpanProcessor(OTLPSpanExporter()))
trace.set_tracer_provider(provider)
OpenAIInstrumentor().instrument()`,
		"OpenLLMetry, OpenLIT, LangSmith, MLflow and OpenTelemetry’s own instrumentations work as well."},
	{"JavaScript", "javascript", `// npm install @opentelemetry/sdk-node @opentelemetry/exporter-trace-otlp-proto
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import { NodeSDK } from "@opentelemetry/sdk-node";

const sdk = new NodeSDK({ traceExporter: new OTLPTraceExporter() });
sdk.start();
// Before a short script ends: await sdk.shutdown();`,
		"Then turn on your library’s telemetry: the AI SDK’s, OpenInference, OpenLLMetry or Langfuse."},
	{"Go", "go", `// go get go.opentelemetry.io/otel/sdk
// go get go.opentelemetry.io/otel/exporters/otlp/otlptrace/otlptracehttp
exporter, err := otlptracehttp.New(ctx)
if err != nil {
	return err
}
provider := sdktrace.NewTracerProvider(sdktrace.WithBatcher(exporter))
defer provider.Shutdown(ctx)
otel.SetTracerProvider(provider)`,
		"Set gen_ai.input.messages and gen_ai.output.messages on a span, or just input.value and output.value."},
	{"Collector", "yaml", `exporters:
  otlphttp/divergent:
    endpoint: $URL
    headers:
      Authorization: Bearer ${env:DIVERGENT_API_KEY}
service:
  pipelines:
    traces:
      receivers: [otlp]
      exporters: [otlphttp/divergent]
    logs:
      receivers: [otlp]
      exporters: [otlphttp/divergent]`,
		"The logs pipeline carries the messages of libraries that send them as log records."},
	{"curl", "bash", `curl $URL/v1/traces \
  -H "Authorization: Bearer $DIVERGENT_API_KEY" -H "Content-Type: application/json" \
  -d '{"resourceSpans": [{"scopeSpans": [{"spans": [{
    "traceId": "'$(od -An -N16 -tx1 /dev/urandom | tr -d ' \n')'",
    "spanId": "eee19b7ec3c1b174", "name": "hello",
    "startTimeUnixNano": "'$(date +%s)'000000000", "endTimeUnixNano": "'$(date +%s)'400000000",
    "attributes": [
      {"key": "input.value", "value": {"stringValue": "Is this thing on?"}},
      {"key": "output.value", "value": {"stringValue": "Loud and clear."}}
    ]}]}]}]}'`,
		"One trace, to check the key and the address."},
}

var cliRecipe = recipe{language: "bash", code: `export DIVERGENT_API_URL=$URL
div login
div traces --errors --since 24h
div score TRACE_ID helpfulness 4 --comment "Clear, but misses the refund rule"`}

var mcpRecipes = []recipe{
	{"Over HTTP", "json", `{
  "mcpServers": {
    "divergent": {
      "type": "http",
      "url": "$URL/mcp",
      "headers": { "Authorization": "Bearer YOUR_EVALUATOR_KEY" }
    }
  }
}`, "Give the agent an Evaluator key of its own, so that its scores are shown under its name."},
	{"Through the CLI", "json", `{
  "mcpServers": {
    "divergent": {
      "command": "div",
      "args": ["mcp"],
      "env": { "DIVERGENT_API_URL": "$URL" }
    }
  }
}`, "This uses the key that div login saved."},
}

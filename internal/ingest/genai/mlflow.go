package genai

import (
	"strings"

	"github.com/tidwall/gjson"

	"divergent/internal/domain"
	"divergent/internal/ingest/otlp"
)

// mlflow is MLflow Tracing's convention, in which every value is JSON text, even a name.
var mlflow = convention{
	keys: factKeys{
		kindName:     {mlflowType},
		requestModel: {"mlflow.llm.model"},
		sessionID:    {"mlflow.trace.session"},
		userID:       {"mlflow.trace.user"},
		marker:       {mlflowUsage},
	},
	contentKeys: []string{"mlflow.spanInputs", mlflowOutputs},
	kind: kindNames{
		domain.KindGeneration: {"llm", "chat_model"},
		domain.KindTool:       {"tool"},
		domain.KindAgent:      {"agent"},
		domain.KindRetrieval:  {"retriever", "reranker"},
		domain.KindSpan:       {"chain", "parser", "embedding", "memory", "workflow", "task", "guardrail", "evaluator"},
	}.reader(),
	amend: mlflowFacts,
	input: func(span source) *domain.Content {
		return span.inputOf(decoded(span.Attributes.Get("mlflow.spanInputs")))
	},
	output: func(span source) *domain.Content { return span.outputOf(decoded(span.Attributes.Get(mlflowOutputs))) },
}

const (
	mlflowType    = "mlflow.spanType"
	mlflowUsage   = "mlflow.chat.tokenUsage"
	mlflowOutputs = "mlflow.spanOutputs"
)

func mlflowFacts(span *otlp.Span, facts Facts) Facts {
	if facts.RequestModel == "" && present(span.Attributes.Get(mlflowType)) {
		facts.RequestModel = label(span.Attributes.Get("model")) // all that a failed call has
	}
	facts.Model = mlflowLabel(facts.Model)
	facts.RequestModel = mlflowLabel(facts.RequestModel)
	facts.SessionID = mlflowLabel(facts.SessionID)
	facts.UserID = mlflowLabel(facts.UserID)
	facts.Environment = mlflowLabel(facts.Environment)

	usage := gjson.Parse(span.Attributes.Text(mlflowUsage))
	if !usage.IsObject() {
		return facts
	}
	facts.InputTokens = jsonCount(usage.Get("input_tokens"))
	facts.OutputTokens = outputInTotal(facts.InputTokens, usage)
	if mlflowLabel(span.Attributes.Text("mlflow.message.format")) == "anthropic" {
		facts.InputTokens = withAnthropicCache(facts.InputTokens, gjson.Get(span.Attributes.Text(mlflowOutputs), "usage"))
	}
	return facts
}

func mlflowLabel(encoded string) string {
	switch {
	case encoded == "null":
		return ""
	case strings.HasPrefix(encoded, `"`):
		return gjson.Parse(encoded).Str
	default:
		return encoded
	}
}

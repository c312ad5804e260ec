package cli_test

import (
	"net/http"
	"os/exec"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

type arguments = map[string]any

// agent is the SDK's own MCP client.
type agent struct {
	*mcp.ClientSession
	t *testing.T
}

var transports = map[string]func(*testing.T, user) agent{"HTTP": overHTTP, "stdio": overStdio}

func connect(t *testing.T, transport mcp.Transport) agent {
	session := testkit.Must(mcp.NewClient(&mcp.Implementation{Name: "test"}, nil).Connect(t.Context(), transport, nil))(t)
	t.Cleanup(func() { _ = session.Close() })
	return agent{session, t}
}

func overHTTP(t *testing.T, as user) agent {
	return connectHTTP(t, as.url+"/mcp", "Bearer "+as.key, http.DefaultTransport)
}

func overStdio(t *testing.T, as user) agent { return connectCommand(t, as.command("mcp")) }

func connectCommand(t *testing.T, command *exec.Cmd) agent {
	return connect(t, &mcp.CommandTransport{Command: command})
}

func connectHTTP(t *testing.T, url, authorization string, base http.RoundTripper) agent {
	return connect(t, &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: testkit.Authorized(base, authorization)})
}

func (a agent) tools() []*mcp.Tool { return testkit.Must(a.ListTools(a.t.Context(), nil))(a.t).Tools }

// try calls a tool, and returns its text with the code of its error, if it failed.
func (a agent) try(tool string, args arguments) (string, domain.Code) {
	a.t.Helper()
	result := testkit.Must(a.CallTool(a.t.Context(), &mcp.CallToolParams{Name: tool, Arguments: args}))(a.t)
	text := result.Content[0].(*mcp.TextContent).Text
	code := decode[struct{ Error domain.Error }](a.t, text).Error.Code
	if result.IsError != (code != "") || result.StructuredContent == nil {
		a.t.Errorf("%s gave isError %v and structured content %v with %s", tool, result.IsError,
			result.StructuredContent, text)
	}
	return text, code
}

func (a agent) call(tool string, args arguments) string {
	a.t.Helper()
	text, code := a.try(tool, args)
	if code != "" {
		a.t.Fatalf("%s failed: %s", tool, text)
	}
	return text
}

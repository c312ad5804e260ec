package cli_test

import (
	"encoding/base64"
	"fmt"
	"math/rand/v2"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func withImage(image []byte) string {
	return `[{"role":"user","parts":[{"type":"text","content":"What is this?"},` +
		`{"type":"blob","mime_type":"image/png","content":"` + base64.StdEncoding.EncodeToString(image) + `"}]}]`
}

type shortened struct {
	Value string
	Cut   []struct {
		Path   string
		Offset int
	}
}

func TestAnImageIsFetchedApartFromItsSpan(t *testing.T) {
	s := newSite(t)
	image := make([]byte, 400_000)
	testkit.Must(rand.NewChaCha8([32]byte{}).Read(image))(t)
	chat := testkit.Chat(1, "", "A cat.")
	chat.Attributes["gen_ai.input.messages"] = withImage(image)
	s.send(chat)
	for _, open := range transports {
		agent := open(t, s.lead)
		args := arguments{"trace": testkit.TraceID(1), "span": testkit.SpanID(1)}
		text := agent.call("get_span", args)
		testkit.Equal(t, "the reply is small", len(text) < 2000, true)
		testkit.Contains(t, text, "What is this?", "A cat.")

		args["media"] = decode[domain.Span](t, text).Media[0].ID
		result := testkit.Must(agent.CallTool(t.Context(), &mcp.CallToolParams{Name: "get_media", Arguments: args}))(t)
		testkit.Equal(t, "the image", result.Content[1].(*mcp.ImageContent).Data, image)

		args["media"] = "inline"
		args["max_bytes"] = 2_000_000
		inFull := s.data("/api/traces/" + testkit.TraceID(1) + "/spans/" + testkit.SpanID(1))
		testkit.Equal(t, "the whole span", decode[any](t, agent.call("get_span", args)), inFull)
	}
}

func TestALongAnswerIsReadInPieces(t *testing.T) {
	s := newSite(t)
	answer := strings.Repeat("Ünïcode, and \"quotes\".\n", 8000)
	for number, text := range []string{answer, "Short.", answer} {
		chat := testkit.Chat(uint64(number+1), fmt.Sprint("Question ", number), text)
		chat.Start = time.Duration(number)
		chat.Attributes["session.id"] = "chat"
		s.send(chat)
	}
	agent := overHTTP(t, s.lead)
	args := arguments{"trace": testkit.TraceID(1), "span": testkit.SpanID(1)}
	first := agent.call("get_span", args)
	testkit.Contains(t, first, "Question 0", "Ünïcode", `{"path":"/output/messages/0/parts/0/content","offset":`)
	testkit.Equal(t, "within the default", len(first) <= 50_000, true)

	var read string
	args["path"] = "/output/messages/0/parts/0/content"
	for {
		piece := decode[shortened](t, agent.call("get_span", args))
		read += piece.Value
		if len(piece.Cut) == 0 {
			break
		}
		args["offset"] = piece.Cut[0].Offset
	}
	testkit.Equal(t, "the answer", read, answer)
	args["path"] = "/nowhere"
	_, code := agent.try("get_span", args)
	testkit.Equal(t, "an unknown path", code, domain.InvalidRequest)

	for at, wantCuts := range []int{1, 0} {
		text := agent.call("get_session", arguments{"session": "chat", "at": fmt.Sprint(at + 1)})
		page := decode[domain.TurnPage](t, text)
		got := []any{len(text) <= 50_000, len(page.Turns), page.Next, len(decode[shortened](t, text).Cut)}
		testkit.Equal(t, "fits, turns, next and cuts", got, []any{true, 1, new(at + 2), wantCuts})
	}
}

type rpcReply struct {
	JSONRPC string
	ID      any
	Error   struct{ Code int }
}

var badMessages = []struct {
	message string
	id      any
	code    int
	status  int
}{
	{`{"jsonrpc":"2.0","id":3,`, nil, -32700, 400},
	{`hello`, nil, -32700, 400},
	{`{"jsonrpc":"2.0","id":3,"method":"ping"} and more`, nil, -32700, 400},
	{`{"id":"four","method":"ping"}`, "four", -32600, 400},
	{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, nil, -32600, 400},
	{`7`, nil, -32600, 400},
	{`[]`, nil, -32600, 400},
	{`[{"jsonrpc":"2.0","id":5,"method":"ping"},{"jsonrpc":"2.0","id":5,"method":"ping"}]`, nil, -32600, 400},
	{`"` + strings.Repeat("long", 1<<20) + `"`, nil, -32600, 413},
	{`{"jsonrpc":"2.0","id":6,"method":"tools/call"}`, 6.0, -32600, 400},
	{`{"jsonrpc":"2.0","id":7,"method":"no/such"}`, 7.0, -32601, 200},
}

func TestOverStdioABadLineIsAnsweredAndTheSessionGoesOn(t *testing.T) {
	s := newSite(t)
	lines := []string{
		"\ufeff" + `{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18",` +
			`"capabilities":{},"clientInfo":{"name":"sh","version":"1"}}}`,
		`{"jsonrpc":"2.0","method":"notifications/initialized"}`,
		`{"jsonrpc":"2.0","method":"notifications/unheard-of"}`,
		"  ",
	}
	want := []string{fmt.Sprint("2.0 ", 1, 0), fmt.Sprint("2.0 ", 2, 0)}
	for _, bad := range badMessages {
		lines = append(lines, bad.message)
		want = append(want, strings.TrimSpace(fmt.Sprintln("2.0", bad.id, bad.code)))
	}
	lines = append(lines, toolCall(2, "list_traces", "{}"))
	var got []string
	for _, reply := range decodeLines[rpcReply](t, s.lead.piping(strings.Join(lines, "\r\n")).run("mcp")) {
		got = append(got, strings.TrimSpace(fmt.Sprintln(reply.JSONRPC, reply.ID, reply.Error.Code)))
	}
	slices.Sort(got)
	slices.Sort(want)
	testkit.Equal(t, "the replies", got, want)
}

func TestOverHTTPABadMessageIsAJSONRPCError(t *testing.T) {
	s := newSite(t)
	for _, bad := range badMessages {
		reply := postMCP(t, s.Site, s.LeadKey, bad.message)
		answer := decode[rpcReply](t, string(reply.Body))
		got := []any{
			reply.Status,
			reply.Header.Get("Content-Type"),
			answer.JSONRPC,
			fmt.Sprint(answer.ID),
			answer.Error.Code,
		}
		testkit.Equal(
			t,
			domain.Clip(bad.message, 60),
			got,
			[]any{bad.status, "application/json", "2.0", fmt.Sprint(bad.id), bad.code},
		)
	}
	reply := postMCP(t, s.Site, s.LeadKey, `{"jsonrpc":"2.0","method":"notifications/unheard-of"}`)
	testkit.Equal(t, "a notification", []any{reply.Status, len(reply.Body)}, []any{http.StatusAccepted, 0})
}

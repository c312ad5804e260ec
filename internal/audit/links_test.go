package audit_test

import (
	"bytes"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"golang.org/x/net/html"

	"divergent/internal/domain"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

// visitor reads the dashboard as a lead.
type visitor struct {
	*World
	cookie   string
	followed map[string]int // how many counts, by where they lead
}

const inProject = "/p/default"

func (v visitor) open(address string) *html.Node {
	v.T.Helper()
	reply := Must(v.Try(http.MethodGet, address, "", nil, "Cookie", v.cookie))(v.T)
	if location := reply.Header.Get("Location"); location != "" {
		return v.open(location)
	}
	Equal(v.T, "the status of "+address, reply.Status, http.StatusOK)
	return Must(html.Parse(bytes.NewReader(reply.Body)))(v.T)
}

func attribute(node *html.Node, name string) string {
	for _, each := range node.Attr {
		if each.Key == name {
			return each.Val
		}
	}
	return ""
}

func textOf(node *html.Node) (text string) {
	for each := range node.Descendants() {
		if each.Type == html.TextNode {
			text += each.Data
		}
	}
	return strings.TrimSpace(text)
}

var aCount = regexp.MustCompile(`^(n = |Open \(|Ruled \()?([\d,]+)\)?( [a-z ]+)?$`)

// followCounts opens every link on a page that is a count.
func (v visitor) followCounts(page string) {
	for link := range v.open(page).Descendants() {
		match := aCount.FindStringSubmatch(textOf(link))
		if match == nil {
			match = aCount.FindStringSubmatch(attribute(link, "title"))
		}
		if link.Data != "a" || match == nil || strings.Contains(match[3], "day") {
			continue
		}
		address := attribute(link, "href")
		wanted := Must(strconv.Atoi(strings.ReplaceAll(match[2], ",", "")))(v.T)
		isOfScores := match[1] == "" && (match[3] == "" || strings.HasPrefix(match[3], " score")) // bare ones are, too
		Equal(v.T, "on "+page+", what "+match[0]+" finds at "+address, v.found(address, isOfScores), wanted)
		v.followed[strings.Split(strings.TrimPrefix(Must(url.Parse(address))(v.T).Path, inProject), "/queue_")[0]]++
	}
}

// found counts the rows that a list has on all its pages or, in the audit, the scores that they mark as counted.
func (v visitor) found(address string, isOfScores bool) (count int) {
	isOfScores = isOfScores && strings.Contains(address, "/audit/items")
	for node := range v.open(address).Descendants() {
		switch {
		case isOfScores && attribute(node, "class") == "is-counted":
			count++
		case !isOfScores && attribute(node, "data-row") != "":
			count++
		case node.Data == "a" && (textOf(node) == "Older" || textOf(node) == "Next page"):
			count += v.found(attribute(node, "href"), isOfScores)
		}
	}
	return count
}

// scoreAwkwardly makes what has misled counts: several scores on a trace, spans, amended answers, split medians,
// a second judge, and traces that happened long before they arrived.
func scoreAwkwardly(w *World) (traceQueue, spanQueue string) {
	a := w.Reviewer("A")
	b := w.Reviewer("B")
	harsh := w.Judge("Harsh")
	kind := w.Judge("Kind")
	var spans []domain.SpanRef
	for trace := uint64(1); trace <= 24; trace++ {
		root := happened(trace, "Question "+strconv.Itoa(int(trace/2)), time.Duration(trace)*13*time.Hour)
		root.Resource = Attributes{"service.name": "shop", "service.version": "v" + strconv.Itoa(int(trace%2+1))}
		w.SendSpans(root, Span{Trace: trace, ID: 2, Parent: 1, Name: "tool", Start: root.Start, End: root.End})
		w.Score(harsh, trace, "correct", trace%3 == 0)
		w.Score(kind, trace, "correct", trace%5 != 0)
		if trace <= 8 {
			spans = append(spans, domain.SpanRef{Trace: TraceID(trace), Span: SpanID(2)})
			for i, by := range []Actor{a, b, harsh} {
				w.Score(by, trace, "stars", 2+(trace+uint64(i))%3)
			}
			Must(a.AddNote(ctx, TraceID(trace), domain.NewNote{Modes: []string{"Mode " + string(rune('a'+trace%2))}}))(w.T)
		}
	}
	traceQueue = w.Queue(domain.QueueChange{ReviewsPerItem: new(2)})
	Must(w.Lead.AddItems(ctx, traceQueue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(w.T)
	for i := range 20 {
		w.Submit(a, traceQueue, w.Claim(a, traceQueue), i%2 == 0)
		w.Submit(b, traceQueue, w.Claim(b, traceQueue), i%4 < 3)
	}
	Must(a.Flag(ctx, traceQueue, w.Claim(a, traceQueue).ID, "unclear"))(w.T)
	w.Score(a, 2, "correct", true)
	Must(w.Lead.SetRuling(ctx, TraceID(3), domain.Judgement{Name: "correct", Value: domain.Bool(false)}))(w.T)

	spanQueue = w.Queue(domain.QueueChange{})
	Must(w.Lead.AddItems(ctx, spanQueue, domain.NewItems{Spans: spans}))(w.T)
	for i := range 3 {
		w.Submit(a, spanQueue, w.Claim(a, spanQueue), i > 0)
	}
	return traceQueue, spanQueue
}

// The dashboard has no SQL of its own, so one engine is enough.
func TestEveryLinkedCountOpensThatMany(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	traceQueue, spanQueue := scoreAwkwardly(w)
	v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret), followed: map[string]int{}}
	midPeriod := url.QueryEscape(w.Now().Add(-100 * time.Hour).Format(time.RFC3339))
	for _, page := range []string{
		"/home",
		"/audit?name=correct",
		"/audit?name=stars&level=nominal",
		"/audit?name=correct&service=shop&started_since=" + midPeriod,
		"/audit?name=correct&queue=" + traceQueue,
		"/audit?name=correct&queue=" + spanQueue,
		"/audit/reviewers?name=correct&queue=" + traceQueue,
		"/audit/reviewers?name=correct&queue=" + spanQueue,
		"/audit/judges?name=correct&a=Harsh&b=Kind",
		"/audit/disputes?name=correct",
		"/audit/compare?name=correct&by=version&a=v1&b=v2",
		"/audit/modes",
		"/audit/modes?mode=Mode+a&started_since=" + midPeriod,
	} {
		before := v.followed["/audit/items"] + v.followed["/audit/disputes"] + v.followed["/traces"]
		v.followCounts(inProject + page)
		after := v.followed["/audit/items"] + v.followed["/audit/disputes"] + v.followed["/traces"]
		Equal(t, page+" has counts", after > before, true)
	}
	Equal(t, "a count led to a queue", v.followed["/queues"] > 0, true)
	t.Log("counts followed:", v.followed)
}

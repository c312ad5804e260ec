package operations_test

import (
	"archive/zip"
	"bytes"
	"encoding/json"
	"flag"
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"divergent/internal/domain"
	"divergent/internal/ingest/rollup"
	"divergent/internal/server"
	"divergent/internal/store"
	"divergent/internal/testkit"
)

// Each zip file in testdata holds the same generated data on both engines, as one released
// storage format wrote it, and what the API then answered. Never rewrite one. To add one:
//
//	go test ./e2e/operations -run TestRecordingAFormat -record-format 2
var formatToRecord = flag.String("record-format", "", "write testdata/format-`N`.zip with this version")

type recording struct {
	Key     string // opens only this data
	Answers map[string]any
}

var keepForGood = []string{"--retention", "0", "--feed-retention", "0"}

// Invitations run out, and the rest is worked out afresh or isn't JSON. Later versions may improve on those.
var notStored = regexp.MustCompile(
	`^(invites|export|suggestions|audit/(overview|agreement|disputes|reviewers))|/conversation$`,
)

func answerOf(t *testing.T, site testkit.Site, key, path string) (answer any) {
	t.Helper()
	reply := get(t, site, "/api/"+path, key)
	if reply.Status != http.StatusOK {
		t.Fatalf("%s answered %d %s", path, reply.Status, reply.Body)
	}
	testkit.Check(t, json.Unmarshal(pace.ReplaceAll(reply.Body, []byte(`"pace":{}`)), &answer))
	return answer
}

// lost names the first thing in a recorded answer that another lacks. New fields are welcome.
func lost(path string, recorded, got any) string {
	switch recorded := recorded.(type) {
	case map[string]any:
		fields, _ := got.(map[string]any)
		for name, value := range recorded {
			if difference := lost(path+"."+name, value, fields[name]); difference != "" {
				return difference
			}
		}
		return ""
	case []any:
		if items, isList := got.([]any); isList && len(items) == len(recorded) {
			for i := range recorded {
				if difference := lost(fmt.Sprint(path, "[", i, "]"), recorded[i], items[i]); difference != "" {
					return difference
				}
			}
			return ""
		}
	}
	if reflect.DeepEqual(recorded, got) {
		return ""
	}
	return fmt.Sprintf("%s was %.200s, and is %.200s", path, fmt.Sprint(recorded), fmt.Sprint(got))
}

func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	files := testkit.Must(filepath.Glob("testdata/format-*.zip"))(t)
	if len(files) == 0 {
		t.Fatal("testdata has no released format")
	}
	testkit.OnBothEngines(t, func(t *testing.T, engine testkit.Engine) {
		for _, file := range files {
			t.Run(filepath.Base(file), func(t *testing.T) {
				database, recorded := restore(t, file, engine)
				mustOpenWhole(t, database, recorded)
			})
		}
	})
}

// restore makes a database from a released format's file.
func restore(t *testing.T, file string, engine testkit.Engine) (database string, recorded recording) {
	archive := testkit.Must(zip.OpenReader(file))(t)
	defer archive.Close()
	testkit.Check(t, json.Unmarshal(testkit.Must(fs.ReadFile(archive, "recording.json"))(t), &recorded))
	if file == formatOne { // with the changelog's upgrade step
		recorded.Answers["traces?q=the&q_in=own"] = recorded.Answers["traces?q=the"]
		delete(recorded.Answers, "traces?q=the")
	}
	database = testkit.NewDatabase(t, engine)
	stored := testkit.Must(fs.ReadFile(archive, string(engine)))(t)
	if engine == testkit.SQLite {
		testkit.Check(t, os.WriteFile(database, stored, 0o600))
		return database, recorded
	}
	psql := testkit.PostgresClient(t, "psql", "--quiet", "--set", "ON_ERROR_STOP=1", database)
	psql.Stdin = bytes.NewReader(stored)
	finish(t, psql).mustSucceed(t)
	return database, recorded
}

func mustAnswerAsRecorded(t *testing.T, server *testkit.Process, recorded recording) {
	t.Helper()
	for path, answer := range recorded.Answers {
		if difference := lost(path, answer, answerOf(t, server.Site, recorded.Key, path)); difference != "" {
			t.Error(difference)
		}
	}
}

func mustOpenWhole(t *testing.T, database string, recorded recording) {
	server := testkit.Serve(t, database, keepForGood...)
	testkit.Eventually(t, "every trace has been read again", func() bool {
		return column[int](t, database, fmt.Sprint(`SELECT count(*) FROM traces WHERE reader < `, rollup.Version))[0] == 0
	})
	mustAnswerAsRecorded(t, server, recorded)

	// Work carries on: a half-sent trace, the feed and a queue.
	lead := server.Client(recorded.Key)
	ctx := t.Context()
	var reader replica
	testkit.Check(t, reader.catchUp(lead))
	server.Send(t, recorded.Key, spansOf(2)...)
	mustBeWhole(t, lead, testkit.TraceID(2))
	testkit.Must(lead.SetScore(ctx, testkit.TraceID(2), domain.Judgement{Name: "after", Value: domain.Bool(true)}))(t)
	reader.mustAgree(t, lead)
	if testkit.Must(lead.Claim(ctx, testkit.Must(lead.Queues(ctx))(t).Queues[0].ID))(t).Item == nil {
		t.Error("the queue has no item to give")
	}
	mustBeSound(t, database)
}

// TestRecordingAFormat checks that a recording of this version would hold something of every kind, and saves it if asked.
func TestRecordingAFormat(t *testing.T) {
	t.Parallel()
	source, sqlite := withSample(t, keepForGood...)
	recorded := recording{Key: source.LeadKey, Answers: map[string]any{}}
	for _, path := range slices.DeleteFunc(readingPaths(t, source), notStored.MatchString) {
		recorded.Answers[path] = answerOf(t, source.Site, source.LeadKey, path)
	}
	source.Stop()
	for table, rows := range rowCounts(t, sqlite) {
		if rows == 0 && table != "purges" && table != "word_debts" { // whose rows last a moment
			t.Errorf("withSample leaves %s empty, so no test would notice if it were lost", table)
		}
	}
	if *formatToRecord == "" || t.Failed() {
		return
	}
	postgres := testkit.NewDatabase(t, testkit.PostgreSQL)
	div(t, "admin", "copy", "--db", sqlite, "--to", postgres).mustSucceed(t)
	file := testkit.Must(
		os.OpenFile("testdata/format-"+*formatToRecord+".zip", os.O_CREATE|os.O_EXCL|os.O_WRONLY, 0o644),
	)(t)
	archive := zip.NewWriter(file)
	for name, content := range map[string][]byte{
		"recording.json":           testkit.Must(json.Marshal(recorded))(t),
		string(testkit.SQLite):     testkit.Must(os.ReadFile(sqlite))(t),
		string(testkit.PostgreSQL): []byte(finish(t, testkit.PostgresClient(t, "pg_dump", "--no-owner", postgres)).mustSucceed(t).stdout),
	} {
		testkit.Must(testkit.Must(archive.Create(name))(t).Write(content))(t)
	}
	testkit.Check(t, archive.Close())
	testkit.Check(t, file.Close())
}

// A recording is read for years, so none of its answers may depend on the day.
func TestRecordedAnswersHoldYearsLater(t *testing.T) {
	t.Parallel()
	database, recorded := restore(t, "testdata/format-2.zip", testkit.SQLite)
	site := serveWithoutUpkeep(t, database, func() time.Time { return time.Now().AddDate(3, 0, 0) })
	for path, answer := range recorded.Answers {
		testkit.Equal(t, "what is lost", lost(path, answer, answerOf(t, site, recorded.Key, path)), "")
	}
}

// serveWithoutUpkeep answers requests, and does none of a server's work in the background.
func serveWithoutUpkeep(t *testing.T, database string, now func() time.Time) testkit.Site {
	data := testkit.Must(store.Open(t.Context(), database, store.Options{Now: now}))(t)
	site := httptest.NewServer(server.Handler(data, server.Options{SessionSecret: strings.Repeat("s", 32)}))
	t.Cleanup(func() {
		site.Close()
		testkit.Check(t, data.Close())
	})
	return testkit.NewSite(site.URL)
}

package records_test

import (
	"slices"
	"strconv"
	"testing"

	"divergent/internal/importer/records"
)

// checkRead holds for any file: reading ends, gives spans that decode, and gives the same ids and scores again.
func checkRead(t *testing.T, file string) {
	for _, mapping := range []records.Mapping{{}, labelled("score")} {
		first, again := read(t, file, mapping), read(t, file, mapping)
		if !slices.Equal(first.traceIDs, again.traceIDs) || !slices.Equal(first.scores, again.scores) {
			t.Fatalf("read as %v %v, and then as %v %v", first.traceIDs, first.scores, again.traceIDs, again.scores)
		}
		for _, score := range first.found.Scores {
			if score.TraceID != "" && !slices.Contains(first.traceIDs, score.TraceID) {
				t.Fatalf("the score at %s is of a trace that wasn't made", score.Place)
			}
		}
	}
}

func FuzzTable(f *testing.F) {
	f.Add(cleanTable)
	f.Add("sep=;\rTitle;;\r\rid;input;score;date\r1;\"a\"\"\r;0,5;17.06.2026 2:30 PM\r")
	f.Add("session\trole\ttext\tscore\na\tuser\t\"Hi\" you\t\na\tbot\tHello\tyes\n")
	f.Fuzz(checkRead)
}

func FuzzJSON(f *testing.F) {
	f.Add(firstJSON + "\n" + secondJSON)
	f.Add(`{"data": [` + firstJSON + `, {'input': '\x41\U0001f642', 'score': NaN,}]}`)
	f.Add(`{"input":{"0":"a"},"score":{"0":1}}`)
	f.Add(`{"columns":["input"],"data":[["a"]]}`)
	f.Add(`{"k":` + firstJSON + `}`)
	f.Fuzz(checkRead)
}

func FuzzConversation(f *testing.F) {
	f.Add(openAIChat)
	f.Add(`[{'from': 'human', 'value': 'Hi'}, {'from': 'observation', 'value': 'x'}]`)
	f.Add("User: Hi\nBot: Hello")
	f.Fuzz(func(t *testing.T, messages string) {
		checkRead(t, `{"score":1,"messages":`+strconv.Quote(messages)+`}`)
	})
}

func FuzzCells(f *testing.F) {
	f.Add("Wed, 17 Jun 2026 14:30:00 GMT", "1.234,5")
	f.Add("46190,6", "7 %")
	f.Fuzz(func(t *testing.T, date, score string) {
		checkRead(t, "input\tdate\tscore\nq\t2026-06-17\t1\nq\t"+date+"\t"+score+"\n")
	})
}

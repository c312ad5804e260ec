package main

import (
	"encoding/csv"
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"

	"divergent/internal/importer"
	"divergent/internal/testkit"
)

// measureRecords imports a spreadsheet with as many rows as the smallest size has spans, each labelled by three people.
func measureRecords(b *bench) {
	const mostRecords, goal = 100_000, 30 * time.Second
	count := min(b.smallest(), mostRecords)
	sheet := b.writeSheet(count)
	var rows [][]any
	for _, engine := range b.engines {
		s := b.serve(engine)
		var first, again importer.Counts
		importInto := func(counts *importer.Counts) time.Duration {
			return timed(func() {
				printed := s.cli("import", sheet, "--json", "--label", "stars=a", "--label", "stars=b", "--label", "stars=c")
				check(json.Unmarshal(printed, counts))
			})
		}
		took := importInto(&first)
		cpu := s.cpu()
		tookAgain := importInto(&again)
		expect(first.Traces == count && first.Scores == 3*count && first.KnownScores == 0, "the import gave %+v", first)
		expect(again.KnownScores == 3*count, "importing again gave %+v", again)
		_, peak := s.memory()
		rows = append(rows, []any{engine, count, took, cpu, peak, tookAgain})
		if engine == testkit.SQLite && count == mostRecords {
			b.target("Importing 100,000 records with three labels each", "under 30 s", took, took < goal)
		}
		s.stop()
	}
	b.heading("div import, of records with three labels each")
	b.table([]string{"Engine", "Records", "Time", "Server's CPU", "Server's peak memory", "Importing again"}, rows)
}

// writeSheet makes questions of 12 words and answers of 36. The labels differ on nearly half of the rows.
func (b *bench) writeSheet(count int) (path string) {
	random := rand.New(rand.NewPCG(uint64(b.seed), 0))
	text := func(words int) string {
		var all strings.Builder
		for range words {
			all.WriteString(strconv.FormatInt(100_000+random.Int64N(5000)*7919, 36) + " ")
		}
		return all.String()
	}
	path = filepath.Join(b.newDir(), "records.csv")
	file := must(os.Create(path))
	defer file.Close()
	sheet := csv.NewWriter(file)
	check(sheet.Write([]string{"id", "question", "answer", "a", "b", "c"}))
	for id := range count {
		stars := 1 + random.IntN(5)
		label := func() string { return strconv.Itoa(max(stars-random.IntN(5)/4, 1)) }
		check(sheet.Write([]string{strconv.Itoa(id), text(12), text(36), label(), label(), label()}))
	}
	sheet.Flush()
	check(sheet.Error())
	return path
}

package audit_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/queues"
	. "divergent/internal/testkit"
	. "divergent/internal/testkit/apitest"
)

var onlyCorrect = []domain.Unsampled{{Name: "correct", Title: "correct"}}

func homeOf(w *World) domain.Home { return Must(w.Lead.Home(ctx, domain.HomeQuery{}))(w.T) }

func TestHomeCallsAMoveAChangeOnlyBeyondChance(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judge := w.Judge("Judge")
		Must(
			w.Lead.SetCriterion(ctx, "toxic", domain.CriterionRule{DataType: domain.Boolean, HigherIsBetter: new(false)}),
		)(
			t,
		)
		for trace := uint64(1); trace <= 60; trace++ {
			isRecent, ago := trace > 30, 10*day
			if isRecent {
				ago = day
			}
			w.SendSpans(happened(trace, fmt.Sprint("Question ", trace), ago))
			w.Score(judge, trace, "steady", trace%3 == 0 || trace == 59)
			w.Score(judge, trace, "toxic", (trace%5 == 0) != isRecent)
		}
		quality := homeOf(w).Quality
		steady, toxic := quality[0], quality[1]
		Equal(t, "the changes", []domain.Shift{steady.Change, toxic.Change},
			[]domain.Shift{domain.ChangeChance, domain.ChangeWorse})
		Equal(t, "the figures", []any{sixPlaces(toxic.Previous.Value), sixPlaces(toxic.Now.Value), toxic.Now.Items},
			[]any{"0.200000", "0.800000", 30})
		t.Logf("the difference is from %v to %v", *toxic.Difference.Low, *toxic.Difference.High)
	})
}

func TestHomeGivesPeopleARateOnlyOnARandomSample(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		for trace := uint64(1); trace <= 6; trace++ {
			span := happened(trace, fmt.Sprint("Question ", trace), day)
			if trace <= 2 {
				span.Error = "timeout"
			}
			w.SendSpans(span)
		}
		review := func(by Actor, items domain.NewItems, count int) {
			queue := w.Queue(domain.QueueChange{})
			Must(w.Lead.AddItems(ctx, queue, items))(t)
			for range count {
				item := w.Claim(by, queue)
				w.Submit(by, queue, item, item.TraceID != TraceID(1) && item.TraceID != TraceID(2))
			}
		}
		review(w.Reviewer("A"), domain.NewItems{Filter: &domain.Filter{Errors: true}, Sample: new(1.0)}, 2)
		review(w.Reviewer("B"), domain.NewItems{Traces: TraceIDs(1, 3)}, 2)
		home := homeOf(w)
		Equal(t, "errors and picks", []any{len(home.Quality), home.NoSample}, []any{0, onlyCorrect})

		review(w.Reviewer("C"), domain.NewItems{Filter: &domain.Filter{Since: "7d"}, Sample: new(1.0)}, 6)
		w.Score(w.Lead, 3, "correct", false)
		home = homeOf(w)
		now := home.Quality[0].Now
		Equal(t, "a draw from all", []any{now.Items, sixPlaces(now.Value), len(home.NoSample)}, []any{6, "0.666667", 0})
		Equal(t, "disputes", *home.Disputes[0].Open, 1)
	})
}

// addJudgedTraces copies the first trace, and its scores, to the keys that follow it. They happened over two weeks.
func addJudgedTraces(w *World, copies int) {
	const numbers = `WITH RECURSIVE numbers (n) AS (SELECT CAST(1 AS BIGINT) UNION ALL SELECT n + 1 FROM numbers WHERE n < %d) `
	with := fmt.Sprintf(numbers, copies)
	Check(w.T, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
		id := `CAST(printf('%016d', n) AS BLOB)`
		if tx.Postgres() {
			id = `convert_to(lpad(CAST(n AS TEXT), 16, '0'), 'UTF8')`
		}
		tx.Script(with + fmt.Sprintf(`INSERT INTO traces (trace, project, trace_id, sample, start_ns, end_ns, span_count,
				error_count, input_tokens, output_tokens, name, session_id, user_id, environment, input_preview,
				output_preview, rollup, reader, input_hash)
			SELECT trace + n, project, %s, sample, start_ns - n %% 13 * %d, end_ns, 1, 0, 0, 0, name, '', '', '',
				input_preview, output_preview, rollup, reader, n FROM numbers, traces;`, id, day.Nanoseconds()))
		tx.Script(with + `INSERT INTO scores (project, trace, name, part, author, id, trace_id, data_type, number, category,
				created_at, updated_at, comment)
			SELECT project, trace + n, name, part, author, id || n, trace_id, data_type,
				CASE WHEN n * 7919 % 1000 < 700 THEN 1 ELSE 0 END, category, created_at, updated_at, comment
			FROM numbers, scores;`)
		tx.Script(with + `INSERT INTO holds SELECT project, trace + n, reason, session_id, start_ns FROM numbers, holds;`)
		return nil
	}))
}

func TestHomeSamplesManyScoresAndItsCountsStillOpen(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(happened(1, "A question", time.Hour))
		judge := w.Judge("Judge")
		w.Score(judge, 1, "correct", true)
		addJudgedTraces(w, 9000)
		home := homeOf(w)
		line := home.Quality[0]
		Equal(t, "it reads a part", line.Lots < domain.Lots && line.Now.Items+line.Previous.Items <= 6000, true)
		Equal(t, "the truth is in the interval", *line.Now.Low < 0.7 && 0.7 < *line.Now.High, true)
		counted := domain.Counted{By: judge.ID, Lots: line.Lots, From: home.Since.Format(time.RFC3339)}
		page := Must(w.Lead.CountedItems(ctx, domain.CountedQuery{AuditQuery: named("correct"), Counted: counted}))(t)
		Equal(t, "the items behind it", page.Total, line.Now.Items)
	})
}

func TestHomeCountsASampleOfWhatAJudgeScoredAndDisputesOverPairs(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		w.SendSpans(happened(1, "One", day), happened(2, "Two", day))
		a := w.Reviewer("A")
		b := w.Reviewer("B")
		judge := w.Judge("Judge")
		w.Score(judge, 1, "correct", true)
		queue := w.Queue(domain.QueueChange{})
		judged := &domain.Filter{Score: []string{"correct:boolean"}, ScoreBy: judge.ID}
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: judged, Sample: new(1.0)}))(t)
		w.Submit(a, queue, w.Claim(a, queue), false)
		w.Prefer(a, 1, 2, "a")
		w.Prefer(b, 1, 2, "b")

		home := homeOf(w)
		Equal(t, "people's line", []any{home.Quality[0].DrawnFrom, home.Quality[0].Now.Items}, []any{judged, 1})
		Equal(t, "the dispute", []any{home.Disputes[0].DataType, *home.Disputes[0].Open}, []any{domain.PreferenceType, 1})
	})
}

func TestOneClickOnHomeDrawsASampleThatHomeThenCounts(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	w.Chats(1, 300)
	w.Score(w.Lead, 1, "correct", true)
	Equal(t, "names with no sample", homeOf(w).NoSample, onlyCorrect)
	cookie := w.SignIn(t, w.Lead.Secret)
	for range 2 {
		form := []byte("name=correct&days=7")
		Must(w.Try("POST", inProject+"/home/sample", "", form, "Cookie", cookie, "Content-Type", FormType))(t)
	}
	queues := Must(w.Lead.Queues(ctx))(t).Queues
	Equal(t, "one queue of about 100",
		len(queues) == 1 && queues[0].Counts.Items > 50 && queues[0].Counts.Items < 150, true)
	reviewer := w.Reviewer("A")
	w.Submit(reviewer, queues[0].ID, w.Claim(reviewer, queues[0].ID), true)
	Equal(t, "items on Home", homeOf(w).Quality[0].Now.Items, 1)
}

// peoplesItems is how many items people's line on Home has, now and in the period before.
func peoplesItems(w *World) []int {
	for _, line := range homeOf(w).Quality {
		if line.Judge == nil {
			return []int{line.Now.Items, line.Previous.Items}
		}
	}
	return nil
}

func sendHappened(w *World, first, last uint64, ago time.Duration) {
	var spans []Span
	for trace := first; trace <= last; trace++ {
		spans = append(spans, happened(trace, fmt.Sprint("Question ", trace), ago))
	}
	w.SendSpans(spans...)
	w.Pass(time.Second)
}

func reviewSome(w *World, queue string, count int) {
	for range count {
		w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), true)
	}
}

func TestHomeLeavesOutARulesSampleUntilMostOfThePeriodsIsReviewed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendHappened(w, 1, 20, 10*day)
		sendHappened(w, 21, 25, day)
		rule := domain.Clearable[domain.QueueRule]{Given: true, Value: &domain.QueueRule{Sample: new(1.0)}}
		queue := w.Queue(domain.QueueChange{Rule: rule})
		w.Pass(2 * queues.QuietAfter)
		w.Pass(time.Second)

		reviewSome(w, queue, 5)
		Equal(t, "with its oldest few", []any{peoplesItems(w), homeOf(w).NoSample}, []any{[]int(nil), onlyCorrect})
		reviewSome(w, queue, 16)
		Equal(t, "with most in all, but few of this week's", peoplesItems(w), []int{0, 20})
		reviewSome(w, queue, 3)
		Equal(t, "with most of this week's", peoplesItems(w), []int{4, 20})
	})
}

func TestHomeLeavesOutASecondDrawUntilMostOfBothIsReviewed(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		queue := w.Queue(domain.QueueChange{})
		for _, first := range []uint64{1, 11} {
			sendHappened(w, first, first+9, day)
			Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
		}
		reviewSome(w, queue, 4)
		Equal(t, "within the first", peoplesItems(w), []int{4, 0})
		reviewSome(w, queue, 8)
		Equal(t, "a little into the second", peoplesItems(w), []int{10, 0})
		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret), followed: map[string]int{}}
		v.followCounts(inProject + "/home")
		reviewSome(w, queue, 4)
		Equal(t, "with most of both", peoplesItems(w), []int{16, 0})
	})
}

func TestHomeLeavesOutWhatAQueueHadBeforeItsDraw(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		failed := happened(1, "Question", day)
		failed.Error = "timeout"
		w.SendSpans(failed)
		sendHappened(w, 2, 10, day)
		everything := domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}

		afterErrors := w.Queue(domain.QueueChange{})
		Must(w.Lead.AddItems(ctx, afterErrors, domain.NewItems{Filter: &domain.Filter{Errors: true}}))(t)
		w.Pass(time.Second)
		Must(w.Lead.AddItems(ctx, afterErrors, everything))(t)
		reviewSome(w, afterErrors, 4)
		Equal(t, "a draw that lacks the errors", peoplesItems(w), []int(nil))

		afterPicks := w.Queue(domain.QueueChange{}, TraceIDs(1, 2)...)
		Must(w.Lead.AddItems(ctx, afterPicks, everything))(t)
		reviewSome(w, afterPicks, 3)
		Equal(t, "without the picked ones, which are served first", peoplesItems(w), []int{1, 0})
	})
}

func TestHomeGivesWinRatesButNotOfPairsThatWerePicked(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judge := w.Judge("Judge")
		for i, value := range []string{"b", "b", "b", "a", "tie"} {
			a, b := uint64(2*i+1), uint64(2*i+2)
			for trace, version := range map[uint64]string{a: "v1", b: "v2"} {
				span := happened(trace, fmt.Sprint("Question ", i), day)
				span.Resource = Attributes{"service.version": version}
				w.SendSpans(span)
			}
			w.Prefer(judge, a, b, value)
		}
		review := func(items domain.NewItems, count int) {
			queue := w.Queue(domain.QueueChange{Kind: new(domain.PairQueue), Criteria: &[]string{"better"}})
			Must(w.Lead.AddItems(ctx, queue, items))(t)
			for range count {
				answer := domain.Review{Scores: []domain.Answer{{Name: "better", Value: domain.Category("a")}}}
				Must(w.Lead.Submit(ctx, queue, w.Claim(w.Lead, queue).ID, answer))(t)
			}
		}
		review(domain.NewItems{Pairs: []domain.TracePair{PairOf(1, 2)}}, 1)
		lines := homeOf(w).Quality
		Equal(t, "only the judge's", []any{len(lines), lines[0].Measure, lines[0].Now.Items, *lines[0].Now.Value},
			[]any{1, domain.ByWins, 4, 0.75})

		sides := Must(domain.Filter{}.SplitBy("version", "v1", "v2"))(t)
		review(domain.NewItems{Compare: &sides, Sample: new(1.0)}, 3)
		Equal(t, "people's", peoplesItems(w), []int{3, 0})
		v := visitor{World: w, cookie: w.SignIn(t, w.Lead.Secret), followed: map[string]int{}}
		v.followCounts(inProject + "/home")
		Equal(t, "counts that were followed", v.followed["/audit/items"], 2)
	})
}

func TestSigningInLeadsToHomeOnceThereAreTraces(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	cookie := w.SignIn(t, w.Lead.Secret)
	landing := func() (page string) {
		for next := w.PostSignIn(t, w.Lead.Secret, "").Header.Get("Location"); next != ""; {
			page = next
			next = Must(w.Try("GET", page, "", nil, "Cookie", cookie))(t).Header.Get("Location")
		}
		return strings.TrimPrefix(page, inProject)
	}
	Equal(t, "at first", landing(), "/traces")
	w.Chats(1, 1)
	Equal(t, "then", landing(), "/home")
}

func TestHomeSaysWhenPeoplesAgreementHasChanged(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	sendHappened(w, 1, 30, 10*day)
	sendHappened(w, 31, 60, day)
	other := w.Reviewer("A")
	for trace := uint64(1); trace <= 60; trace++ {
		disagrees := trace == 1 || (trace > 30 && trace%4 < 2)
		w.Score(w.Lead, trace, "correct", trace%2 == 0)
		w.Score(other, trace, "correct", (trace%2 == 0) != disagrees)
		w.Score(w.Lead, trace, "rare", trace%15 == 0)
		w.Score(other, trace, "rare", trace%30 == 0)
	}
	trust := homeOf(w).Trust
	Equal(t, "alpha", []any{trust[0].Change, trust[0].Now.TooFew}, []any{domain.ChangeWorse, false})
	Equal(t, "with rare failures", []any{trust[1].Change, trust[1].Now.TooFew}, []any{domain.ChangeUnknown, true})
}

func TestADrawCountsOnlyForTheScoresThatItsQueueAsks(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendHappened(w, 1, 5, day)
		judge := w.Judge("Judge")
		picker := w.Reviewer("A")
		for trace := uint64(1); trace <= 5; trace++ {
			w.Score(judge, trace, "polite", true)
		}
		for trace := uint64(1); trace <= 4; trace++ {
			w.Score(picker, trace, "polite", false)
		}
		w.Pass(time.Second)
		queue := w.Queue(domain.QueueChange{Criteria: &[]string{"correct"}})
		Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
		reviewSome(w, queue, 5)

		home := homeOf(w)
		byPeople := map[string]int{}
		for _, line := range home.Quality {
			if line.Judge == nil {
				byPeople[line.Name] = line.Now.Items
			}
		}
		Equal(t, "people's lines", byPeople, map[string]int{"correct": 5})
		Equal(t, "the name with no sample", []any{len(home.NoSample), home.NoSample[0].Name}, []any{1, "polite"})

		drawn := domain.CountedQuery{AuditQuery: named("polite"), Counted: domain.Counted{
			Drawn: true, From: home.Since.Format(time.RFC3339), To: home.Until.Format(time.RFC3339),
		}}
		Equal(t, "its drawn items", Must(w.Lead.CountedItems(ctx, drawn))(t).Total, 0)
		got := DataOf[domain.Estimate](t, w.Call(w.Lead, "GET /api/audit/estimate?name=polite&queue="+queue, ""))
		Equal(t, "its corrected rate", AsJSON([]any{got.Estimate, got.Labelled}), "[null,0]")

		Must(w.Lead.UpdateQueue(ctx, queue, domain.QueueChange{Criteria: &[]string{"correct", "polite"}}))(t)
		Equal(t, "asked only after the reviews", homeOf(w).NoSample, home.NoSample)
	})
}

func TestAMeanOfAFewItemsStaysOnItsScaleAndSaysThatTheyAreFew(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	oneToFive := domain.CriterionRule{DataType: domain.Numeric, Min: new(1.0), Max: new(5.0)}
	Must(w.Lead.SetCriterion(ctx, "stars", oneToFive))(t)
	sendHappened(w, 1, 3, day)
	judge := w.Judge("Judge")
	for trace, value := range map[uint64]float64{1: 1, 2: 2, 3: 4} {
		w.Score(judge, trace, "stars", value)
		w.Score(judge, trace, "unbounded", value)
	}
	quality := homeOf(w).Quality
	stars, unbounded := quality[0].Now, quality[1].Now
	checkFigures(t, "on a scale", []*float64{stars.Value, stars.Low, stars.High}, 2.333333, 1, 5)
	checkFigures(t, "with no criterion", []*float64{unbounded.Low, unbounded.High}, -1.461250, 6.127916)
	Equal(t, "too few", stars.TooFew, true)

	query := "GET /api/audit/estimate?name=stars"
	queue := w.Queue(domain.QueueChange{Criteria: &[]string{"stars"}})
	w.Pass(time.Second)
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
	for trace, value := range map[uint64]float64{1: 1, 2: 2, 3: 4} {
		w.Score(w.Lead, trace, "stars", value)
	}
	got := DataOf[domain.Estimate](t, w.Call(w.Lead, query, ""))
	checkFigures(
		t,
		"the corrected rate",
		[]*float64{got.Low, got.High, got.PeopleOnly.Low, got.PeopleOnly.High},
		1,
		5,
		1,
		5,
	)
}

func TestHomeReadsASmallScoreWholeBesideALargeOne(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		other := w.Reviewer("A")
		w.SendSpans(happened(1, "A question", time.Hour))
		w.Score(w.Lead, 1, "large", true)
		w.Score(other, 1, "large", false)
		addJudgedTraces(w, 3000)
		Check(t, w.Store.DB.Write(ctx, db.Bulk, func(tx *db.Tx) error {
			tx.Script(`UPDATE scores SET number = 1 - number WHERE author = '` + other.ID + `' AND trace % 5 = 0;
				DELETE FROM disputed_traces;
				INSERT INTO disputed_traces (project, trace)
				SELECT project, trace FROM scores GROUP BY project, trace HAVING min(number) <> max(number);`)
			return nil
		}))
		w.Pass(time.Minute)
		sendHappened(w, 2, 15, day)
		for trace := uint64(2); trace <= 15; trace++ {
			w.Score(w.Lead, trace, "small", trace%2 == 0)
			w.Score(other, trace, "small", trace%2 == 0 || trace == 3)
		}

		home := homeOf(w)
		large, small := home.Trust[0], home.Trust[1]
		whole := Must(w.Lead.Agreement(ctx, named("small")))(t)
		Equal(t, "the small score", []any{small.Lots, small.Now.Items, sixPlaces(small.Now.Value)},
			[]any{domain.Lots, 14, sixPlaces(whole.Alpha)})
		Equal(t, "the large one's lots, with 12 scores in each", large.Lots, 64)
		open := map[string]*int{}
		for _, disputes := range home.Disputes {
			open[disputes.Name] = disputes.Open
		}
		Equal(t, "disputes", AsJSON(open), `{"large":null,"small":1}`)
		behind := domain.CountedQuery{AuditQuery: named("large"), Counted: domain.Counted{
			By: domain.People, Against: domain.AgainstPeers, Lots: large.Lots, From: home.Since.Format(time.RFC3339),
		}}
		Equal(t, "the items behind the large one", Must(w.Lead.CountedItems(ctx, behind))(t).Total, large.Now.Items)
	})
}

func TestHomeComparesAJudgeWithARulingThatStandsAlone(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		sendHappened(w, 1, 1, day)
		w.Score(w.Judge("Judge"), 1, "correct", true)
		Must(w.Lead.SetRuling(ctx, TraceID(1), domain.Judgement{Name: "correct", Value: domain.Bool(true)}))(t)
		Equal(t, "the judge's items", homeOf(w).Trust[0].Now.Items, 1)

		page := Must(w.Try("GET", inProject+"/home", "", nil, "Cookie", w.SignIn(t, w.Lead.Secret)))(t)
		Contains(t, string(page.Body), "can’t tell", "all have the same value")
		Equal(t, "says undefined", strings.Contains(string(page.Body), "undefined"), false)
	})
}

func TestHomeLeadsToTheSampleThatTheAuditDrew(t *testing.T) {
	InWorlds(t, func(t *testing.T, w *World) {
		judge := w.Judge("Judge")
		sendHappened(w, 1, 5, day)
		for trace := uint64(1); trace <= 5; trace++ {
			w.Score(judge, trace, "correct", true)
		}
		w.Score(w.Lead, 1, "correct", false)
		w.Pass(time.Second)
		cookie := w.SignIn(t, w.Lead.Secret)
		post := func(path string) string {
			return Must(w.Try("POST", inProject+path, "", nil, "Cookie", cookie))(t).Header.Get("Location")
		}
		drawn := post("/audit/estimate/draw?name=correct")
		queue := Must(w.Lead.Queues(ctx))(t).Queues[0].ID
		Equal(t, "where the audit leads", drawn, "/queues/"+queue)

		page := Must(w.Try("GET", inProject+"/home", "", nil, "Cookie", cookie))(t)
		Contains(t, string(page.Body), `href="`+drawn+`">Review the random sample for correct`)
		Equal(t, "where a stale button leads", post("/home/sample?name=correct"), drawn)
		reviewer := w.Reviewer("A")
		w.Submit(reviewer, queue, w.Claim(reviewer, queue), false)
		Equal(t, "and once there is a rate", post("/home/sample?name=correct"), "/home?days=7")
		Equal(t, "queues", len(Must(w.Lead.Queues(ctx))(t).Queues), 1)
	})
}

func TestPeoplesMeanSaysHowManyItemsAreDisputed(t *testing.T) {
	t.Parallel()
	w := NewWorld(t, SQLite)
	sendHappened(w, 1, 60, day)
	queue := w.Queue(domain.QueueChange{ReviewsPerItem: new(2)})
	Must(w.Lead.AddItems(ctx, queue, domain.NewItems{Filter: &domain.Filter{}, Sample: new(1.0)}))(t)
	strict := w.Reviewer("Reviewer A")
	for i := range 60 {
		w.Submit(w.Lead, queue, w.Claim(w.Lead, queue), i < 40)
		w.Submit(strict, queue, w.Claim(strict, queue), i < 20)
	}
	now := homeOf(w).Quality[0].Now
	Equal(t, "items, and those disputed", []int{now.Items, now.Disputed}, []int{40, 20})
	Equal(t, "too little to go on", now.TooFew, true)
}

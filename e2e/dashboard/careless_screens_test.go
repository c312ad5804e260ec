package dashboard_test

import (
	"net/url"

	"divergent/internal/domain"
	"divergent/internal/testkit"
)

func tracePageScreen(m team) workplace {
	m.addCriteria()
	m.sendQuestions(2)
	m.score(m.LeadKey, 2, "helpfulness", domain.Number(2), "")
	return workplace{
		pages: []string{tracePath(2), tracePath(2) + "?span=" + testkit.SpanID(1)},
		edits: []move{chooseAValue, chooseAValue, typeAComment, typeAComment, editTheExpectedAnswer},
		endings: []move{
			stay, reloadThePage, selectASpan, deleteAndPerhapsUndo, deleteAndPerhapsUndo, addAScoreByName,
			followAndComeBack(`[aria-label="Next trace"]`),
		},
		check: checkOneSpanIsSelected,
	}
}

// checkOneSpanIsSelected compares the address, the tree and what the controls score.
func checkOneSpanIsSelected(w *walk) {
	spanIn := func(address string) string { return testkit.Must(url.Parse(address))(w.t).Query().Get("span") }
	span := spanIn(w.URL())
	row := testkit.Must(w.Locator(".tree-row[aria-selected=true]").GetAttribute("href"))(w.t)
	testkit.Equal(w.t, "the span in the tree", spanIn(row), span)
	for _, c := range w.controls() {
		testkit.Equal(w.t, "the span that a control is about", c.span, span)
	}
}

func disputesScreen(m team) workplace {
	const disputes = 4
	m.addCriteria()
	m.sendQuestions(disputes)
	for i, reviewer := range []domain.Key{m.reviewer("Reviewer A"), m.reviewer("Reviewer B")} {
		for trace := range uint64(disputes) {
			m.score(reviewer.Secret, trace+1, "helpfulness", domain.Number(float64(1+4*i)), "")
		}
	}
	return ruleOnDisputes()
}

func ruleOnDisputes() workplace {
	return workplace{
		pages: []string{"/audit/disputes", "/audit/disputes?ruled=true"},
		edits: []move{chooseAValue, typeAComment},
		endings: []move{
			stay, reloadThePage, deleteAndPerhapsUndo, deleteAndPerhapsUndo,
			followAndComeBack(".dispute:last-of-type [data-row-link]"),
		},
		check: func(w *walk) {
			if len(w.controls()) == 0 {
				w.click(`[aria-label="Disputes by state"] a:not([aria-current])`)
				w.sees(".dispute", "Ruling")
			}
		},
	}
}

// queueWork is the model of a reviewer's way through a queue.
type queueWork struct {
	queue   domain.Queue
	handled map[string]domain.WorkState // by item
}

func reviewScreen(m team) workplace {
	m.sendQuestions(uint64(*carelessSteps)*2 + 2)
	return workThrough(m.addQueue(domain.QueueChange{}))
}

func workThrough(queue domain.Queue) workplace {
	work := queueWork{queue: queue, handled: map[string]domain.WorkState{}}
	reloadAndSubmit := func(w *walk) {
		reloadThePage(w)
		if w.count(button("Use the draft")) > 0 {
			w.carelessClick(button("Use the draft"))
		}
		work.submit(w)
	}
	return workplace{
		pages:   []string{"/queues/" + work.queue.ID + "/review"},
		edits:   []move{chooseAValue, typeAComment},
		endings: []move{work.submit, reloadAndSubmit, work.submitAndSkipTheNext, work.submitAndAmend, work.skipAndUndo},
		check:   work.check,
	}
}

func (w *walk) item() string {
	return testkit.Must(w.Locator("[data-item]").GetAttribute("data-item"))(w.t)
}

// leaveItem clicks a button that moves on. If the network is down, it must say so, and work when clicked again.
func (w *walk) leaveItem(button string) {
	item := w.item()
	w.carelessClick(button)
	if w.network.offline {
		w.sees("#rubric", "Not saved")
		w.goOnline()
		w.carelessClick(button)
	}
	w.counts(`[data-item="`+item+`"]`, 0)
	w.waitForSaves()
}

func (q queueWork) submit(w *walk) {
	for _, c := range w.controls() {
		if isQuestion(c) && c.shows.value == "" {
			w.choose(c)
		}
	}
	w.say("submits")
	q.handled[w.item()] = domain.Submitted
	w.leaveItem("#rubric .primary")
}

func (q queueWork) submitAndSkipTheNext(w *walk) {
	q.submit(w)
	w.say("skips")
	q.handled[w.item()] = domain.Skipped
	w.leaveItem(`#rubric [data-key=s]`)
}

func (q queueWork) skipAndUndo(w *walk) {
	q.submit(w)
	item := w.item()
	w.say("skips, and undoes it")
	w.leaveItem(`#rubric [data-key=s]`)
	w.leaveItem("button[data-key=u]")
	testkit.Equal(w.t, "the item after undoing a skip", w.item(), item)
}

// submitAndAmend leaves the last item open, where the other browser may overtake it.
func (q queueWork) submitAndAmend(w *walk) {
	q.submit(w)
	w.say("goes back to amend")
	w.press("u")
	w.at(`\?item=`)
}

func (q queueWork) check(w *walk) {
	page := testkit.Must(w.m.lead.Items(w.t.Context(), q.queue.ID, domain.ItemQuery{Limit: 200}))(w.t)
	for _, item := range page.Items {
		var state domain.WorkState
		if len(item.Work) > 0 && item.Work[0].State != domain.Leased {
			state = item.Work[0].State
		}
		testkit.Equal(w.t, "what became of "+domain.OrZero(item.Preview), state, q.handled[item.ID])
	}
}

package audit

import (
	"cmp"
	"maps"
	"slices"

	"divergent/internal/audit/figures"
	"divergent/internal/db"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// homeWaitingItems is how many of a queue's unreviewed items are read, to tell how far its draws have come.
const homeWaitingItems = 300

// drawnItems are the reviewed items of random samples, by the traffic that they stand for.
type drawnItems map[traffic][]drawnItem

// periodDraw is what one draw, or one rule, took in a period.
type periodDraw struct {
	domain.Choice
	progress
	reached  int64       // the last position that was reviewed, of those that it put in the queue
	from     *traffic    // nil unless it drew from traffic
	reviewed []drawnItem // of the items that it put in the queue
	adopted  []drawnItem // and of those that people had picked before
}

// queueDraws sorts the items of one queue by their draw.
type queueDraws struct {
	queue    string
	byRecord map[string]*periodDraw
	byWay    map[string]*periodDraw
}

func newQueueDraws(queue string) *queueDraws {
	return &queueDraws{queue, map[string]*periodDraw{}, map[string]*periodDraw{}}
}

// add takes the random samples that some queues have of a period, as far as the first so many lots go.
func (d drawnItems) add(tx *store.Tx, queues []string, period figures.Period, lots int) {
	authors := tx.AuthorsByID()
	byQueue := map[string]*queueDraws{}
	fromKey := firstKeyIn(period)
	eachDrawn(tx, reviewedDraws(queues).first(tx, lots, fromKey), period, func(item drawnItem) {
		if byQueue[item.queue] == nil {
			byQueue[item.queue] = newQueueDraws(item.queue)
		}
		byQueue[item.queue].drawOf(tx, item, authors).addReviewed(item)
	})
	for queue, draws := range byQueue {
		waiting := waitingDraws(queue).atMost(tx, homeWaitingItems, fromKey)
		eachDrawn(tx, waiting, period, func(item drawnItem) {
			draws.drawOf(tx, item, authors).addWaiting(item, float64(lots)/float64(waiting.lots))
		})
		for from, ofTraffic := range draws.byTraffic() {
			d[from] = append(d[from], withAnswers(tx, queue, randomPart(ofTraffic))...)
		}
	}
}

// drawnItem is a row of queue_items.
type drawnItem struct {
	figures.Target
	queue, record string
	position      int64
	wasPicked     bool     // by hand, before it was drawn
	answered      []string // the names that its reviews gave a value; see withAnswers
}

func eachDrawn(tx *store.Tx, items sample, period figures.Period, visit func(drawnItem)) {
	const happened = `(SELECT ` + happenedAt + ` FROM traces t WHERE t.project = s.project AND t.trace = s.trace)`
	query := `SELECT s.trace, s.part, s.queue, s.position, s.drawn, s.chosen <> s.drawn` + items.from +
		` AND ` + happened + ` BETWEEN ? AND ?`
	tx.Each(query, append(items.args, period.Since.UnixMicro(), period.LastMicrosecond()), func(row db.Row) error {
		var item drawnItem
		err := row.Scan(&item.Trace, &item.Part, &item.queue, &item.position, &item.record, &item.wasPicked)
		if err == nil {
			visit(item)
		}
		return err
	})
}

// drawOf finds an item's draw. A rule leaves a new record each time that it runs, and is one draw.
func (q *queueDraws) drawOf(tx *store.Tx, item drawnItem, authors map[string]*domain.Author) *periodDraw {
	if known := q.byRecord[item.record]; known != nil {
		return known
	}
	var choice domain.Choice
	tx.Fail(store.FromJSON(item.record, &choice))
	way := item.record
	if choice.How == domain.ChosenRule {
		way = tx.ToJSON([]any{choice.Filter, choice.Sample, choice.Seed})
	}
	draw := q.byWay[way]
	if draw == nil {
		draw = &periodDraw{Choice: choice, from: trafficOfDraw(choice, q.queue, authors)}
		draw.isShuffled = isShuffled(choice)
		q.byWay[way] = draw
	}
	if choice.At.Before(draw.At) {
		draw.At = choice.At
	}
	q.byRecord[item.record] = draw
	return draw
}

func (d *periodDraw) addReviewed(item drawnItem) {
	d.drawn++
	d.labelled++
	if item.wasPicked {
		d.adopted = append(d.adopted, item)
	} else {
		d.reviewed = append(d.reviewed, item)
		d.reached = max(d.reached, item.position)
	}
}

// addWaiting comes after every addReviewed. The item stands for some number of them, if only a part was read.
func (d *periodDraw) addWaiting(item drawnItem, standsFor float64) {
	d.drawn += standsFor
	if item.position < d.reached {
		d.passedOver += standsFor
	}
}

// byTraffic lists the draws from each kind of traffic, the earliest first. It leaves out
// a draw that may lack some of its items, because one of another kind had taken them already.
func (q *queueDraws) byTraffic() map[traffic][]*periodDraw {
	all := slices.SortedFunc(maps.Values(q.byWay), func(a, b *periodDraw) int {
		return cmp.Or(a.At.Compare(b.At), cmp.Compare(b.labelled, a.labelled))
	})
	sorted := map[traffic][]*periodDraw{}
	for i, draw := range all {
		if draw.from != nil && !slices.ContainsFunc(all[:i], draw.mayOverlap) {
			sorted[*draw.from] = append(sorted[*draw.from], draw)
		}
	}
	return sorted
}

func (d *periodDraw) mayOverlap(other *periodDraw) bool {
	return other.from == nil || (*other.from != *d.from && !other.from.isApartFrom(*d.from))
}

// randomPart is the reviewed items of as many of a queue's first draws as make a random sample together.
func randomPart(draws []*periodDraw) (items []drawnItem) {
	for ; len(draws) > 0; draws = draws[:len(draws)-1] {
		together := draws[0].progress
		for _, draw := range draws[1:] {
			together = together.followedBy(draw.progress)
		}
		if !together.isRandom() {
			continue
		}
		for _, draw := range draws {
			items = append(items, draw.reviewed...)
			if together.isMostlyDone() {
				items = append(items, draw.adopted...)
			}
		}
		break
	}
	return items
}

// isAmong returns a test of whether a target is one of some.
func isAmong(targets []figures.Target) func(figures.Target) bool {
	known := make(map[figures.Target]bool, len(targets))
	for _, target := range targets {
		known[target.Key()] = true
	}
	return func(target figures.Target) bool { return known[target.Key()] }
}

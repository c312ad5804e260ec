package audit

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"

	"divergent/internal/audit/figures"
	"divergent/internal/domain"
	"divergent/internal/store"
)

// How much Home reads, however many scores there are.
const (
	homeJudgeScores      = 6000 // shared among the judges' lines
	homeJudgeLines       = 12
	homeJudgeNames       = 40   // looked at, for each judge
	homeDrawnItems       = 1000 // for one name
	homeDrawnLabels      = 6000 // shared among the names that queues ask
	homePeoplesScores    = 1500 // of one name, for alpha and kappa
	homeAllPeoplesScores = 6000 // shared among those names
	homeDisputedTraces   = 200
	homePreferences      = 2000
)

// clockLead is how long before its own start a trace may have been received, its sender's clock being ahead.
const clockLead = 24 * time.Hour

// firstKeyIn is a key below which no trace happened in a period.
func firstKeyIn(period figures.Period) int64 { return period.Since.Add(-clockLead).UnixMicro() }

// homeMaker makes Home for two periods.
type homeMaker struct {
	*homeReader
	previous, now figures.Period
	fromKey       int64 // no trace with a lower key happened in them
	home          domain.Home
}

// Home says whether quality is moving, whether people and judges can be trusted, and what is in dispute.
func (s Service) Home(ctx context.Context, caller domain.Caller, query domain.HomeQuery) (domain.Home, error) {
	return store.Read(ctx, s.Store, caller, func(tx *store.Tx) (domain.Home, error) {
		until := store.TimeOf(tx.Now).Truncate(time.Minute).Add(time.Minute)
		since := until.AddDate(0, 0, -query.Days)
		before := since.AddDate(0, 0, -query.Days)
		maker := homeMaker{
			homeReader: newHomeReader(tx),
			previous:   figures.Period{Since: before, Until: since},
			now:        figures.Period{Since: since, Until: until},
			fromKey:    firstKeyIn(figures.Period{Since: before}),
			home:       domain.Home{Before: before, Since: since, Until: until},
		}
		maker.addPeoplesMeans()
		maker.addJudgesMeans()
		slices.SortStableFunc(maker.home.Quality, func(a, b domain.Movement) int { return cmp.Compare(a.Name, b.Name) })
		maker.addDisputes()
		err := maker.addTrust(ctx)
		return maker.home, err
	})
}

func (m *homeMaker) addMean(study *figures.Study, judge *domain.Author, drawnFrom *domain.Filter, lots int) {
	if study == nil {
		return
	}
	movement := study.MeanMovement(judge, m.previous, m.now)
	movement.DrawnFrom, movement.Lots = drawnFrom, lots
	if movement.Now.Items+movement.Previous.Items > 0 {
		m.home.Quality = append(m.home.Quality, movement)
	}
}

func (m *homeMaker) addPeoplesMeans() {
	hasNoReviews := func(asked askedTogether) bool { return !reviewedDraws(asked.queues).hasAny(m.Tx, m.fromKey) }
	groups := slices.DeleteFunc(groupByQueues(queuesAsking(m.Tx)), hasNoReviews)
	for _, asked := range groups {
		m.addMeansOfDraws(asked, min(homeDrawnItems, homeDrawnLabels/len(groups)/len(asked.names)))
	}
}

func (m *homeMaker) addMeansOfDraws(asked askedTogether, mostItems int) {
	lots := reviewedDraws(asked.queues).atMost(m.Tx, mostItems, m.fromKey).lots
	drawn := drawnItems{}
	drawn.add(m.Tx, asked.queues, m.previous, lots)
	drawn.add(m.Tx, asked.queues, m.now, lots)
	for _, from := range slices.SortedFunc(maps.Keys(drawn), compareTraffic) {
		for _, name := range asked.names {
			labels := m.labelsOf(name, reviewedFor(name, drawn[from]), from.queueOfPairs != "")
			m.addMean(m.study(labels, name), nil, new(from.filter()), lots)
		}
	}
}

// judgeLine is one judge's scores, or preferences, of one name.
type judgeLine struct {
	judge   *domain.Author
	name    string
	ofPairs bool
}

func (l judgeLine) rows() lottedRows { return saidBy(store.ScoreTable(l.ofPairs), l.judge.ID, l.name) }

func (m *homeMaker) addJudgesMeans() {
	lines := m.judgeLines()
	shown := lines[:min(len(lines), homeJudgeLines)]
	m.home.LeftOut = len(lines) - len(shown)
	for _, line := range shown {
		scores := line.rows().atMost(m.Tx, homeJudgeScores/len(shown), m.fromKey)
		given := said{}
		m.read(given, scores.from+` AND NOT s.on_gold`, scores.args, (*figures.Data).Add)
		m.addMean(m.study(given, line.name), line.judge, nil, scores.lots)
	}
}

// linesBy lists what a machine has scored lately, or preferred.
func (m *homeMaker) linesBy(judge *domain.Author, ofPairs bool) (lines []judgeLine) {
	for _, name := range m.namesBy(store.ScoreTable(ofPairs), judge.ID, homeJudgeNames) {
		line := judgeLine{judge, name, ofPairs}
		if line.rows().hasAny(m.Tx, m.fromKey) {
			lines = append(lines, line)
		}
	}
	return lines
}

// judgeLines lists all machines' lines, with the names that have a criterion first.
func (m *homeMaker) judgeLines() (lines []judgeLine) {
	scoredLately := `SELECT 1 FROM scores ` + m.UsingIndex("scores_by_author") + `
		WHERE project = ? AND author = ? AND trace >= ?`
	for _, author := range m.authors {
		if author.Kind != domain.Machine {
			continue
		}
		if m.Exists(scoredLately, m.Project, author.ID, m.fromKey) {
			lines = append(lines, m.linesBy(author, false)...)
		}
		lines = append(lines, m.linesBy(author, true)...)
	}
	rank := func(line judgeLine) int {
		if m.criteria[line.name] != nil {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(lines, func(a, b judgeLine) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.name, b.name), cmp.Compare(a.judge.Name, b.judge.Name),
			cmp.Compare(a.judge.ID, b.judge.ID))
	})
	return lines
}

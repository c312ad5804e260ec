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
	homeJudgeScores    = 6000 // shared among the judges' lines
	homeJudgeLines     = 12
	homeJudgeNames     = 40 // looked at, for each judge
	homeDrawnItems     = 1000
	homeJudgedTraces   = 400
	homeDisputedTraces = 200
	homePreferences    = 2000
)

// clockLead is how long before its own start a trace may have been received, its sender's clock being ahead.
const clockLead = 24 * time.Hour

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
			fromKey:    before.Add(-clockLead).UnixMicro(),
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
	items := reviewedDraws.atMost(m.Tx, homeDrawnItems, m.fromKey)
	draws := loadDraws(m.Tx, items)
	inOrder := func(a, b traffic) int {
		return cmp.Or(cmp.Compare(a.environment, b.environment), cmp.Compare(a.service, b.service),
			cmp.Compare(a.name, b.name), cmp.Compare(a.judge, b.judge), cmp.Compare(a.score, b.score))
	}
	const byPeople = `s.part = '' AND (SELECT kind FROM authors WHERE id = s.author) = 'person'`
	for _, from := range slices.SortedFunc(maps.Keys(draws), inOrder) {
		labels := m.saidOn(slices.Sorted(maps.Keys(draws[from])), byPeople)
		for _, name := range labels.names() {
			m.addMean(m.study(labels, name), nil, new(from.filter()), items.lots)
		}
	}
}

// judgeLine is one judge's scores of one name.
type judgeLine struct {
	judge *domain.Author
	name  string
}

func (m *homeMaker) addJudgesMeans() {
	lines := m.judgeLines()
	shown := lines[:min(len(lines), homeJudgeLines)]
	m.home.LeftOut = len(lines) - len(shown)
	for _, line := range shown {
		scores := scoresBy(line.judge.ID, line.name).atMost(m.Tx, homeJudgeScores/len(shown), m.fromKey)
		given := said{}
		m.read(given, scores.from+` AND NOT s.on_gold`, scores.args, (*figures.Data).Add)
		m.addMean(m.study(given, line.name), line.judge, nil, scores.lots)
	}
}

// judgeLines lists what machines have scored lately, with the names that have a criterion first.
func (m *homeMaker) judgeLines() (lines []judgeLine) {
	scoredLately := `SELECT 1 FROM scores ` + m.UsingIndex("scores_by_author") + `
		WHERE project = ? AND author = ? AND trace >= ?`
	for _, author := range m.authors {
		if author.Kind != domain.Machine || !m.Exists(scoredLately, m.Project, author.ID, m.fromKey) {
			continue
		}
		for _, name := range m.namesBy(author.ID, homeJudgeNames) {
			recent := scoresBy(author.ID, name).first(m.Tx, domain.Lots, m.fromKey)
			if m.Exists(`SELECT 1`+recent.from, recent.args...) {
				lines = append(lines, judgeLine{author, name})
			}
		}
	}
	rank := func(line judgeLine) int {
		if m.criteria[line.name] != nil {
			return 0
		}
		return 1
	}
	slices.SortFunc(lines, func(a, b judgeLine) int {
		return cmp.Or(rank(a)-rank(b), cmp.Compare(a.name, b.name), cmp.Compare(a.judge.Name, b.judge.Name),
			cmp.Compare(a.judge.ID, b.judge.ID))
	})
	return lines
}

// addTrust also notes which names people have scored on no random sample.
func (m *homeMaker) addTrust(ctx context.Context) error {
	judged := judgedTraces.atMost(m.Tx, homeJudgedTraces, m.fromKey)
	all := m.saidOn(judged.traces(m.Tx), `TRUE`)
	for _, name := range all.names() {
		study := m.study(all, name)
		if study == nil {
			continue
		}
		movements, err := study.TrustMovements(ctx, m.previous, m.now)
		if err != nil {
			return err
		}
		for _, movement := range movements {
			movement.Lots = judged.lots
			m.home.Trust = append(m.home.Trust, movement)
		}
		isSampled := func(line domain.Movement) bool { return line.Name == name && line.Judge == nil }
		_, byPeople := study.Counted(figures.Count{
			By:     domain.People,
			Period: figures.Period{Since: m.previous.Since, Until: m.now.Until},
			Keeps:  func(target figures.Target) bool { return target.Part == domain.WholeTrace },
		})
		if byPeople > 0 && !slices.ContainsFunc(m.home.Quality, isSampled) {
			m.home.NoSample = append(m.home.NoSample, name)
		}
	}
	return nil
}

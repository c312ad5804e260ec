package stats

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat/distuv"
)

// Trial is the final label (A) and a judge's (B) for one item.
type Trial struct {
	Answers
	Input int64 // equal for items with the same input; 0 if it isn't known
}

// Trials are a judge's items, by input. A judge that is wrong about an input tends to be wrong each time
// that it comes up, so repeats tell less than new inputs would.
type Trials struct {
	all        []Trial
	hasRepeats bool
}

// GroupTrials takes over the list.
func GroupTrials(all []Trial) Trials {
	slices.SortFunc(all, func(a, b Trial) int {
		if a.Input != b.Input {
			return cmp.Compare(a.Input, b.Input)
		}
		return cmp.Or(cmp.Compare(a.A, b.A), cmp.Compare(a.B, b.B))
	})
	trials := Trials{all: all}
	for i := range all {
		trials.hasRepeats = trials.hasRepeats || trials.isRepeat(i)
	}
	return trials
}

func (t Trials) isRepeat(i int) bool {
	return i > 0 && t.all[i].Input != 0 && t.all[i].Input == t.all[i-1].Input
}

// IsRare reports whether few inputs have a final label other than the commonest. The figures rest on those.
func (t Trials) IsRare() bool {
	inputsWith := map[int32]int{}
	var all, most int
	for i, trial := range t.all {
		if !t.isRepeat(i) || trial.A != t.all[i-1].A {
			inputsWith[trial.A]++
			most = max(most, inputsWith[trial.A])
			all++
		}
	}
	return all-most < FewToGoOn
}

// typicalSquare is the squared pull of a trial that is as likely right as wrong.
const typicalSquare = 0.25

// designEffect is how many trials tell as much as one independent trial would. pull gives how far a trial
// moves the figure, and whether it has a part in it. A few mistakes can't show how they cluster,
// so one more input is supposed, whose trials all go the same way.
func (t Trials) designEffect(pull func(Answers) (size float64, counts bool)) float64 {
	if !t.hasRepeats {
		return 1
	}
	var apart, together, inputs, trials, pairings float64
	var inputPull, inputTrials float64
	for i, trial := range t.all {
		if size, counts := pull(trial.Answers); counts {
			apart += size * size
			inputPull += size
			inputTrials++
		}
		if i+1 == len(t.all) || !t.isRepeat(i+1) {
			together += inputPull * inputPull
			inputs += min(inputTrials, 1)
			trials += inputTrials
			pairings += inputTrials * inputTrials
			inputPull, inputTrials = 0, 0
		}
	}
	usualSize := pairings / trials
	together += usualSize * usualSize * typicalSquare
	apart += usualSize * typicalSquare
	widening := studentQuantile(inputs) / normalQuantile // since the effect is itself an estimate
	return min(max(together/apart*widening, 1), trials)
}

// MatchInterval is Wilson's interval for the share of some trials on which the two labels match.
// It is nil if there are none.
func (t Trials) MatchInterval(among func(Answers) bool) *Bounds {
	var matches, trials float64
	for _, trial := range t.all {
		if among(trial.Answers) {
			matches += trial.match()
			trials++
		}
	}
	if trials == 0 {
		return nil
	}
	share := matches / trials
	effect := t.designEffect(func(answers Answers) (float64, bool) { return answers.match() - share, among(answers) })
	return new(wilson(share, trials/effect))
}

func (a Answers) match() float64 {
	if a.A == a.B {
		return 1
	}
	return 0
}

const (
	kappaDraws = 2000
	// unseenItems are spread over the cells of a confusion matrix, since an empty cell isn't an impossible one.
	unseenItems = 1.6
)

// KappaInterval is the middle 95% of kappa over the tables that could have given a confusion matrix, drawn from
// its Dirichlet posterior. The textbook interval has no width for a judge with no mistakes yet, and is too narrow
// when a label is rare. labels name the matrix's rows, in order. The same matrix always gets the same interval.
func (t Trials) KappaInterval(labels []int32, counts [][]int) *Bounds {
	observed := newShareTable(len(labels))
	observed.fill(func(row, column int) float64 { return float64(counts[row][column]) })
	kappa := observed.kappa()
	if math.IsNaN(kappa) {
		return nil
	}
	effect := t.designEffect(func(answers Answers) (float64, bool) {
		row, _ := slices.BinarySearch(labels, answers.A)
		column, _ := slices.BinarySearch(labels, answers.B)
		onChance := observed.columns[row] + observed.rows[column] - 2*observed.byChance()
		return answers.match() - observed.same - (1-kappa)*onChance, true
	})

	random := rand.NewPCG(bootstrapSeed, bootstrapSeed)
	unseen := unseenItems / float64(len(labels)*len(labels))
	drawn := newShareTable(len(labels))
	kappas := make([]float64, kappaDraws)
	for i := range kappas {
		drawn.fill(func(row, column int) float64 {
			return distuv.Gamma{Alpha: float64(counts[row][column])/effect + unseen, Beta: 1, Src: random}.Rand()
		})
		kappas[i] = drawn.kappa()
	}
	kappas = slices.DeleteFunc(kappas, math.IsNaN)
	slices.Sort(kappas)
	return &Bounds{min(quantile(kappas, tail), kappa), max(quantile(kappas, 1-tail), kappa)}
}

// shareTable is the margins and the diagonal of a confusion matrix, as shares of its total.
type shareTable struct {
	rows, columns []float64
	same          float64
}

func newShareTable(labels int) *shareTable {
	return &shareTable{rows: make([]float64, labels), columns: make([]float64, labels)}
}

func (s *shareTable) fill(weightOf func(row, column int) float64) {
	clear(s.rows)
	clear(s.columns)
	var same, total float64
	for row := range s.rows {
		for column := range s.columns {
			weight := weightOf(row, column)
			s.rows[row] += weight
			s.columns[column] += weight
			total += weight
			if row == column {
				same += weight
			}
		}
	}
	for label := range s.rows {
		s.rows[label] /= total
		s.columns[label] /= total
	}
	s.same = same / total
}

func (s *shareTable) byChance() (chance float64) {
	for label := range s.rows {
		chance += s.rows[label] * s.columns[label]
	}
	return chance
}

func (s *shareTable) kappa() float64 { return (s.same - s.byChance()) / (1 - s.byChance()) }

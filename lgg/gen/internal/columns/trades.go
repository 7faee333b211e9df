package columns

// Rows of one leaf trade their values until the column has its co-occurrences. The leaves keep their histograms.

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A market is the work of trading one column's values.
type market struct {
	width  int
	marks  []mark
	values []float64
	cells  []int32
	quotas []quota
	// spans are the squares of the differences between a number's grades, in units of twice their variance. Their mean
	// is 1 less a correlation. That counts for more than the few pairs that are far apart would by themselves.
	spans crosstab
	// keepsRepeats says that two rows seldom have one value by chance. A trade can then part the equal values of a pair
	// and its reverse, as a rent's are, but could hardly bring them together again.
	keepsRepeats bool

	starts []int // Of each row's ties, and then their number.
	ties   []tie
}

// spanWeight is that of the square of an error in a correlation, where a mean square contingency has 1.
const spanWeight = 10

// A quota is how far the pairs at one lag are from their co-occurrence.
type quota struct {
	lag
	sample [][2]int32
	shares crosstab

	// Trades suit the pairs at hand better than others at the lag. So each round aims beyond the wanted counts, by what
	// fresh pairs have lacked so far.
	beyond          crosstab
	excess, weights crosstab
	span            float64 // The sum of the spans of the excess.
}

// A tie is a pair of rows, as one of them sees it.
type tie struct {
	other     int32
	quota     uint8
	isPartner bool // Whether the row is the other's partner, and not the reverse.
}

// tradeTerms are what the trades of one table's columns share.
type tradeTerms struct {
	lags   []lagged
	rounds int
}

// tradeTerms bounds the work. The columns of a long table share a few rounds, and may get none.
func (m *Model) tradeTerms(rows given.Rows, all chains) tradeTerms {
	const mostRounds, workOfTable, workOfColumn = 40, 2_000_000, 800_000 // In rows times rounds.
	traded := 0
	for _, i := range m.Sequence {
		traded += int(oneIf(m.Columns[i].Tree.Cooccurrences != nil))
	}
	if traded == 0 || rows.Count == 0 {
		return tradeTerms{}
	}
	rounds := min(max(workOfTable/traded, workOfColumn)/rows.Count, mostRounds)
	return tradeTerms{sampleLags(lagsOf(rows, all), rows.Count), rounds}
}

// trade exchanges values, with their cells. Each round draws new pairs, and offers every row a trade.
// Time O(rows × lags) for each.
func (c *column) trade(ctx context.Context, values []float64, cells []int32, r routing, t tradeTerms, rng *rand.Rand) {
	const patience, progress = 4, 0.95
	m := c.Tree.Cooccurrences.open(values, cells, t.lags)
	if m == nil || t.rounds == 0 {
		return
	}
	m.spans, m.keepsRepeats = c.spans(m.marks, m.width), areSeldomEqual(m.marks)
	rows, members := sampleOf(len(values), len(values)), r.byPrediction(len(c.Tree.Leaves))
	members = c.Tree.withoutCloseReplies(members, m.quotas, len(values))
	best, bestRound := math.Inf(1), 0
	for round := 0; round < t.rounds && ctx.Err() == nil; round++ {
		left := m.measure(rows, rng)
		if left < progress*best {
			best, bestRound = left, round
		} else if round-bestRound >= patience {
			return
		}
		m.connect()
		for leaf, own := range members {
			if len(own) > 1 {
				m.haggle(own, c.Tree.Leaves[leaf], rng)
			}
		}
	}
}

// open returns nil if there are no co-occurrences, or if the values are near enough to them. A grade keeps the share
// of a lag's rows and of their partners that it has so far, since the leaves decide those.
func (co *cooccurrences) open(values []float64, cells []int32, lags []lagged) *market {
	if co == nil {
		return nil
	}
	m, worst := &market{width: co.width(), marks: co.marks(values, cells), values: values, cells: cells}, 0.0
	for _, own := range co.Lags {
		i := slices.IndexFunc(lags, func(l lagged) bool { return l.name == own.Lag })
		if i < 0 {
			continue
		}
		got := countPairs(lags[i].sample, m.marks, m.width)
		q := quota{lag: lags[i].lag, shares: raked(own.Counts, got, m.width)}
		worst = max(worst, discord(got, q.shares, floats.Sum(own.Counts)))
		floats.Scale(1/floats.Sum(got), q.shares)
		q.beyond, q.excess, q.weights = make(crosstab, len(got)), got, make(crosstab, len(got))
		m.quotas = append(m.quotas, q)
	}
	if worst <= nearEnough {
		return nil
	}
	return m
}

// spans returns a market's, which are 0 for levels and missing values.
func (c *column) spans(marks []mark, width int) crosstab {
	var grades []float64
	for _, row := range sampleOf(len(marks), laggedRows) {
		if marks[row].grade() < width-1 {
			grades = append(grades, float64(marks[row].grade()))
		}
	}
	spans, variance := make(crosstab, width*(width+1)), stat.PopVariance(grades, nil)
	for at := range spans {
		if own, partner := gradesAt(at, width); c.Curve != nil && variance > 0 && max(own, partner) < width-1 {
			spans[at] = float64((own-partner)*(own-partner)) / (2 * variance)
		}
	}
	return spans
}

// areSeldomEqual reports whether under a tenth of all pairs of rows have one mark.
func areSeldomEqual(marks []mark) bool {
	rows, seen, equal := sampleOf(len(marks), laggedRows), map[mark]int{}, 0
	for _, row := range rows {
		equal += seen[marks[row]]
		seen[marks[row]]++
	}
	return 10*equal < len(rows)*len(rows)/2
}

// byPrediction returns the rows of each of so many leaves, from the lowest prediction.
func (r routing) byPrediction(leaves int) [][]int32 {
	members := given.Members(r.leaves, leaves)
	for _, rows := range members {
		slices.SortStableFunc(rows, func(a, b int32) int { return cmp.Compare(r.predicted[a], r.predicted[b]) })
	}
	return members
}

// withoutCloseReplies takes from each leaf the replies and the rows that they close, if those are far more alike than
// other answers. Grades are too coarse to keep that.
func (t *tree) withoutCloseReplies(members [][]int32, quotas []quota, n int) [][]int32 {
	const leastShare = 0.5
	at := slices.IndexFunc(quotas, func(q quota) bool { return q.name == replyChain })
	isClose := func(e effect) bool { return e.Chain == replyChain && e.Share >= leastShare }
	if at < 0 || !slices.ContainsFunc(t.Effects, isClose) {
		return members
	}
	bound := make([]bool, n)
	for _, pair := range quotas[at].draw(nil, sampleOf(n, n), nil) {
		bound[pair[0]], bound[pair[1]] = true, true
	}
	for leaf, rows := range members {
		members[leaf] = slices.DeleteFunc(rows, func(row int32) bool { return bound[row] })
	}
	return members
}

// haggle offers each of a leaf's rows a trade with another, which has a prediction nearby if the leaf has a slope.
// Those that fit worst then get further offers among themselves, since few trades with the rest would suit both sides.
func (m *market) haggle(rows []int32, l leaf, rng *rand.Rand) {
	const leastSlope, parts = 0.1, 16
	for _, offers := range []int{1, 3} {
		if offers > 1 {
			rows = m.worstOf(rows)
		}
		reach := len(rows)
		if math.Abs(l.Slope) > leastSlope {
			reach = 2 + len(rows)/parts
		}
		for i, row := range rows {
			lo, hi := max(0, i-reach), min(i+reach+1, len(rows))
			for range min(offers, hi-lo-1) {
				m.try(row, rows[lo+rng.IntN(hi-lo)])
			}
		}
	}
}

// worstOf returns the third of some rows whose ties are most in excess, in their order.
func (m *market) worstOf(rows []int32) (worst []int32) {
	strains := make([]float64, len(rows))
	for i, row := range rows {
		for _, t := range m.ties[m.starts[row]:m.starts[row+1]] {
			at, _ := m.places(t, m.marks[row], 0)
			strains[i] += m.quotas[t.quota].weights[at] * m.quotas[t.quota].excess[at]
		}
	}
	least := table.Quantile(slices.Sorted(slices.Values(strains)), 2.0/3)
	for i, row := range rows {
		if strains[i] > least {
			worst = append(worst, row)
		}
	}
	return worst
}

// measure draws and counts the pairs of a round, and sets its aims. It returns the weighted squares of the errors.
func (m *market) measure(rows []int32, rng *rand.Rand) (sum float64) {
	const gain, memory = 0.5, 0.9
	for i := range m.quotas {
		q := &m.quotas[i]
		q.sample = q.draw(q.sample[:0], rows, rng)
		got, total := countPairs(q.sample, m.marks, m.width), float64(len(q.sample))
		wanted := floats.ScaleTo(make(crosstab, len(got)), total, q.shares)
		for at := range got {
			q.beyond[at] = memory*q.beyond[at] + gain*(got[at]-wanted[at])
			q.excess[at] = got[at] - wanted[at] + q.beyond[at]
			q.weights[at] = 1 / (got[at] + wanted[at] + 1)
			sum += q.weights[at] * (got[at] - wanted[at]) * (got[at] - wanted[at]) / max(1, total)
		}
		q.span = floats.Dot(q.excess, m.spans)
	}
	return sum
}

// connect lists the ties of each row.
func (m *market) connect() {
	m.starts = append(m.starts[:0], make([]int, len(m.marks)+1)...)
	for _, q := range m.quotas {
		for _, pair := range q.sample {
			m.starts[pair[0]]++
			m.starts[pair[1]]++
		}
	}
	for row := range m.marks {
		m.starts[row+1] += m.starts[row]
	}
	total := m.starts[len(m.marks)]
	m.ties = slices.Grow(m.ties[:0], total)[:total]
	for i, q := range m.quotas {
		for _, pair := range q.sample {
			for side, row := range pair {
				m.starts[row]--
				m.ties[m.starts[row]] = tie{pair[1-side], uint8(i), side == 1}
			}
		}
	}
}

// try trades the values of two rows if that lessens the weighted squares of the excesses.
func (m *market) try(a, b int32) {
	x, y := m.marks[a], m.marks[b]
	if x == y || m.cost(a, y)+m.cost(b, x) >= 0 {
		return
	}
	m.give(a, y)
	m.give(b, x)
	m.values[a], m.values[b], m.cells[a], m.cells[b] = m.values[b], m.values[a], m.cells[b], m.cells[a]
}

// places returns where a tie is counted, and where it would be if its row had another mark.
func (m *market) places(t tie, own, next mark) (from, to int) {
	other := m.marks[t.other]
	if t.isPartner {
		return placeOf(other, own, m.width), placeOf(other, next, m.width)
	}
	return placeOf(own, other, m.width), placeOf(next, other, m.width)
}

// cost returns what another mark at a row would add to the squares, if each of its ties were the only one.
func (m *market) cost(row int32, next mark) (sum float64) {
	for _, t := range m.ties[m.starts[row]:m.starts[row+1]] {
		if from, to := m.places(t, m.marks[row], next); from != to {
			q := &m.quotas[t.quota]
			if q.onPair && m.keepsRepeats && m.marks[row] == m.marks[t.other] {
				return math.Inf(1)
			}
			sum += q.weights[from]*(1-2*q.excess[from]) + q.weights[to]*(1+2*q.excess[to])
			step := m.spans[to] - m.spans[from]
			sum += spanWeight * step * (step + 2*q.span) / float64(len(q.sample))
		}
	}
	return sum
}

func (m *market) give(row int32, next mark) {
	for _, t := range m.ties[m.starts[row]:m.starts[row+1]] {
		from, to := m.places(t, m.marks[row], next)
		q := &m.quotas[t.quota]
		q.excess[from]--
		q.excess[to]++
		q.span += m.spans[to] - m.spans[from]
	}
	m.marks[row] = next
}

package columns

// Fitting the trees of a table's columns, one after another.

import (
	"cmp"
	"context"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

const treeRows, mostLeaves = 100_000, 4000

// A forester holds what the trees of one table share.
type forester struct {
	*ridge
	chains chains
	kin    *kin
	lags   []lagged

	earlier []table.Column // The given columns, and those of the original that have their trees.
}

// fitTrees gives a tree to each column that was observed, and puts them in the model's sequence.
func (m *Model) fitTrees(
	ctx context.Context, seen []*observed, known given.Rows, features []cart.Feature, from fitting,
) error {
	f := &forester{ridge: newRidge(features, from.quorum), chains: from.chains}
	f.earlier, f.lags = slices.Clip(known.Columns.Columns), sampleLags(lagsOf(known, f.chains), f.n)
	f.kin = newKin(f.chains, f.n, random.Seed(1).For("kin").Rand())
	turns := make([]int, len(seen))
	for i, o := range seen {
		if o != nil {
			m.Sequence, turns[i] = append(m.Sequence, i), f.turn(&m.Columns[i], o)
		}
	}
	slices.SortStableFunc(m.Sequence, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	for _, i := range m.Sequence {
		c := &m.Columns[i]
		f.plant(ctx, c, seen[i], m.doubts(turns[i] == fixedTurn))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		f.add(c.feature(seen[i].cells))
		if c.Reference == nil {
			f.earlier = append(f.earlier, from.table.Columns[i])
		}
		seen[i] = nil
	}
	return nil
}

// doubts returns that of each given column. The graph's own making, such as a tile or a degree, goes with a synthetic
// table's other columns less closely than it does in the original. Nor does a row's time tell what its group fixes.
func (m *Model) doubts(fixed bool) []float64 {
	doubts := make([]float64, len(m.Given))
	for i, p := range m.Given {
		switch name := strings.TrimPrefix(strings.TrimPrefix(p.Name, "@from."), "@to."); {
		case fixed && p.Part != "":
			doubts[i] = 0.9
		case !strings.ContainsAny(name, "@"+given.CountMark) || strings.HasSuffix(name, "@id"):
		case !slices.Contains([]string{"@time", given.CountMark + "rows", "@mutual"}, name):
			doubts[i] = 0.65
		}
	}
	return doubts
}

const fixedTurn, kindTurn, usualTurn = 0, 1, 2

// turn says how early a column is drawn. One that a group fixes comes first, since its repeats follow no predictor.
// Next come those of few levels, which are often the kind of a row. Those whose rare levels are shared out come
// last, so that a level which stands in for another misleads no later column.
func (f *forester) turn(c *column, o *observed) int {
	for _, chain := range f.chains {
		if equal, pairs := f.kin.equality(repeat{Chain: chain.Name}, o.values); equal >= 0.99 && 10*pairs > f.n {
			return fixedTurn
		}
	}
	if c.Levels.spreads() {
		return usualTurn + len(c.Levels.Counts)
	}
	if c.Levels != nil && len(c.Levels.Counts) <= fewValues {
		return kindTurn
	}
	return usualTurn
}

func (f *forester) plant(ctx context.Context, c *column, o *observed, doubts []float64) {
	t := &tree{Bins: o.bins}
	c.Tree = t
	if c.hasOrder() {
		t.Correlations = f.correlationsOf(c.feature(o.cells))
		t.Ridge = f.fit(t.Correlations)
	}
	predicted, rows := f.predict(t.Ridge), sampleOf(f.n, treeRows)
	features := slices.Clone(f.features)
	for i, doubt := range doubts[:min(len(doubts), len(features))] {
		features[i].Doubt = doubt
	}
	var echoes cart.Feature
	c.Echo, echoes = c.fitEcho(ctx, o, f.earlier, features, f.quorum)
	data := cart.Data{
		Features: append(features, predicted, echoes), Classes: o.cells, Targets: c.targets(),
		Least: max(f.quorum.k, len(rows)/mostLeaves), Enough: f.quorum.met,
	}
	t.Splits = growApart(ctx, data, rows)
	r := routing{t.Splits.Leaves(data.Features, f.n), predicted.Codes}
	c.fitLeaves(o, r)
	t.Repeats = f.fitRepeats(c, o, r.leaves)
	f.calibrate(ctx, c, o, routing{r.leaves[:f.kin.rows], r.predicted})
	t.Cooccurrences = f.fitCooccurrences(c, o)
	if c.Levels.spreads() {
		c.spreadPool()
	}
}

func (c *column) fitLeaves(o *observed, r routing) {
	counts := make([]int, c.missingCell()+1)
	for _, rows := range given.Members(r.leaves, len(c.Tree.Splits)+1) {
		var l leaf
		var ranks, along []float64
		for _, row := range rows {
			cell := o.cells[row]
			counts[cell]++
			if counts[cell] == 1 {
				l.Cells = append(l.Cells, cell)
			}
			if c.hasOrder() && cell != c.missingCell() {
				ranks, along = append(ranks, c.rankOf(cell)), append(along, float64(r.predicted[row]))
			}
		}
		slices.Sort(l.Cells)
		ties := 0.0 // They weaken a correlation, in the leaf and again when it is drawn.
		for _, cell := range l.Cells {
			if cell != c.missingCell() {
				ties += math.Pow(float64(counts[cell])/float64(len(ranks)), 3)
			}
			l.Counts, counts[cell] = append(l.Counts, counts[cell]), 0
		}
		varies := func(x []float64) bool { return slices.Min(x) < slices.Max(x) }
		if len(ranks) >= o.k && ties < 0.99 && varies(along) && varies(ranks) {
			l.Slope = rounded(max(-1, min(stat.Correlation(ranks, along, nil)/math.Sqrt(1-ties), 1)))
		}
		c.Tree.Leaves = append(c.Tree.Leaves, l)
	}
}

func (f *forester) fitRepeats(c *column, o *observed, leaves []int32) []repeat {
	fit := repeatFit{values: o.ids, count: int(slices.Max(o.ids)) + 1, leaves: leaves, rows: sampleOf(f.n, repeatRows)}
	fit.allows = func(row, from int) bool { return c.allows(leaves[row], o.cells[from]) }
	ofValue, ofCell := make([]float64, fit.count), make([]float64, c.missingCell()+1)
	for row, cell := range o.cells {
		ofValue[o.ids[row]]++
		ofCell[cell]++
	}
	var sizes []float64
	for _, l := range c.Tree.Leaves {
		sizes = append(sizes, float64(num.Sum(l.Counts)))
	}
	for _, row := range fit.rows {
		l, cell := c.Tree.Leaves[leaves[row]], o.cells[row]
		at, _ := slices.BinarySearch(l.Cells, cell)
		inCell := min(1, (ofValue[o.ids[row]]-1)/max(1, ofCell[cell]-1)) // The row itself does not count.
		fit.fresh = append(fit.fresh, max(unlikely, float64(l.Counts[at])/sizes[leaves[row]]*inCell))
	}
	// In a few large groups, repeats would decide the column's shares.
	many := slices.DeleteFunc(slices.Clone(f.chains), func(c *chain) bool { return !c.hasManyGroups() })
	repeats := fit.fit(many, len(c.Tree.Leaves))
	for i, r := range repeats {
		if c.Levels != nil && len(c.Levels.Counts) <= fewValues && !r.Always {
			repeats[i].Bars = c.findBars(many.named(r.Chain), o.cells, leaves, o.k)
		}
	}
	return repeats
}

// calibrate draws the column for the original's first rows a few times. After each it moves the effects and the
// chances of repeats, towards the original's likeness and equality of rows that belong together.
func (f *forester) calibrate(ctx context.Context, c *column, o *observed, r routing) {
	const rounds = 8
	t, rng, moved := c.Tree, random.Seed(1).For("calibration").Rand(), c.Tree.Repeats != nil
	var wanted []float64
	var variance float64
	if c.hasOrder() {
		ranks := c.deviations(o.cells[:len(r.leaves)], nil)
		residuals := c.deviations(o.cells[:len(r.leaves)], r.leaves)
		variance = max(floats.Dot(residuals, residuals), floats.Dot(ranks, ranks)/20, 1e-9) / float64(len(ranks))
		t.Effects, wanted = slices.Clone(f.kin.effects), f.kin.likeness(ranks, variance)
		moved = f.kin.adjust(t.Effects, f.kin.likeness(residuals, variance), make([]float64, len(wanted))) || moved
	}
	var pools [][]float64
	if t.Repeats != nil {
		pools = c.pools(f.kin.rows)
	}
	if t.Repeats != nil && c.hasOrder() && len(slices.Compact(sortedSample(o.values))) <= fewValues {
		for _, repeat := range t.Repeats {
			repeat.scaleOdds(0.1) // On a scale, effects give much of the equality that was put down to repeats.
		}
	}
	for round := 0; round < rounds && moved && ctx.Err() == nil; round++ {
		spots := c.drawSpots(r, latent(t.Effects, f.chains, f.kin.rows, rng), f.chains, rng)
		moved = false
		if c.hasOrder() {
			moved = f.kin.adjust(t.Effects, wanted, f.kin.likeness(c.deviations(cellsOf(spots), nil), variance))
		}
		if t.Repeats != nil {
			moved = f.kin.adjustRepeats(t.Repeats, r.leaves, o.values, valuesOf(spots, pools)) || moved
		}
	}
	t.Effects = slices.DeleteFunc(t.Effects, func(e effect) bool { return e.Share == 0 })
	for i, e := range t.Effects {
		t.Effects[i].Share = rounded(e.Share)
	}
	for _, r := range t.Repeats {
		for leaf, chance := range r.Chances {
			r.Chances[leaf] = rounded(chance)
		}
	}
}

// adjustRepeats scales the odds of each by the equality that is lacking. It reports whether any moved by much.
func (k *kin) adjustRepeats(repeats []repeat, leaves []int32, original, drawn []float64) (moved bool) {
	for _, r := range repeats {
		wanted, pairs := k.equality(r, original)
		got, _ := k.equality(r, drawn)
		if r.Always || pairs < 100 {
			continue
		}
		slope := 0.0 // Of the equality, against the logarithm of the odds.
		for _, leaf := range leaves {
			slope += r.Chances[leaf] * (1 - r.Chances[leaf]) / float64(len(leaves))
		}
		r.scaleOdds(math.Exp(max(-1, min((wanted-got)/max(0.03, slope), 1))))
		moved = moved || math.Abs(wanted-got) > 0.005
	}
	return moved
}

func (r repeat) scaleOdds(factor float64) {
	for leaf, chance := range r.Chances {
		r.Chances[leaf] = factor * chance / (1 - chance + factor*chance)
	}
}

// deviations returns the cells' ranks less the means in their leaves, or the mean of all if there are none.
// A missing value has 0.
func (c *column) deviations(cells, leaves []int32) []float64 {
	if leaves == nil {
		leaves = make([]int32, len(cells))
	}
	deviations := make([]float64, len(cells))
	sums, counts := make([]float64, len(c.Tree.Leaves)), make([]float64, len(c.Tree.Leaves))
	for row, leaf := range leaves {
		if cells[row] != c.missingCell() {
			sums[leaf], counts[leaf] = sums[leaf]+c.rankOf(cells[row]), counts[leaf]+1
		}
	}
	for row, leaf := range leaves {
		if cells[row] != c.missingCell() {
			deviations[row] = c.rankOf(cells[row]) - sums[leaf]/counts[leaf]
		}
	}
	return deviations
}

func cellsOf(spots []spot) []int32 {
	cells := make([]int32, len(spots))
	for row, s := range spots {
		cells[row] = s.cell
	}
	return cells
}

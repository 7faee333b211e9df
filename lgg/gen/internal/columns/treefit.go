package columns

// Fitting the trees of a table's columns, one after another.

import (
	"cmp"
	"context"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

const treeRows, mostLeaves = 100_000, 4000

// A forester holds what the trees of one table share.
type forester struct {
	*ridge
	chains chains
	kin    *kin
}

// fitTrees gives a tree to each column that was observed, and puts them in the model's sequence.
func (m *Model) fitTrees(ctx context.Context, seen []*observed, features []cart.Feature, all chains, q quorum) error {
	f := &forester{ridge: newRidge(features, q), chains: all}
	f.kin = newKin(all, f.n, random.Seed(1).For("kin").Rand())
	turns := make([]int, len(seen))
	for i, o := range seen {
		if o != nil {
			m.Sequence, turns[i] = append(m.Sequence, i), f.turn(&m.Columns[i], o)
		}
	}
	slices.SortStableFunc(m.Sequence, func(a, b int) int { return cmp.Compare(turns[a], turns[b]) })
	for _, i := range m.Sequence {
		c := &m.Columns[i]
		if f.plant(ctx, c, seen[i]); ctx.Err() != nil {
			return ctx.Err()
		}
		f.add(c.feature(seen[i].cells))
		seen[i] = nil
	}
	return nil
}

// turn says how early a column is drawn. One that a group fixes comes first, since its repeats follow no predictor.
// Next come those of few levels, which are often the kind of a row.
func (f *forester) turn(c *column, o *observed) int {
	for _, chain := range f.chains {
		if equal, pairs := f.kin.equality(repeat{Chain: chain.Name}, o.values); equal >= 0.99 && 10*pairs > f.n {
			return 0
		}
	}
	if c.Levels != nil && len(c.Levels.Counts) <= fewValues {
		return 1
	}
	return 2
}

func (f *forester) plant(ctx context.Context, c *column, o *observed) {
	t := &tree{Bins: o.bins}
	c.Tree = t
	if c.hasOrder() {
		t.Ridge = f.ridge.fit(c.feature(o.cells))
	}
	predicted, rows := f.predict(t.Ridge), sampleOf(f.n, treeRows)
	data := cart.Data{
		Features: append(slices.Clip(f.features), predicted), Classes: o.cells, Targets: c.targets(),
		Least: max(f.quorum.k, len(rows)/mostLeaves), Enough: f.quorum.met,
	}
	t.Splits = data.Grow(ctx, rows)
	r := routing{t.Splits.Leaves(data.Features, f.n), predicted.Codes}
	c.fitLeaves(o, r)
	t.Repeats = f.fitRepeats(c, o, r.leaves)
	f.calibrate(ctx, c, o, routing{r.leaves[:f.kin.rows], r.predicted})
	if o.spreads {
		c.spreadPool()
	}
}

func (c *column) fitLeaves(o *observed, r routing) {
	counts := make([]int, c.missingCell()+1)
	for _, rows := range membersOf(r.leaves, len(c.Tree.Splits)+1) {
		var l leaf
		var ranks, along []float64
		for _, row := range rows {
			cell := o.cells[row]
			if counts[cell]++; counts[cell] == 1 {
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
		if len(ranks) >= o.k && ties < 0.99 && slices.Min(along) < slices.Max(along) && slices.Min(ranks) < slices.Max(ranks) {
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
	return fit.fit(many, len(c.Tree.Leaves))
}

// calibrate draws the column for the original's first rows a few times. After each it moves the effects and the
// chances of repeats, towards the original's likeness and equality of rows that belong together.
func (f *forester) calibrate(ctx context.Context, c *column, o *observed, r routing) {
	const rounds = 6
	t, rng := c.Tree, random.Seed(1).For("calibration").Rand()
	var wanted []float64
	if c.hasOrder() {
		t.Effects, wanted = slices.Clone(f.kin.effects), f.kin.likeness(c.residuals(o.cells, r.leaves))
	}
	moved := t.Repeats != nil || f.kin.adjust(t.Effects, wanted, make([]float64, len(wanted)))
	var pools [][]float64
	for round := 0; round < rounds && moved && ctx.Err() == nil; round++ {
		spots := c.drawSpots(r, latent(t.Effects, f.chains, f.kin.rows, rng), f.chains, rng)
		moved = c.hasOrder() && f.kin.adjust(t.Effects, wanted, f.kin.likeness(c.residuals(cellsOf(spots), r.leaves)))
		if t.Repeats != nil && pools == nil {
			pools = c.pools(f.kin.rows)
		}
		if t.Repeats != nil {
			moved = f.kin.adjustRepeats(t.Repeats, o.values, valuesOf(spots, pools)) || moved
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
func (k *kin) adjustRepeats(repeats []repeat, original, drawn []float64) (moved bool) {
	for _, r := range repeats {
		wanted, pairs := k.equality(r, original)
		got, _ := k.equality(r, drawn)
		if r.Always || pairs < 100 {
			continue
		}
		factor := math.Exp(max(-1.5, min((wanted-got)/max(0.02, wanted*(1-wanted)), 1.5)))
		for leaf, chance := range r.Chances {
			r.Chances[leaf] = factor * chance / (1 - chance + factor*chance)
		}
		moved = moved || math.Abs(wanted-got) > 0.005
	}
	return moved
}

// residuals returns the first rows' ranks less the means in their leaves, or NaN where a value is missing.
func (c *column) residuals(cells, leaves []int32) []float64 {
	residuals := slices.Repeat([]float64{absent}, len(leaves))
	sums, counts := make([]float64, len(c.Tree.Leaves)), make([]float64, len(c.Tree.Leaves))
	for row, leaf := range leaves {
		if cells[row] != c.missingCell() {
			residuals[row] = c.rankOf(cells[row])
			sums[leaf], counts[leaf] = sums[leaf]+residuals[row], counts[leaf]+1
		}
	}
	for row, leaf := range leaves {
		residuals[row] -= sums[leaf] / counts[leaf]
	}
	return residuals
}

func cellsOf(spots []spot) []int32 {
	cells := make([]int32, len(spots))
	for row, s := range spots {
		cells[row] = s.cell
	}
	return cells
}

// spreadPool shares each leaf's count of the pooled level among its other levels or, if it has none, gives it to one
// of the column's. Every value that is drawn is then one that the original has.
func (c *column) spreadPool() {
	pool := c.missingCell() - 1
	for i := range c.Tree.Leaves {
		l := &c.Tree.Leaves[i]
		switch at, found := slices.BinarySearch(l.Cells, pool); {
		case !found:
		case at == 0:
			l.Cells[0] = pool - 1 - int32(i)%pool
		default:
			for j := range l.Counts[at] {
				l.Counts[at-1-j%at]++
			}
			l.Cells, l.Counts = slices.Delete(l.Cells, at, at+1), slices.Delete(l.Counts, at, at+1)
		}
	}
}

package columns

// Drawing a column from its tree.

import (
	"context"
	"encoding/json"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A tree gives a column's distribution in each row, given the predictors: the given columns, the label, the columns
// that are drawn before it, the ridge's prediction from those, and last whether the row is an echo.
//
// Reference: Reiter, Journal of Official Statistics 21(3), 2005, whose leaves hold real values.
type tree struct {
	Bins         *binning  `json:"bins,omitempty"` // Of a curve.
	Ridge        []term    `json:"ridge,omitempty"`
	Splits       cart.Tree `json:"splits,omitempty"`
	Leaves       []leaf    `json:"leaves"`
	Correlations []term    `json:"correlations,omitempty"` // With each term.
	Effects      []effect  `json:"effects,omitempty"`
	Repeats      []repeat  `json:"repeats,omitempty"`

	Cooccurrences *cooccurrences `json:"cooccurrences,omitempty"`
}

// A leaf is the histogram of the cells of k people or more.
type leaf struct {
	Cells  packed[int32] `json:"cells"` // Ascending.
	Counts packed[int]   `json:"counts"`
	Slope  float64       `json:"slope,omitempty"` // The correlation with the ridge's prediction.
}

// A packed list is a string in JSON, which would otherwise give each number a line.
type packed[T any] []T

func (p packed[T]) MarshalText() ([]byte, error) { return json.Marshal([]T(p)) }

func (p *packed[T]) UnmarshalText(text []byte) error { return json.Unmarshal(text, (*[]T)(p)) }

// A routing says where in a tree some rows are.
type routing struct {
	leaves    []int32
	predicted []uint8
}

// drawTrees fills in the values of each column of the sequence. Time O(n log n + n × predictors) for each.
func (m *Model) drawTrees(
	ctx context.Context, drawn [][]float64, rows given.Rows, features []cart.Feature, all chains,
	src random.Source,
) error {
	known := newRidge(features, quorum{1, given.People{}.Crowd()})
	terms := m.tradeTerms(rows, all)
	for _, i := range m.Sequence {
		if err := ctx.Err(); err != nil {
			return err
		}
		c, rng := &m.Columns[i], src.At(i).For("scores").Rand()
		predicted, scores := known.predict(c.Tree.Ridge), latent(c.Tree.Effects, all, known.n, rng)
		echoed := m.echoedValues(c, drawn, rows.Columns, known.n)
		echoes := c.Echo.choose(echoed, known.features, known.n, src.At(i).For("echoes").Rand())
		leaves := c.Tree.Splits.Leaves(append(slices.Clip(known.features), predicted, echoes), known.n)
		spots := known.tilted(c, scores, func(scores []float64) []spot {
			return c.drawSpots(routing{leaves, predicted.Codes}, scores, all, src.At(i).For("spots").Rand())
		})
		drawn[i] = valuesOf(spots, c.pools(known.n))
		cells := cellsOf(spots)
		c.trade(ctx, drawn[i], cells, routing{leaves, predicted.Codes}, terms, src.At(i).For("trades").Rand())
		if echoed != nil {
			copyEchoes(drawn[i], echoed, echoes)
		}
		if echoed != nil && c.Curve != nil {
			c.placeEchoes(cells, echoed, echoes)
		}
		values, err := m.keepSingles(ctx, c, drawn[i], rows, src.At(i))
		if err != nil {
			return err
		}
		if c.Levels != nil {
			cells = levelCells(values, len(c.Levels.Counts))
		}
		drawn[i] = values
		known.add(c.feature(cells))
	}
	return nil
}

// drawSpots returns a spot for each row. Within a leaf, those with the greater scores get the greater values.
func (c *column) drawSpots(r routing, scores []float64, all chains, rng *rand.Rand) []spot {
	t, members := c.Tree, given.Members(r.leaves, len(c.Tree.Leaves))
	spots, factors := make([]spot, len(r.leaves)), c.rake(members)
	for i, l := range t.Leaves {
		rows, weights := members[i], l.weights(factors)
		if last := len(weights) - 1; l.Cells[last] == c.missingCell() {
			rng.Shuffle(len(rows), func(a, b int) { rows[a], rows[b] = rows[b], rows[a] })
			missing := min(len(rows), int(weights[last]/floats.Sum(weights)*float64(len(rows))+rng.Float64()))
			for _, row := range rows[:missing] {
				spots[row].cell = c.missingCell()
			}
			rows, weights = rows[missing:], weights[:last]
		}
		if len(rows) > 0 {
			l.order(rows, scores, r.predicted)
			l.deal(rows, weights, spots, rng.Float64())
		}
	}
	allows := func(row, from int) bool {
		return c.allows(r.leaves[row], spots[from].cell)
	}
	applyRepeats(t.Repeats, all, spots, r.leaves, allows, rng)
	if t.Bins != nil {
		t.Bins.even(spots)
	}
	return spots
}

// allows reports whether a leaf has a cell or, for a number, others on both sides of it.
func (c *column) allows(leaf, cell int32) bool {
	cells := c.Tree.Leaves[leaf].Cells
	above, found := slices.BinarySearch(cells, cell)
	return found || c.Curve != nil && above > 0 && above < len(cells) && cells[above] != c.missingCell()
}

func (l leaf) weights(factors []float64) []float64 {
	weights := make([]float64, len(l.Cells))
	for i, cell := range l.Cells {
		weights[i] = float64(l.Counts[i]) * factors[cell]
	}
	return weights
}

// rake returns a factor for each cell, by which the leaves with their new sizes come near the original's shares of the
// cells. A leaf never gains a cell that it lacked.
//
// Reference: Deming and Stephan, Annals of Mathematical Statistics 11(4), 1940.
func (c *column) rake(members [][]int32) []float64 {
	const rounds, mostFactor = 12, 20.0
	wanted, rows := make([]float64, c.missingCell()+1), 0
	for i, l := range c.Tree.Leaves {
		for j, cell := range l.Cells {
			wanted[cell] += float64(l.Counts[j])
		}
		rows += len(members[i])
	}
	floats.Scale(float64(rows)/floats.Sum(wanted), wanted)
	factors := slices.Repeat([]float64{1}, len(wanted))
	for range rounds {
		got := make([]float64, len(wanted))
		for i, l := range c.Tree.Leaves {
			weights := l.weights(factors)
			scale := float64(len(members[i])) / floats.Sum(weights)
			for j, cell := range l.Cells {
				got[cell] += scale * weights[j]
			}
		}
		for cell := range factors {
			if got[cell] > 0 {
				factors[cell] = max(1/mostFactor, min(factors[cell]*wanted[cell]/got[cell], mostFactor))
			}
		}
	}
	return factors
}

// order sorts a leaf's rows by their scores, mixed with their predictions.
func (l leaf) order(rows []int32, scores []float64, predicted []uint8) {
	along, keys := make([]float64, len(rows)), make([]uint64, len(rows))
	for i, row := range rows {
		along[i] = float64(predicted[row])
	}
	standardize(along, 1)
	const lift = 1000 // Positive numbers are in the order of their bits.
	for i, row := range rows {
		score := lift + l.Slope*along[i] + math.Sqrt(1-l.Slope*l.Slope)*scores[row]
		keys[i] = uint64(max(0, score)*(1<<20))<<32 | uint64(row)
	}
	slices.Sort(keys)
	for i, key := range keys {
		rows[i] = int32(uint32(key))
	}
}

// deal gives the rows evenly spaced quantiles of the leaf's first cells, from an offset between 0 and 1.
func (l leaf) deal(rows []int32, weights []float64, spots []spot, offset float64) {
	ends, at := num.Cumulative(weights), 0
	for i, row := range rows {
		x := (float64(i) + offset) / float64(len(rows)) * ends[len(ends)-1]
		for at < len(ends)-1 && ends[at] <= x {
			at++
		}
		spots[row] = spot{l.Cells[at], float32(max(0, 1-(ends[at]-x)/weights[at]))}
	}
}

// validTree checks the tree of a column whose curve or levels are valid, and that has so many predictors.
func (c *column) validTree(features int) bool {
	t := c.Tree
	if t == nil || (t.Bins != nil) != (c.Curve != nil) || t.Bins != nil && !t.Bins.valid() {
		return false
	}
	unknown := func(t term) bool { return t.Feature < 0 || t.Feature >= features || math.Abs(t.Weight) > 1e9 }
	impossible := func(e effect) bool { return math.Abs(e.Share) > 1 }
	return t.Splits.Valid(features+2) && len(t.Leaves) == len(t.Splits)+1 && validRepeats(t.Repeats, len(t.Leaves)) &&
		!slices.ContainsFunc(slices.Concat(t.Ridge, t.Correlations), unknown) &&
		!slices.ContainsFunc(t.Effects, impossible) && t.Cooccurrences.valid(int(c.missingCell())+1) &&
		!slices.ContainsFunc(t.Leaves, func(l leaf) bool { return !l.valid(c.missingCell()) })
}

func (l leaf) valid(missingCell int32) bool {
	for i, cell := range l.Cells {
		if cell < 0 || cell > missingCell || i > 0 && cell <= l.Cells[i-1] {
			return false
		}
	}
	return len(l.Cells) > 0 && len(l.Cells) == len(l.Counts) && slices.Min(l.Counts) > 0 && math.Abs(l.Slope) <= 1
}

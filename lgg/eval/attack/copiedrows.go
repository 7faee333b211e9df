package attack

import (
	"context"
	"hash/crc32"
	"hash/maphash"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/interp"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/rows"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rowView is a row of numbers for each node of an original and of its synthetic graph.
type rowView struct {
	key, noun           string
	original, synthetic graph.Matrix
	untestable          string // Why there are none, if there are not.
}

func featureView(original, synthetic *graph.Graph) rowView {
	v := rowView{key: "features", noun: "features", original: original.Features(), synthetic: synthetic.AlignedWith(original).Features()}
	if err := needFeatures(original, synthetic.AlignedWith(original)); err != nil {
		v.untestable = err.Error()
	}
	return v
}

// tableView has a number's place among the original's quantiles, so that a long tail does not hide the rest, and
// whether it is missing. For a category it has each of the 32 commonest values, and a point on a circle for any other.
func tableView(original, synthetic *graph.Graph) rowView {
	var encoders [2][]func(v int) float32
	for _, c := range original.Table().Columns {
		other, err := synthetic.Table().Column(c.Name)
		if use := original.Table().Use(c); err == nil && (use == table.AsNumber || use == table.AsOneHot) {
			encoders[0], encoders[1] = append(encoders[0], encodersOf(c, c, use)...), append(encoders[1], encodersOf(other, c, use)...)
		}
	}
	encode := func(n int, encoders []func(int) float32) graph.Matrix {
		x := graph.NewMatrix(n, len(encoders))
		for i := range x.Data {
			x.Data[i] = encoders[i%x.Cols](i / x.Cols)
		}
		return x
	}
	v := rowView{key: "table", noun: "values in the table", original: encode(original.NumNodes(), encoders[0]), synthetic: encode(synthetic.NumNodes(), encoders[1])}
	if encoders[0] == nil {
		v.untestable = "the graphs share no column of numbers, dates or categories"
	}
	return v
}

func encodersOf(c, reference table.Column, use table.Use) (encoders []func(v int) float32) {
	is := map[bool]float32{true: 1}
	if use == table.AsOneHot {
		tally, cells := reference.Tally(), c.Cells()
		for _, f := range tally[:min(len(tally), 32)] {
			encoders = append(encoders, func(v int) float32 { return is[cells[v] == f.Value] })
		}
		common := map[string]bool{}
		for _, f := range tally[:len(encoders)] {
			common[f.Value] = true
		}
		for _, coordinate := range []func(float64) float64{math.Cos, math.Sin} {
			encoders = append(encoders, func(v int) float32 {
				return is[!common[cells[v]]] * float32(coordinate(float64(crc32.ChecksumIEEE([]byte(cells[v])))))
			})
		}
		return encoders
	}
	place := quantileScale(sortedNumbers(reference))
	return append(encoders, func(v int) float32 { return is[!c.Has(v)] }, func(v int) float32 {
		x, present := c.Number(v)
		return is[present] * float32(place(x))
	})
}

// quantileScale maps values to their share of some sorted ones, in straight lines between a few quantiles.
// Exact ranks would space the real values evenly, and then any other value would lie nearer to one of them than they do.
func quantileScale(sorted []float64) func(float64) float64 {
	const pieces = 16
	var knots, shares []float64
	for i := 0; i <= pieces && sorted != nil; i++ {
		if x := sorted[i*(len(sorted)-1)/pieces]; knots == nil || x > knots[len(knots)-1] {
			below, notAbove := sort.SearchFloat64s(sorted, x), sort.Search(len(sorted), func(i int) bool { return sorted[i] > x })
			knots, shares = append(knots, x), append(shares, float64(below+notAbove)/float64(2*len(sorted)))
		}
	}
	var line interp.PiecewiseLinear
	if len(knots) < 2 || line.Fit(knots, shares) != nil {
		return func(float64) float64 { return 0 }
	}
	return line.Predict
}

// findings adds to seeds the synthetic graph's nodes that single out a real one. Chance is
// how each real row does against the others, as an honest draw from their population would.
func (v rowView) findings(ctx context.Context, seeds map[int]int, src random.Source) ([]Finding, error) {
	exact := Finding{Key: "same_" + v.key, Title: "Nodes whose " + v.noun + " are those of exactly one real node"}
	near := Finding{Key: "near_" + v.key, Title: "Nodes whose " + v.noun + " are twice as near to one real node's as to any other's"}
	if v.untestable == "" && v.original.Rows < 30 {
		v.untestable = "the original has too few nodes"
	}
	if v.untestable != "" {
		return []Finding{exact.untested(v.untestable), near.untested(v.untestable)}, nil
	}
	holders, seed := map[uint64]int{}, maphash.MakeSeed()
	own := hashRows(v.original, seed)
	for _, hash := range own {
		holders[hash]++
	}
	heldBy := func(hashes []uint64, count int) int {
		return len(slices.DeleteFunc(slices.Clone(hashes), func(hash uint64) bool { return holders[hash] != count }))
	}
	exact.Share, exact.Copy = proportion(heldBy(hashRows(v.synthetic, seed), 1), v.synthetic.Rows), proportion(heldBy(own, 1), len(own))
	exact.Chance = proportion(heldBy(own, 2)/2, len(own)/2) // Twins come in pairs, which halves the number of trials.

	space := rows.NewSpace(v.original)
	count := int(min(max(200, 2e9/float64(1+space.Entries)), 3000))
	made, sampled := src.For("made").Shuffled(v.synthetic.Rows)[:min(count, v.synthetic.Rows)], src.For("real").Shuffled(len(own))[:min(count, len(own))]
	var queries [][]float32
	for _, w := range made {
		queries = append(queries, v.synthetic.Row(int(w)))
	}
	for _, u := range sampled {
		queries = append(queries, v.original.Row(int(u)))
	}
	nearest, err := space.Nearest(ctx, queries)
	if err != nil {
		return nil, err
	}
	var fromMade, fromCopy, fromReal int
	singlesOut := func(first, second rows.Neighbor) bool { return 2*first.Distance < second.Distance }
	for i, three := range nearest {
		switch {
		case i < len(made) && singlesOut(three[0], three[1]):
			fromMade, seeds[three[0].Row] = fromMade+1, int(made[i])
		case i >= len(made): // The first is the row itself, or its equal.
			fromCopy, fromReal = fromCopy+indicator(singlesOut(three[0], three[1])), fromReal+indicator(singlesOut(three[1], three[2]))
		}
	}
	near.Share, near.Copy, near.Chance = proportion(fromMade, len(made)), proportion(fromCopy, len(sampled)), proportion(fromReal, len(sampled))
	return []Finding{
		exact.judged("%s of its nodes have exactly the " + v.noun + " of one real node."),
		near.judged("%s of its nodes are so near to one real node in their " + v.noun + " that they single it out."),
	}, nil
}

func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

func hashRows(x graph.Matrix, seed maphash.Seed) []uint64 {
	hashes := make([]uint64, x.Rows)
	for v := range hashes {
		for j, value := range x.Row(v) {
			if value != 0 {
				hashes[v] += maphash.Comparable(seed, [2]float32{float32(j), value})
			}
		}
	}
	return hashes
}

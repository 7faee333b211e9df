package edge

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// mostClasses bounds the features, of which each class gives twelve.
const mostClasses = 32

// A coding turns a value into numbers whose mean is 0: a standard score, or an indicator of each class less its share.
type coding struct {
	mean, unit float64
	classes    []string // Nil for numbers.
	shares     []float64
}

func fitCoding(t target, rows []int) (c coding, err error) {
	values := t.column.Rows(rows)
	if t.kind != Number {
		names, of := values.Distinct() // It writes 1.0 as 1, as another graph's column may.
		named := table.Column{Kind: table.Text, Texts: make([]string, len(of))}
		for row, place := range of {
			named.Texts[row] = names[place]
		}
		tally := named.Tally()
		for _, f := range tally[:min(len(tally), mostClasses)] {
			c.classes, c.shares = append(c.classes, f.Value), append(c.shares, float64(f.Count)/float64(len(rows)))
		}
		return c, nil
	}
	c.mean, c.unit = stat.PopMeanStdDev(values.Floats(), nil)
	if sum := c.mean + c.unit; math.IsNaN(sum) || math.IsInf(sum, 0) {
		return c, unfit(fmt.Errorf("the numbers in %s are too large", prose.Quote(values.Name)))
	}
	if c.unit == 0 {
		c.unit = 1
	}
	return c, nil
}

func (c coding) width() int { return max(1, len(c.classes)) }

// labels returns each value's class, or none if it is not one of the coding's.
func (c coding) labels(values table.Column) graph.Labels {
	names, of := values.Distinct()
	places := make([]int32, len(names))
	for i, name := range names {
		places[i] = int32(slices.Index(c.classes, name))
	}
	for row, name := range of {
		if name >= 0 {
			of[row] = places[name]
		}
	}
	return graph.Labels{Of: of, Classes: c.classes}
}

// The tallies that describe a pair, from its source u to its target v. In an undirected relation a node's rows
// are all in one tally, and the first three are all that there is, as they are between two sets.
const (
	noTally  = iota - 1
	sent     // The rows from u.
	received // The rows to v.
	onPair   // The rows from u to v.
	returned // The rows from v to u.
	toSource // The rows to u.
	byTarget // The rows from v.
)

// A tally sums up some rows' coded values.
type tally struct {
	count        float64
	sums, recent []float64 // The second is a moving average.
}

// recentWeight is that of the latest row in a tally's moving average.
const recentWeight = 0.4

// A describer gives some pairs their features: for each tally its size, its mean and, if the relation is timed, its
// recent mean. It keeps only the tallies that those pairs read, so its memory does not grow with the relation.
type describer struct {
	target
	examples
	coding  coding
	classOf []int32
	tallies map[graph.Edge]*tally // One of a node's has [graph.NoNode] for the other end.
	coded   []float64
}

func newDescriber(t target, c coding, pairs []graph.Edge) *describer {
	d := &describer{target: t, coding: c, tallies: map[graph.Edge]*tally{}, coded: make([]float64, c.width())}
	if c.classes != nil {
		d.classOf = c.labels(t.column).Of
	}
	for _, pair := range pairs {
		for _, key := range d.keys(pair) {
			d.tallies[key] = nil
		}
	}
	d.pairs, d.features = pairs, graph.NewMatrix(len(pairs), len(d.keys(graph.Edge{}))*d.tallyWidth())
	return d
}

// keys returns those of a pair's tallies, in the order of their constants.
func (d *describer) keys(e graph.Edge) []graph.Edge {
	from := func(v int32) graph.Edge { return graph.Edge{U: v, V: graph.NoNode} }
	to := func(v int32) graph.Edge { return graph.Edge{U: graph.NoNode, V: v} }
	switch {
	case !d.Directed:
		return []graph.Edge{sent: from(e.U), received: from(e.V), onPair: pairOf(d.Relation, e)}
	case d.TwoMode():
		return []graph.Edge{sent: from(e.U), received: to(e.V), onPair: e}
	}
	return []graph.Edge{
		sent: from(e.U), received: to(e.V), onPair: e, returned: reversed(e), toSource: to(e.U), byTarget: from(e.V),
	}
}

func (d *describer) tallyWidth() int {
	if d.Timed() {
		return 1 + 2*d.coding.width()
	}
	return 1 + d.coding.width()
}

// add counts a row as known.
func (d *describer) add(row int) {
	for class, share := range d.coding.shares {
		d.coded[class] = -share
	}
	if d.classOf == nil {
		x, _ := d.column.Number(row)
		d.coded[0] = (x - d.coding.mean) / d.coding.unit
	} else if class := d.classOf[row]; class != graph.Unlabeled {
		d.coded[class]++
	}
	for _, key := range d.keys(d.Edges[row])[:onPair+1] {
		t, wanted := d.tallies[key]
		if !wanted {
			continue
		}
		if t == nil {
			t = &tally{sums: make([]float64, len(d.coded)), recent: slices.Clone(d.coded)}
			d.tallies[key] = t
		}
		t.count++
		for j, x := range d.coded {
			t.sums[j] += x
			t.recent[j] += recentWeight * (x - t.recent[j])
		}
	}
}

// describe writes the features of one of the pairs. A mean is over one more row, whose value is the overall mean.
// The inverse hyperbolic sine keeps an outlier from swamping the other features.
func (d *describer) describe(example int) {
	for i, key := range d.keys(d.pairs[example]) {
		t := d.tallies[key]
		if t == nil {
			continue
		}
		x := d.features.Row(example)[i*d.tallyWidth():]
		x[0] = float32(math.Log1p(t.count))
		for j, sum := range t.sums {
			x[1+j] = float32(math.Asinh(sum / (t.count + 1)))
			if d.Timed() {
				x[1+len(t.sums)+j] = float32(math.Asinh(t.recent[j]))
			}
		}
	}
}

// given describes all the pairs by some rows.
func (d *describer) given(known []int) {
	for _, row := range known {
		d.add(row)
	}
	for example := range d.pairs {
		d.describe(example)
	}
}

// inOrder describes the pairs, which are those of some rows in order of time, each by all rows of an earlier time.
func (d *describer) inOrder(rows []int) {
	known := 0
	for example, row := range rows {
		for ; d.times[d.rows[known]] < d.times[row]; known++ {
			d.add(d.rows[known])
		}
		d.describe(example)
	}
}

// acrossFolds describes the pairs, which are those of some rows, each by the rows of the other folds.
func (d *describer) acrossFolds(rows []int, folds [][]int) {
	foldOf := make([]int, len(d.Edges))
	for fold, members := range folds {
		for _, row := range members {
			foldOf[row] = fold
		}
	}
	for fold := range folds {
		for key := range d.tallies {
			d.tallies[key] = nil
		}
		for _, row := range d.rows {
			if foldOf[row] != fold {
				d.add(row)
			}
		}
		for example, own := range num.Pick(foldOf, rows, 0) {
			if own == fold {
				d.describe(example)
			}
		}
	}
}

// baseline guesses the mean of one of each pair's tallies, or the overall mean for none.
func (d *describer) baseline(tally int) guesses {
	c := d.coding
	g := guesses{classes: c.classes, chances: graph.NewMatrix(len(d.pairs), len(c.classes))}
	for example := range d.pairs {
		mean := func(j int) float64 {
			if tally == noTally {
				return 0
			}
			return math.Sinh(float64(d.features.Row(example)[tally*d.tallyWidth()+1+j]))
		}
		if c.classes == nil {
			g.numbers = append(g.numbers, c.mean+c.unit*mean(0))
		}
		for class, share := range c.shares {
			g.chances.Row(example)[class] = float32(share + mean(class))
		}
	}
	return g
}

package census

// Neighbours: Node, with every row that has it at either end.
//
// Loops are dropped. The pairs, the arcs and the rows are each shuffled, and an arc is all the rows from one node to
// another, or in an undirected relation all those of a pair. Projections treat them as edges that may repeat, and cap
// what a node takes part in at either end. One node moves each measurement, in L2 distance, by at most:
//
//	the pairs with rows one way, and with rows both ways     √2·θ
//	the arcs kept by two lopsided projections                √2·(t + θ)
//	the arcs in each of K classes of their number of rows    √K·θ
//	the rows in each of a column's K cells, under a cap c    √K·c
//
// Every cell is projected by itself, and the cell of a pair, arc or row follows from the rows between its own two
// ends. A lopsided projection lets a node send t arcs and receive θ, or the reverse. It is a projection of the graph
// in which each node is a sender and a receiver, and those two move its count by their own caps.

import (
	"cmp"
	"errors"
	"math"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
)

// A rowModel turns a simple graph into the rows of a relation.
type rowModel struct {
	Set      string      `json:"set"`
	Name     string      `json:"name"`
	Directed bool        `json:"directed"`
	Ends     [2]string   `json:"ends"`
	Weight   string      `json:"weight,omitempty"`
	Clock    graph.Clock `json:"clock,omitzero"`

	Theta    int         `json:"theta"`
	Mutual   noisy       `json:"mutual,omitzero"`   // The pairs with rows one way, and both ways.
	Lopsided noisy       `json:"lopsided,omitzero"` // The arcs under a low cap on sending, and on receiving.
	Repeats  noisy       `json:"repeats"`           // The arcs in each of the repeatClasses.
	Columns  []rowColumn `json:"columns,omitempty"`
}

// repeatClasses are the least numbers of rows in each class of arcs.
var repeatClasses = []int{1, 2, 3, 5, 9, 17, 65}

// newRowModel returns what is public of g's relation, or nil if g is plain.
func newRowModel(g *graph.Graph) (*rowModel, error) {
	if !g.Typed() {
		return nil, nil
	}
	if len(g.NodeSets()) != 1 || len(g.Relations()) != 1 {
		return nil, errors.New("the graph must have one node set and one relation")
	}
	r := g.Relations()[0]
	m := &rowModel{Set: r.From, Name: r.Name, Directed: r.Directed, Ends: r.Ends, Weight: r.Weight, Clock: r.Clock}
	for _, c := range r.Table.Columns {
		column, err := newRowColumn(c, c.Name == r.Clock.Column)
		if err != nil {
			return nil, err
		}
		m.Columns = append(m.Columns, column)
	}
	return m, nil
}

// parts returns the weights of the directions, the repeats and the columns in the budget.
func (m *rowModel) parts() (directions, repeats, columns int) {
	if m.Directed {
		directions = 4
	}
	return directions, 5, min(8*len(m.Columns), 24)
}

// share is in per cent of the whole budget.
func (m *rowModel) share() int {
	if m == nil {
		return 0
	}
	directions, repeats, columns := m.parts()
	return directions + repeats + columns
}

// measure spends the budget on g's relation, given the noisy size and mean degree of its skeleton.
func (m *rowModel) measure(g *graph.Graph, nodes, meanDegree float64, budget *dp.Budget) (err error) {
	m.Theta = int(math.Ceil(min(max(2, 1.5*meanDegree), mostTheta)))
	r, n, rng := g.Relations()[0], g.NumNodes(), budget.Source().Rand()
	r = r.Where(func(row int) bool { return r.Edges[row].U != r.Edges[row].V })
	r = r.Rows(rng.Perm(len(r.Edges)))
	arcs, repeats := arcsOf(r.Edges, m.Directed)
	shuffle := rng.Perm(len(arcs))
	byArc := edgeOrder{n, num.Pick(arcs, shuffle, graph.Edge{})}
	directions, _, columns := m.parts()
	if m.Directed {
		steps := budget.Take("the directions", 100*directions/m.share()).Split("the directions", 2)
		byPair := edgeOrder{n, dp.ShuffledEdges(g, budget.Source())}
		if m.Mutual, err = byPair.mutual(arcs, m.Theta).release(steps[0]); err != nil {
			return err
		}
		if m.Lopsided, err = byArc.lopsided(m.Theta).release(steps[1]); err != nil {
			return err
		}
	}
	forColumns := budget.Take("the columns of the rows", 100*columns/m.share())
	classes := byArc.repeated(num.Pick(repeats, shuffle, 0), m.Theta)
	if m.Repeats, err = classes.release(budget.Rest("the repeats")); err != nil || m.Columns == nil {
		return err
	}
	for i, step := range forColumns.Split("a column of the rows", len(m.Columns)) {
		c := &m.Columns[i]
		c.Theta = c.capFor(meanDegree*m.perPair(), nodes*step.Epsilon())
		counts := edgeOrder{n, r.Edges}.byCell(c.cells(), c.Theta, c.cellsOf(r.Table.Columns[i]))
		if c.Counts, err = counts.release(step); err != nil {
			return err
		}
	}
	return nil
}

func compareArcs(a, b graph.Edge) int { return cmp.Or(cmp.Compare(a.U, b.U), cmp.Compare(a.V, b.V)) }

// arcsOf returns the different arcs of some rows in ascending order, and how many rows each has.
func arcsOf(rows []graph.Edge, directed bool) (arcs []graph.Edge, repeats []int) {
	sorted := slices.Clone(rows)
	for i, e := range sorted {
		if !directed {
			sorted[i] = pairs.Of(int(e.U), int(e.V))
		}
	}
	slices.SortFunc(sorted, compareArcs)
	for i, e := range sorted {
		if i == 0 || e != sorted[i-1] {
			arcs, repeats = append(arcs, e), append(repeats, 0)
		}
		repeats[len(repeats)-1]++
	}
	return arcs, repeats
}

// mutual counts under a cap the pairs that have one of some ascending arcs, and those that have two.
func (o edgeOrder) mutual(arcs []graph.Edge, theta int) count {
	return o.byCell(2, theta, func(i int) int {
		_, forth := slices.BinarySearchFunc(arcs, o.edges[i], compareArcs)
		_, back := slices.BinarySearchFunc(arcs, graph.Edge{U: o.edges[i].V, V: o.edges[i].U}, compareArcs)
		if forth && back {
			return 1
		}
		return 0
	})
}

// lopsided counts the arcs that are kept if a node may send few and receive θ, and if it may do the reverse. Both are
// alike unless hubs lean to one side.
func (o edgeOrder) lopsided(theta int) count {
	few := max(1, theta/4)
	kept := func(mostSent, mostReceived int) (arcs int) {
		sent, received := make([]int, o.n), make([]int, o.n)
		for _, e := range o.edges {
			if sent[e.U] < mostSent && received[e.V] < mostReceived {
				sent[e.U]++
				received[e.V]++
				arcs++
			}
		}
		return arcs
	}
	return count{[]int{kept(few, theta), kept(theta, few)}, math.Sqrt2 * float64(few+theta)}
}

// repeated counts under a cap the arcs in each of the repeatClasses.
func (o edgeOrder) repeated(repeats []int, theta int) count {
	classOf := func(arc int) int { return sort.SearchInts(repeatClasses, repeats[arc]+1) - 1 }
	return o.byCell(len(repeatClasses), theta, classOf)
}

// perPair returns roughly the rows for each edge of the skeleton, from the capped counts as they stand.
func (m *rowModel) perPair() float64 {
	if m == nil {
		return 1
	}
	rows, arcs := 1.0, 1.0
	for class, count := range m.Repeats.clear() {
		rows += count * float64(3*repeatClasses[class]-1) / 2
		arcs += count
	}
	if !m.Directed {
		return rows / arcs
	}
	ways := m.Mutual.clear()
	return rows / arcs * (1 + ways[1]/max(1, ways[0]+ways[1]))
}

// clear returns the values, with 0 for each that noise alone could explain, so that a copy seldom has repeats, replies
// or missing values where its original has none. The bar is four deviations, which noise passes in one count of
// 30,000. It falls to two for a count that would be a large share of them all, and a greater loss.
func (x noisy) clear() []float64 {
	values := slices.Clone(x.Values)
	bar := min(max(2*x.Deviation, 0.1*floats.Sum(values)), 4*x.Deviation)
	for i, value := range values {
		if value < bar {
			values[i] = 0
		}
	}
	return values
}

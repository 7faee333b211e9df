package graph

import (
	"errors"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Relation is the edges of one kind, such as payments or ratings, row for row as their file lists them.
type Relation struct {
	Name     string
	From, To string // The names of node sets. In a graph of one set they may be left empty.
	Directed bool   // Whether a row leads from U to V. One between two sets always does.

	Edges []Edge      // U is in From and V in To. They may repeat, and be self-loops.
	Table table.Table // A row for each edge, without the columns of its two ends.

	// Link says that the relation is a column of From's table, as an order's customer is.
	// It then has at most one edge from each node, and no table of its own.
	Link bool
	// Ends name the columns with the two ends' ids. A link has only the second.
	Ends [2]string
	// Weight names the column of numbers that weighs each row, if there is one.
	Weight string
	Clock  Clock

	// Incomplete holds the file's rows that lack an end. They are written back, and no computation sees them.
	Incomplete Incomplete

	Rules  []string // What its owner says holds in every row, such as "fee <= amount".
	Public bool     // Whether its owner says that the table holds no secret.
	Layout Layout
}

// Incomplete are the rows of an edge list in which an end is empty.
type Incomplete struct {
	Rows  []int32 // Their places among all the file's rows, ascending and from 0.
	Edges []Edge  // An empty end is NoNode.
	Table table.Table
}

// NoNode stands for an end that is empty.
const NoNode = -1

// TwoMode reports whether the relation joins two different node sets.
func (r Relation) TwoMode() bool { return r.From != r.To }

// Timed reports whether the relation has a column of times.
func (r Relation) Timed() bool { return r.Clock.Column != "" }

// Times returns each row's time as [Clock.Times] does, or nil if the relation is not timed.
func (r Relation) Times() []int64 { return r.Clock.Times(r.Table) }

// Chronological returns the rows that have a time, from the earliest. Ties keep their order. Time O(rows).
func (r Relation) Chronological() []int {
	times, absent := r.Table.Column(r.Clock.Column)
	if absent != nil {
		return nil
	}
	rows := table.AllRows(len(r.Edges))
	if times.Missing != nil {
		rows = slices.DeleteFunc(rows, func(row int) bool { return times.Missing[row] })
	} else if slices.IsSorted(times.Integers) && slices.IsSorted(times.Reals) {
		return rows
	}
	return times.Sorted(rows, false)
}

// Weights returns each row's weight, which is 1 where there is none.
func (r Relation) Weights() []float64 {
	weights := slices.Repeat([]float64{1}, len(r.Edges))
	column, _ := r.Table.Column(r.Weight) // An absent column has no rows.
	for row := range column.Len() {
		if weight, ok := column.Number(row); ok {
			weights[row] = weight
		}
	}
	return weights
}

// Rows returns the relation of the given rows, in that order, and without its incomplete ones.
func (r Relation) Rows(rows []int) Relation {
	r.Edges = num.Pick(r.Edges, rows, Edge{})
	r.Table = r.Table.Rows(rows)
	r.Incomplete = Incomplete{}
	return r
}

// Where returns the relation of the rows that pass a test, as [Relation.Rows] does.
func (r Relation) Where(keep func(row int) bool) Relation {
	var rows []int
	for row := range r.Edges {
		if keep(row) {
			rows = append(rows, row)
		}
	}
	return r.Rows(rows)
}

// String gives the relation's name, its ends and its size.
func (r Relation) String() string {
	arrow := "–"
	if r.Directed {
		arrow = "→"
	}
	return fmt.Sprintf("%s: %s %s %s, %s", r.Name, r.From, arrow, r.To, prose.Count(len(r.Edges), "row"))
}

// Relations returns those of a [Graph.Typed] graph, or nil for a plain one.
func (g *Graph) Relations() []Relation { return g.relations }

// Relation returns the relation of that name. In a graph of one relation, the name may be empty.
func (g *Graph) Relation(name string) (Relation, error) {
	return named(g, "relation", name, g.relations, func(r Relation) string { return r.Name })
}

// subset keeps the rows whose ends both have a new number. It keeps the incomplete rows only if all nodes stay.
func (r Relation) subset(renumbered []int32, allStay bool) Relation {
	if !allStay {
		r = r.Where(func(row int) bool { return min(renumbered[r.Edges[row].U], renumbered[r.Edges[row].V]) >= 0 })
	}
	r.Edges = renumberEnds(r.Edges, renumbered)
	r.Incomplete.Edges = renumberEnds(r.Incomplete.Edges, renumbered)
	return r
}

func renumberEnds(edges []Edge, renumbered []int32) []Edge {
	edges = slices.Clone(edges)
	for i := range edges {
		for _, end := range [2]*int32{&edges[i].U, &edges[i].V} {
			if *end != NoNode {
				*end = renumbered[*end]
			}
		}
	}
	return edges
}

// check takes each node's set, and the relation's two sets, as indexes.
func (r Relation) check(setOf []int32, from, to int32) error {
	isIn := func(v, set int32) bool { return uint(v) < uint(len(setOf)) && setOf[v] == set }
	for row, e := range r.Edges {
		if !isIn(e.U, from) || !isIn(e.V, to) {
			return fmt.Errorf("row %d joins nodes %d and %d, which are not of %s and %s", row, e.U, e.V, r.From, r.To)
		}
	}
	rest := r.Incomplete
	for _, e := range rest.Edges {
		if min(e.U, e.V) != NoNode || e.U != NoNode && !isIn(e.U, from) || e.V != NoNode && !isIn(e.V, to) {
			return fmt.Errorf("an incomplete row cannot join nodes %d and %d", e.U, e.V)
		}
	}
	if len(rest.Rows) != len(rest.Edges) {
		return fmt.Errorf("it has places for %d of its %d incomplete rows", len(rest.Rows), len(rest.Edges))
	}
	if err := errors.Join(r.Table.Check(len(r.Edges)), rest.Table.Check(len(rest.Edges))); err != nil {
		return err
	}
	return errors.Join(r.Clock.check(r.Table), r.checkWeight(), r.checkLink(len(setOf)))
}

func (r Relation) checkWeight() error {
	if r.Weight == "" {
		return nil
	}
	column, err := r.Table.Column(r.Weight)
	if err == nil && column.Kind != table.Integer && column.Kind != table.Real {
		return fmt.Errorf("its weights, %s, must be numbers, and are of kind %s", prose.Quote(r.Weight), column.Kind)
	}
	return err
}

func (r Relation) checkLink(nodes int) error {
	if !r.Link {
		return nil
	}
	if len(r.Table.Columns) > 0 {
		return errors.New("a link has no table of its own")
	}
	linked := make([]bool, nodes)
	for _, e := range r.Edges {
		if linked[e.U] {
			return fmt.Errorf("a link has one edge from each node, and node %d has more", e.U)
		}
		linked[e.U] = true
	}
	return nil
}

// Package columns makes a node table for a stand-in, in the schema of its original's.
//
// Each column keeps its distribution and its share of missing values. Its values are
// dealt out to the nodes, and swapped until it goes with the degree, the label, the other
// columns and the neighbours' values as it did. Ids and free text are replaced, rare
// categories are pooled, and the most extreme numbers are never used.
//
// Nothing here adds noise, so it gives no formal guarantee of privacy.
package columns

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Options shape a [Model]. Their fields are as in gen.AttributeOptions.
type Options struct {
	MinGroup int
	Order    string
}

const defaultMinGroup = 20

// Check returns what is wrong with the options for a node table, which may have no columns.
func (o Options) Check(t table.Table) error {
	if o.MinGroup < 0 {
		return fmt.Errorf("min_group must be positive, not %d", o.MinGroup)
	}
	_, _, err := parseOrder(o.Order, t)
	return err
}

// A Model is what is kept of a node table. It holds no row, id or free text, and can be saved as JSON.
type Model struct {
	Classes  []string `json:"classes,omitempty"`      // Those with MinGroup nodes or more.
	Groups   []int32  `json:"class_groups,omitempty"` // See column.Groups. The last is for nodes without a label.
	Columns  []column `json:"columns"`
	Sequence []int    `json:"sequence"` // The columns that are drawn, each after those that it must not be below.
	Encodes  bool     `json:"encodes"`  // Whether a graph's features are those of its table.
}

// A column is described by one of Fresh, Levels and Curve, or has no value at all.
type column struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	Use     table.Use  `json:"use"`
	Layout  string     `json:"layout,omitempty"`
	Missing float64    `json:"missing,omitempty"` // The share.

	Fresh  *fresh  `json:"fresh,omitempty"`
	Levels *levels `json:"levels,omitempty"`
	Curve  *curve  `json:"curve,omitempty"`

	// Groups gives the group in which each level is related to other things, and last that of
	// missing values. Of a curve it has one for all that are present. No group is under MinGroup.
	Groups   []int32 `json:"groups,omitempty"`
	Above    []int   `json:"not_below,omitempty"` // Columns.
	Ties     []tie   `json:"ties,omitempty"`
	Likeness float64 `json:"likeness,omitempty"` // Of the values at the ends of an edge.
}

// Fit learns g's node table, and returns nil if it has none.
//
// Time O(n log n + m + nC) for each of C columns.
func (o Options) Fit(ctx context.Context, g *graph.Graph) (*Model, error) {
	t, k := g.Table(), cmp.Or(o.MinGroup, defaultMinGroup)
	if err := o.Check(t); err != nil || t.Columns == nil || g.NumNodes() == 0 {
		return nil, err
	}
	above, sequence, _ := parseOrder(o.Order, t)
	if err := checkOrderHolds(ctx, t, above); err != nil {
		return nil, err
	}
	m := &Model{Encodes: g.HasTableFeatures()}
	m.fitClasses(g, k)
	known := m.anchors(g)
	for _, c := range t.Columns {
		m.Columns = append(m.Columns, column{Name: c.Name, Kind: c.Kind, Use: t.Use(c), Layout: c.Layout})
	}
	var thinned []string
	for _, i := range sequence {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := &m.Columns[i]
		own, whole := c.describe(g, t.Columns[i], m.Classes, k)
		if !whole {
			thinned = append(thinned, c.Name)
		}
		if own != nil {
			c.Above, c.Ties, c.Likeness = above[i], strongestTies(own, known, k), rounded(own.likeness(g))
			known[i], m.Sequence = own, append(m.Sequence, i)
		}
	}
	if thinned != nil {
		progress.Notice(ctx, fmt.Sprintf("Values that under %d nodes have are pooled or left out in %s.", k, prose.List(thinned)))
	}
	return m, nil
}

// describe fills in the column's distribution, and reports whether that has all its levels. It
// returns the column as a variable, or nil if it is not drawn in relation to anything.
func (c *column) describe(g *graph.Graph, from table.Column, classes []string, k int) (own *variable, whole bool) {
	n, missing := from.Len(), 0
	for v := range n {
		if !from.Has(v) {
			missing++
		}
	}
	c.Missing = float64(missing) / float64(n)
	switch {
	case c.Use == table.AsID || c.Use == table.AsIdentifier || c.Use == table.AsFreeText:
		c.Fresh = freshFor(g.Table(), from)
		return nil, true
	case c.Use == table.AsLabel:
		c.Levels = classLevels(g, from, classes)
		return nil, len(classes) == len(g.Labels().Classes)
	case missing == n:
		return nil, true
	case c.Use == table.AsNumber && c.Kind != table.Boolean:
		if n-missing < k {
			return nil, false
		}
		values := numbersOf(from)
		c.Curve, c.Groups = fitCurve(values, from.Kind, k), grouping([]int{n - missing, missing}, k)
		return rankVariable(values, c.Groups), true
	}
	var of []int32
	c.Levels, of, whole = fitLevels(g, from, c.Use, k)
	c.Groups = grouping(append(slices.Clone(c.Levels.Counts), missing), k)
	return levelVariable(of, c.Groups), whole
}

func (m *Model) fitClasses(g *graph.Graph, k int) {
	var sizes []int
	rest := g.NumNodes()
	for class, size := range g.Labels().Sizes() {
		if size >= k {
			m.Classes, sizes, rest = append(m.Classes, g.Labels().Classes[class]), append(sizes, size), rest-size
		}
	}
	m.Groups = grouping(append(sizes, rest), k)
}

// classesOf returns the place of each node's class among the model's, or -1.
func (m *Model) classesOf(g *graph.Graph) []int32 {
	places, of := map[string]int32{}, slices.Repeat([]int32{graph.Unlabeled}, g.NumNodes())
	for i, name := range m.Classes {
		places[name] = int32(i) + 1
	}
	for v, class := range g.Labels().Of {
		if class != graph.Unlabeled {
			of[v] = places[g.Labels().Classes[class]] - 1
		}
	}
	return of
}

// WithoutTheirFeatures returns g less any features that are its table's, which a generator can leave to a [Model].
func WithoutTheirFeatures(g *graph.Graph) *graph.Graph {
	if g.HasTableFeatures() {
		g, _ = g.WithFeatures(graph.Matrix{}) // That cannot fail.
	}
	return g
}

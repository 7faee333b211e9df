// Package columns makes a node table for a synthetic graph, in the schema of the original's.
//
// Each column keeps its marginal distribution (curve.go, levels.go) and its share of missing values. Simulated
// annealing (anneal.go) then permutes it until it has the original's covariances with the degree, the label, other
// columns and the neighbours' values. Ids, free text and contacts (contacts.go) are replaced, and so is
// whatever refers to them (references.go). Rare categories are pooled, and the most extreme numbers are never used.
//
// Nothing here adds noise, so it gives no formal guarantee of privacy.
package columns

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Options shape a [Model]. Their fields are as in gen.AttributeOptions.
type Options struct {
	MinGroup int
	Order    string

	Rules []string // Those that a schema declares.
	Taken *Taken   // What no made-up value may equal, beside the table's own values. It may be nil.
}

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
	Groups   []int32  `json:"class_groups,omitempty"` // As in a column. The last is for unlabelled nodes.
	Columns  []column `json:"columns"`
	Sequence []int    `json:"sequence"` // The columns that are drawn, each after its lower bounds.
	Encodes  bool     `json:"encodes"`  // Whether a graph's features are those of its table.
}

// A column is described by one of Pseudonyms, Levels and Curve, or has no value at all.
type column struct {
	Name    string     `json:"name"`
	Kind    table.Kind `json:"kind"`
	Use     table.Use  `json:"use"`
	Layout  string     `json:"layout,omitempty"`
	Missing float64    `json:"missing,omitempty"` // The share.

	Notation   *table.Notation `json:"notation,omitempty"`
	Identifier bool            `json:"identifier,omitempty"`
	Calendar   calendar        `json:"calendar,omitzero"` // If an order needs it.

	Pseudonyms *pseudonyms `json:"fresh,omitempty"`
	Levels     *levels     `json:"levels,omitempty"`
	Curve      *curve      `json:"curve,omitempty"`
	Reference  *reference  `json:"reference,omitempty"`   // It names the Levels.
	DigitDates *digitDates `json:"digit_dates,omitempty"` // They spell the Curve's times.

	// Groups pools the levels for the covariances, so that none is under MinGroup. The last
	// entry is for missing values, and a curve has one other, for all that are present.
	Groups          []int32       `json:"groups,omitempty"`
	Above           []int         `json:"not_below,omitempty"` // Columns.
	Associations    []association `json:"ties,omitempty"`
	Autocorrelation float64       `json:"likeness,omitempty"` // Across an edge.
}

// LatestVersion is the greatest that [Model.Version] returns.
const LatestVersion = 3

// Version returns the least version that a file needs to hold the model, which may be nil.
func (m *Model) Version() int {
	version := 1
	for i := 0; m != nil && i < len(m.Columns); i++ {
		version = max(version, m.Columns[i].version())
	}
	return version
}

func (c column) version() int {
	switch {
	case c.Reference != nil, c.DigitDates != nil:
		return 3
	case c.Notation != nil, c.Identifier, c.Calendar != calendar{}, c.Curve != nil && c.Curve.Months > 0,
		c.Pseudonyms != nil && (c.Pseudonyms.Suffix != "" || c.Pseudonyms.Phones != nil):
		return 2
	}
	return 1
}

// Fit learns g's node table, and returns nil if it has none.
//
// Time O(n log n + m + nC) for each of C columns.
func (o Options) Fit(ctx context.Context, g *graph.Graph, _ given.Rows) (*Model, error) {
	t, k := g.Table(), cmp.Or(o.MinGroup, strata.DefaultMinGroup)
	if err := o.Check(t); err != nil || t.Columns == nil || g.NumNodes() == 0 {
		return nil, err
	}
	above, sequence, _ := parseOrder(o.Order, t)
	if err := checkOrderHolds(ctx, t, above); err != nil {
		return nil, err
	}
	m := &Model{Encodes: g.HasTableFeatures()}
	m.fitClasses(g, k)
	known := m.covariates(g)
	inOrder := ordered(above)
	namings, t := findNamings(g, inOrder)
	noticeNamings(ctx, namings, t.Names())
	for i, c := range t.Columns {
		if _, names := namings[i]; names {
			c = g.Table().Columns[i]
		}
		m.Columns = append(m.Columns, column{
			Name: c.Name, Kind: c.Kind, Use: t.Use(c), Layout: c.Layout, Notation: c.Notation, Identifier: c.Identifier,
		})
	}
	m.fitCalendars(t, above)
	var thinned []string
	for _, i := range sequence {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		c := &m.Columns[i]
		var own *variable
		whole := true
		switch how, names := namings[i]; {
		case names:
			own = c.fitReference(t, t.Columns[i], how, k)
		case c.Use == table.AsLabel:
			c.Levels, whole = classLevels(g, t.Columns[i], m.Classes), len(m.Classes) == len(g.Labels().Classes)
			c.Missing = float64(missingIn(t.Columns[i])) / float64(g.NumNodes())
		default:
			own, whole = c.fitMarginal(t, t.Columns[i], g.Split(), inOrder[i], k)
		}
		if !whole {
			thinned = append(thinned, c.Name)
		}
		if own != nil {
			c.Above = above[i]
			c.Associations = own.strongestAssociations(known, k)
			c.Autocorrelation = rounded(own.autocorrelation(g))
			known[i] = own
			m.Sequence = append(m.Sequence, i)
		}
	}
	if thinned != nil {
		names := prose.List(thinned)
		progress.Notice(ctx, fmt.Sprintf("Values that under %d nodes have are pooled or left out in %s.", k, names))
	}
	return m, nil
}

// fitMarginal fills in the column's distribution, and reports whether that has all its levels. It
// returns the column as a variable, or nil if it is not drawn in relation to anything.
func (c *column) fitMarginal(
	t table.Table, from table.Column, split []graph.Role, inOrder bool, k int,
) (own *variable, whole bool) {
	isNumber := c.Use == table.AsNumber && c.Kind != table.Boolean
	if isNumber && !inOrder {
		if dates, digits := readDigitDates(from); digits != nil {
			from, c.DigitDates = dates, digits
		}
		isNumber = !needsLevels(from, k) && !holdsCodes(from)
	}
	n, missing := from.Len(), missingIn(from)
	c.Missing = float64(missing) / float64(n)
	switch {
	case c.Use == table.AsID || c.Use == table.AsIdentifier || c.Use == table.AsFreeText:
		c.Pseudonyms = pseudonymsFor(t, from, k)
		return nil, true
	case missing == n:
		return nil, true
	case isNumber:
		if n-missing < k {
			return nil, false
		}
		values := numbersOf(from)
		c.Curve = fitCurve(values, from.Kind, k)
		c.Curve.Months = monthsIn(from)
		c.Groups = grouping([]int{n - missing, missing}, k)
		return rankVariable(values, c.Groups), !c.Curve.flattens(values)
	}
	var of []int32
	c.Levels, of, whole = fitLevels(from, c.Use, split, k)
	c.Groups = grouping(append(slices.Clone(c.Levels.Counts), missing), k)
	return levelVariable(of, c.Groups), whole
}

func missingIn(c table.Column) (missing int) {
	for v := range c.Len() {
		if !c.Has(v) {
			missing++
		}
	}
	return missing
}

func (m *Model) fitClasses(g *graph.Graph, k int) {
	var sizes []int
	rest := g.NumNodes()
	for class, size := range g.Labels().Sizes() {
		if size >= k {
			m.Classes = append(m.Classes, g.Labels().Classes[class])
			sizes = append(sizes, size)
			rest -= size
		}
	}
	m.Groups = grouping(append(sizes, rest), k)
}

// classesOf returns the place of each node's class among the model's, or -1.
func (m *Model) classesOf(g *graph.Graph) []int32 {
	places := map[string]int32{}
	for i, name := range m.Classes {
		places[name] = int32(i) + 1
	}
	of := slices.Repeat([]int32{graph.Unlabeled}, g.NumNodes())
	for v, class := range g.Labels().Of {
		if class != graph.Unlabeled {
			of[v] = places[g.Labels().Classes[class]] - 1
		}
	}
	return of
}

// WithoutTableFeatures returns g less any features that are its table's, which a generator leaves to a [Model].
func WithoutTableFeatures(g *graph.Graph) *graph.Graph {
	if g.HasTableFeatures() {
		g, _ = g.WithFeatures(graph.Matrix{}) // That cannot fail.
	}
	return g
}

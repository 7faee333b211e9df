// Package columns makes a table for a synthetic graph's nodes or edges, in the schema of the original's.
//
// Each column keeps its marginal distribution (marginal.go) and its share of missing values. Where edges join the rows,
// simulated annealing (anneal.go) then permutes it until it has the original's covariances with the degree, the label,
// other columns and the neighbours' values. In a typed graph's other tables, a tree (tree.go) draws it from what is
// known of each row. Ids, free text and contacts (contacts.go) are replaced, and so is whatever refers to them
// (references.go). Rare categories are pooled, and the most extreme numbers are never used.
//
// Nothing here adds noise, so it gives no formal guarantee of privacy.
package columns

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/gen/internal/rules"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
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
	_, err := parseOrder(o.Order, t)
	return err
}

// A Model is what is kept of a table. It holds no row, id or free text, and can be saved as JSON.
type Model struct {
	Classes  []string `json:"classes,omitempty"`      // Those with MinGroup nodes or more.
	Groups   []int32  `json:"class_groups,omitempty"` // As in a column. The last is for unlabelled nodes.
	Columns  []column `json:"columns"`
	Sequence []int    `json:"sequence"` // The columns that are drawn, in order.
	Encodes  bool     `json:"encodes"`  // Whether a graph's features are those of its table.

	Given []predictor `json:"given,omitempty"`
	Trees bool        `json:"trees,omitempty"` // Whether the columns of the sequence have trees, and no associations.

	Rules *rules.Model `json:"rules,omitempty"`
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
	Calendar   rule.Calendar   `json:"calendar,omitzero"` // Only before version 4.
	Known      *table.Known    `json:"known,omitempty"`

	Pseudonyms *pseudonyms `json:"fresh,omitempty"`
	Levels     *levels     `json:"levels,omitempty"`
	Curve      *curve      `json:"curve,omitempty"`
	Reference  *reference  `json:"reference,omitempty"`   // It names the Levels.
	DigitDates *digitDates `json:"digit_dates,omitempty"` // They spell the Curve's times.

	// Groups pools the levels for the covariances, so that none is under MinGroup. The last
	// entry is for missing values, and a curve has one other, for all that are present.
	Groups          []int32       `json:"groups,omitempty"`
	Above           []int         `json:"not_below,omitempty"` // Columns, only before version 4.
	Associations    []association `json:"ties,omitempty"`
	Autocorrelation float64       `json:"likeness,omitempty"` // Across an edge.

	Echo    *echo    `json:"echo,omitempty"`
	Tree    *tree    `json:"tree,omitempty"`
	Repeats []repeat `json:"repeats,omitempty"` // Of Pseudonyms.
}

// Replaces reports whether the model, which may be nil, makes up a column's values. Such a column must not be given to
// another table's model, which would keep its common values.
func (m *Model) Replaces(name string) bool {
	return m != nil && slices.ContainsFunc(m.Columns, func(c column) bool { return c.Name == name && c.isMadeUp() })
}

func (c column) isMadeUp() bool { return c.Pseudonyms != nil || c.Reference != nil }

// LatestVersion is the greatest that [Model.Version] returns.
const LatestVersion = 4

// Version returns the least version that a file needs to hold the model, which may be nil.
func (m *Model) Version() int {
	version := 1
	if m != nil && (m.Given != nil || m.Trees || m.Rules != nil) {
		version = 4
	}
	for i := 0; m != nil && i < len(m.Columns); i++ {
		version = max(version, m.Columns[i].version())
	}
	return version
}

func (c column) version() int {
	switch {
	case c.Known != nil, c.Echo != nil, c.Repeats != nil, c.Curve != nil && (c.Curve.Round != nil || c.Curve.Clock):
		return 4
	case c.Pseudonyms.needsVersion4(), c.Reference.needsVersion4():
		return 4
	case c.Reference != nil, c.DigitDates != nil:
		return 3
	case c.Notation != nil, c.Identifier, c.Calendar != rule.Calendar{}, c.Curve != nil && c.Curve.Months > 0,
		c.Pseudonyms != nil && (c.Pseudonyms.Suffix != "" || c.Pseudonyms.Phones != nil):
		return 2
	}
	return 1
}

// Fit learns g's node table, and returns nil if it has none. Nothing is known of a plain graph's rows.
//
// Time O(n log n + m + nC) for each of C columns.
func (o Options) Fit(ctx context.Context, g *graph.Graph, known given.Rows) (*Model, error) {
	t, q := g.Table(), quorum{cmp.Or(o.MinGroup, strata.DefaultMinGroup), known.People.Crowd()}
	if err := o.Check(t); err != nil || t.Columns == nil || g.NumNodes() == 0 {
		return nil, err
	}
	if err := checkKnown(known, g.NumNodes()); err != nil {
		return nil, err
	}
	declared, err := o.declared(ctx, t, known)
	if err != nil {
		return nil, err
	}
	inOrder := quantities(declared, t)
	m := &Model{Encodes: g.HasTableFeatures(), Given: fitPredictors(known, q)}
	hasLeaves := known.Count >= 10*q.k || known.Groups != nil // In a smaller table, annealing is closer.
	m.Trees = hasLeaves && known.Count > 0 && g.NumEdges() == 0
	m.fitClasses(g, q)
	f := fitting{quorum: q, split: g.Split(), typed: known.Count > 0, trees: m.Trees, chains: chainsOf(known)}
	f.table, f.names = t, o.Taken.namer(t, q.k, known.People)
	seen, err := m.fitMarginals(ctx, g, f, inOrder)
	if err != nil {
		return nil, err
	}
	if err := m.fitRules(ctx, t, known, declared, q.k); err != nil {
		return nil, err
	}
	features, _ := m.features(known, m.classesOf(g)) // The model names only columns that are there.
	if m.Trees {
		err = m.fitTrees(ctx, seen, known, features, f)
	} else {
		err = m.fitAssociations(ctx, g, seen, m.covariates(g, features))
	}
	if err != nil {
		return nil, err
	}
	if f.typed && !m.Trees {
		m.fitEchoes(ctx, seen, known.Columns, features, f)
	}
	return m, ctx.Err()
}

// fitMarginals gives the model its columns. It returns those that are to be drawn, and nil for the others.
func (m *Model) fitMarginals(
	ctx context.Context, g *graph.Graph, f fitting, inOrder map[int]bool,
) ([]*observed, error) {
	namings, t := f.names.findNamings(g, inOrder)
	noticeNamings(ctx, namings, t.Names())
	f.table, m.Columns = t, make([]column, len(t.Columns))
	seen := make([]*observed, len(t.Columns))
	var thinned []string
	for i, from := range t.Columns {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		how, names := namings[i]
		if names {
			from = g.Table().Columns[i]
		}
		c, whole := &m.Columns[i], true
		*c = column{
			Name: from.Name, Kind: from.Kind, Use: t.Use(from), Layout: from.Layout, Notation: from.Notation,
			Identifier: from.Identifier, Known: from.Known,
		}
		switch {
		case names:
			seen[i] = f.reference(c, t.Columns[i], how)
		case c.Use == table.AsLabel:
			c.Levels, whole = classLevels(g, from, m.Classes), len(m.Classes) == len(g.Labels().Classes)
			c.Missing = float64(missingIn(from)) / float64(g.NumNodes())
		default:
			seen[i], whole = f.marginal(c, from, inOrder[i])
		}
		if !whole {
			thinned = append(thinned, c.Name)
		}
	}
	if thinned != nil {
		who := map[bool]string{false: "nodes", true: "people"}[f.typed]
		names := prose.List(thinned)
		progress.Notice(ctx, fmt.Sprintf("Values that under %d %s have are pooled or left out in %s.", f.k, who, names))
	}
	return seen, nil
}

func (m *Model) fitClasses(g *graph.Graph, q quorum) {
	var sizes []int
	labels, rest := g.Labels(), g.NumNodes()
	for class, nodes := range given.Members(labels.Of, len(labels.Classes)) {
		if q.met(nodes) {
			m.Classes = append(m.Classes, labels.Classes[class])
			sizes = append(sizes, len(nodes))
			rest -= len(nodes)
		}
	}
	m.Groups = grouping(append(sizes, rest), q.k)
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

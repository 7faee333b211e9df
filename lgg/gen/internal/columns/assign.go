package columns

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"sync"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cart"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Assign gives a synthetic graph a node table, and the ids, split and features that the
// original took from its own. Labels of classes that the model lacks are removed. A nil model does nothing.
//
// Time O(n log n + m) for each column.
func (m *Model) Assign(ctx context.Context, g *graph.Graph, known given.Rows, src random.Source) (*graph.Graph, error) {
	if m == nil {
		return g, ctx.Err()
	}
	n := g.NumNodes()
	if err := checkKnown(known, n); err != nil {
		return nil, err
	}
	if err := sys.CheckMemory("a table of "+prose.Count(n, "row"), float64(n)*m.bytesPerRow()); err != nil {
		return nil, err
	}
	features, err := m.features(known, m.classesOf(g))
	if err != nil {
		return nil, err
	}
	drawn, all := make([][]float64, len(m.Columns)), chainsOf(known)
	if m.Trees {
		err = m.drawTrees(ctx, drawn, known, features, all, src)
	} else {
		err = m.anneal(ctx, drawn, g, known, features, src)
	}
	if err != nil {
		return nil, err
	}
	for i, c := range m.Columns {
		if c.Repeats != nil {
			drawn[i] = drawNameRepeats(c.Repeats, all, n, src.For("repeats").At(i).Rand())
		} else if drawn[i] == nil {
			drawn[i] = slices.Repeat([]float64{absent}, n)
		}
	}
	return m.attach(ctx, g, drawn, known, src)
}

func (m *Model) bytesPerRow() float64 {
	if m.Trees {
		return float64(32*len(m.Columns) + len(m.Given) + 100)
	}
	return float64(64*len(m.Columns) + 32*len(m.Given) + 16*usualAssociations)
}

// anneal fills in the values of each column of the sequence.
func (m *Model) anneal(
	ctx context.Context, drawn [][]float64, g *graph.Graph, rows given.Rows, features []cart.Feature,
	src random.Source,
) error {
	n, known := g.NumNodes(), m.covariates(g, features)
	hasEchoes := slices.ContainsFunc(m.Columns, func(c column) bool { return c.Echo != nil })
	communities := sync.OnceValues(func() (stats.Partition, error) {
		return stats.Communities(ctx, g, src.For("communities"))
	})
	for _, i := range m.Sequence {
		c, rng := m.Columns[i], src.At(i).Rand()
		known[i] = c.draw(n, rng)
		temperature, cooling := 1.0, 0.8
		if c.Autocorrelation > known[i].autocorrelation(g)+0.25 {
			parts, err := communities() // Swaps are slow to build large regions, and quick to blur them.
			if err != nil {
				return err
			}
			known[i].sortBy(parts.Of)
			temperature, cooling = 0.3, 0.975
		}
		newAnnealer(known[i], c, known, g).run(ctx, temperature, cooling, rng)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		values := known[i].values()
		if echoed := m.echoedValues(&c, drawn, rows.Columns, n); echoed != nil {
			copyEchoes(values, echoed, c.Echo.choose(echoed, features, n, rng))
		}
		values, err := m.keepSingles(ctx, &c, values, rows, src.At(i))
		if err != nil {
			return err
		}
		if c.Echo != nil || m.Rules.Singles(c.Name) != nil {
			known[i] = c.variable(values)
		}
		if hasEchoes {
			features = append(features, c.valueFeature(values))
		}
		drawn[i] = values
	}
	return nil
}

// draw gives out the column's values, each to a random node. The nodes left over have none.
func (c column) draw(n int, rng *rand.Rand) *variable {
	var sorted []float64
	present := n - int(math.Round(c.Missing*float64(n)))
	if c.Curve != nil {
		sorted = c.Curve.quantiles(present)
		slices.Sort(sorted)
	} else {
		sorted = num.Apportion[float64](c.Levels.Counts, present)
	}
	values := slices.Repeat([]float64{absent}, n)
	nodes := rng.Perm(n)
	for i, x := range sorted {
		j := i + rng.IntN(n-i)
		nodes[i], nodes[j] = nodes[j], nodes[i]
		values[nodes[i]] = x
	}
	return c.variable(values)
}

// sortBy moves the values that are present so that they ascend from one part of the nodes to the next.
func (v *variable) sortBy(parts []int32) {
	var nodes []int
	var cells []cell
	for node, c := range v.cells {
		if !math.IsNaN(c.value) {
			nodes = append(nodes, node)
			cells = append(cells, c)
		}
	}
	slices.SortStableFunc(nodes, func(a, b int) int { return cmp.Compare(parts[a], parts[b]) })
	slices.SortStableFunc(cells, func(a, b cell) int { return cmp.Compare(a.value, b.value) })
	for i, node := range nodes {
		v.cells[node] = cells[i]
	}
}

// levelsOf gives -1 for a missing value.
func levelsOf(values []float64) []int32 {
	of := slices.Repeat([]int32{-1}, len(values))
	for v, x := range values {
		if !math.IsNaN(x) {
			of[v] = int32(x)
		}
	}
	return of
}

// attach turns what was drawn into g's table.
func (m *Model) attach(
	ctx context.Context, g *graph.Graph, drawn [][]float64, known given.Rows, src random.Source,
) (_ *graph.Graph, err error) {
	classes := m.classesOf(g)
	if g, err = g.WithLabels(graph.Labels{Of: classes, Classes: m.Classes}); err != nil {
		return nil, err
	}
	var t table.Table
	for i, c := range m.Columns {
		values := drawn[i]
		made := c.column(values, classes, src.At(i))
		t.Columns = append(t.Columns, made)
		switch {
		case c.Use == table.AsID:
			t.ID = c.Name
			g, err = g.WithIDs(made.Cells())
		case c.Use == table.AsLabel:
			t.Label = c.Name
		case c.Use == table.AsSplit && c.Levels != nil:
			t.Split = c.Name
			g, err = g.WithSplit(c.Levels.split(levelsOf(values)))
		}
		if err != nil {
			return nil, err
		}
	}
	for i, c := range m.Columns { // A key may come after a column that refers to it.
		if r := c.Reference; r != nil {
			of, key := levelsOf(drawn[i]), r.key(t.Columns, g)
			made := r.column(c.Kind, of, len(c.Levels.Counts), key, src.For("targets").At(i).Rand())
			made.Name, made.Identifier = c.Name, c.Identifier && made.Kind == c.Kind
			t.Columns[i] = made
		}
	}
	if t, err = m.keepRules(ctx, t, known, src.For("rules")); err != nil {
		return nil, err
	}
	if g, err = g.WithTable(t); err != nil || !m.Encodes {
		return g, err
	}
	return g.WithTableFeatures()
}

func (l *levels) split(of []int32) []graph.Role {
	split := make([]graph.Role, len(of))
	for v, level := range of {
		if level >= 0 {
			split[v] = graph.Role(l.Roles[level])
		}
	}
	return split
}

// column returns the table's column for the values that were drawn, if any were.
func (c column) column(values []float64, classes []int32, src random.Source) table.Column {
	rows := make([]int, len(values)) // Into made, or -1 for a missing value.
	for v := range rows {
		rows[v] = v
	}
	made := table.Column{Kind: c.Kind}
	switch {
	case c.Pseudonyms != nil:
		made = c.Pseudonyms.column(len(rows))
		if c.Identifier && c.Kind == table.Real && made.Kind == table.Integer {
			made = table.Column{Kind: table.Real, Reals: numbersOf(made)}
		}
		if c.Kind == table.Category && c.Use != table.AsID {
			made = asKind(c.Kind, made.Cells())
		}
		for v := 0; v < len(rows) && c.Repeats != nil; v++ {
			rows[v] = int(values[v])
		}
		missing := int(math.Round(c.Missing * float64(len(rows))))
		for _, v := range src.Shuffled(len(rows))[:missing] {
			rows[v] = -1
		}
	case c.Levels != nil:
		made = c.Levels.Values
		if c.Use != table.AsLabel {
			classes = levelsOf(values)
		}
		for v, level := range classes {
			rows[v] = int(level)
		}
	default:
		if c.DigitDates != nil {
			c.DigitDates.spell(values, src.For("placeholders"))
		}
		if c.Kind == table.Boolean {
			made.Levels = []string{"false", "true"}
		}
		for v, x := range values {
			if math.IsNaN(x) {
				rows[v], x = -1, 0
			}
			if c.Kind == table.Real {
				made.Reals = append(made.Reals, x)
			} else {
				made.Integers = append(made.Integers, int64(x))
			}
		}
	}
	made.Name, made.Layout, made.Notation, made.Identifier = c.Name, c.Layout, c.Notation, c.Identifier
	made.Known = c.Known
	return made.Rows(rows)
}

package preview

import (
	"cmp"
	"context"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/dp/advisor"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Simulated returns a public graph that roughly fits the facts: see [advisor.Facts.Graph]. Their clustering is 0.1
// unless it is given.
//
// If a schema is named, the graph has the columns that it declares, and one row of its relation for each edge. No file
// but the schema is opened. A node's values are skewed, and go somewhat with its degree and its neighbours' values.
// Time O(c·(n log n + m)) for c columns.
func Simulated(ctx context.Context, facts advisor.Facts, schema string) (g *graph.Graph, err error) {
	src := random.Seed(1)
	facts.Clustering = cmp.Or(facts.Clustering, 0.1)
	if g, err = facts.Graph(src); err != nil {
		return nil, err
	}
	if schema != "" {
		if g, err = withSchema(ctx, g, schema, src.For("columns").Rand()); err != nil {
			return nil, err
		}
	}
	return g.WithName("a simulated graph").WithPublic(true), ctx.Err()
}

func withSchema(ctx context.Context, g *graph.Graph, schema string, rng *rand.Rand) (*graph.Graph, error) {
	t, r, err := graphio.ReadDeclared(ctx, schema)
	if err != nil {
		return nil, err
	}
	reading := graph.Reading{Nodes: graph.Declarations{Columns: slices.Clone(t.Columns)}}
	for i, c := range t.Columns {
		t.Columns[i] = drawn(c, traitOf(g, rng))
	}
	r.Edges = pairs.All(g)
	for row, e := range r.Edges {
		if rng.IntN(2) == 0 {
			r.Edges[row] = graph.Edge{U: e.V, V: e.U}
		}
	}
	for i, c := range r.Table.Columns {
		quantiles := make([]float64, len(r.Edges))
		for row := range quantiles {
			quantiles[row] = rng.Float64()
		}
		r.Table.Columns[i] = drawn(c, quantiles)
	}
	if g, err = g.WithTable(t); err != nil {
		return nil, err
	}
	if g, err = g.WithRelations(nil, r); err != nil {
		return nil, err
	}
	return g.WithReading(reading)
}

// traitOf returns each node's quantile in a sum of its own luck, its neighbours' and its degree.
func traitOf(g *graph.Graph, rng *rand.Rand) []float64 {
	const ofNeighbors, ofDegree = 0.6, 0.4
	n := g.NumNodes()
	luck, degrees, scores := make([]float64, n), make([]float64, n), make([]float64, n)
	for v := range luck {
		luck[v], degrees[v] = rng.NormFloat64(), math.Log1p(float64(g.Degree(v)))
	}
	mean, deviation := stat.PopMeanStdDev(degrees, nil)
	for v := range scores {
		for _, u := range g.Neighbors(v) {
			scores[v] += ofNeighbors * luck[u] / math.Sqrt(float64(g.Degree(v)))
		}
		scores[v] += luck[v] + ofDegree*(degrees[v]-mean)/cmp.Or(deviation, 1)
	}
	quantiles := num.Midranks(scores)
	least := slices.Min(quantiles)
	for v, rank := range quantiles {
		quantiles[v] = (rank - least + 0.5) / float64(n)
	}
	return quantiles
}

// drawn gives a declared column a value at each quantile. Low values and early levels are the commonest. With nothing
// declared but its kind, a number is log-normal about 100, a date is in the 2010s, and a category has five levels.
func drawn(c table.Column, quantiles []float64) table.Column {
	const microsecondsPerDay = float64(24 * time.Hour / time.Microsecond)
	known := *cmp.Or(c.Known, &table.Known{})
	switch {
	case c.Kind == table.Boolean && c.Levels == nil:
		c.Levels = []string{"false", "true"}
	case c.Kind == table.Category && known.Levels == nil:
		c.Levels = []string{"a", "b", "c", "d", "e"}
	case c.Kind == table.Category:
		c.Levels = known.Levels
	case c.Kind == table.Date && known.Range == nil:
		known.Range = []float64{40 * 365.25, 50 * 365.25}
	}
	for _, q := range quantiles {
		x := 100 * math.Exp(distuv.UnitNormal.Quantile(max(q, 1e-9)))
		if known.Range != nil {
			x = known.Range[0] + q*q*(known.Range[1]-known.Range[0])
		}
		switch c.Kind {
		case table.Real:
			c.Reals = append(c.Reals, x)
		case table.Integer:
			c.Integers = append(c.Integers, int64(math.Round(x)))
		case table.Date:
			c.Integers = append(c.Integers, int64(max(math.Floor(x), known.Range[0])*microsecondsPerDay))
		default:
			c.Integers = append(c.Integers, int64(q*q*float64(len(c.Levels))))
		}
	}
	return c
}

package frame

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A Statistic is a column that [Frame.With] can add.
type Statistic struct {
	name     string
	compute  func(context.Context, Frame) (column, error)
	skeletal bool // Whether it sees only the skeleton of a typed graph.
}

// The statistics of nodes. Each column has its statistic's name in small letters. Package stats has their definitions
// and costs: closeness and betweenness take time O(nm). Of these, only Strength uses weights.
var (
	Degree      = ofGraph("degree", degrees)
	Strength    = ofGraph("strength", strengths) // The sum of the weights of a node's edges.
	PageRank    = ofScores("pagerank", stats.PageRank)
	Eigenvector = ofScores("eigenvector", stats.EigenvectorCentrality)
	Closeness   = ofScores("closeness", stats.Closeness)
	Betweenness = ofScores("betweenness", stats.Betweenness)
	Clustering  = ofScores("clustering", clustering)
	Triangles   = ofGraph("triangles", triangles)
	Core        = ofGraph("core", cores)
	CutNode     = ofGraph("cut_node", cutNodes)    // Whether its component falls apart without it.
	Component   = ofGraph("component", components) // A category, numbered from 0 for the largest.
	Community   = Louvain(random.Seed(1))          // A category, numbered from 0 for the largest.
)

// With adds statistics as columns. They are those of the whole graph, even if rows have been left out.
// It will not replace one of the graph's own columns.
func (f Frame) With(ctx context.Context, statistics ...Statistic) Frame {
	for _, s := range statistics {
		if f.err != nil || s.compute == nil || s.name == "" {
			return f.failed(errors.New("a statistic is empty, or has no name"))
		}
		if i := f.index(s.name); i >= 0 && f.columns[i].own {
			return f.failed(fmt.Errorf("the table has a column %q already; Drop that first, or give the statistic "+
				"another name with .As(%q)", s.name, unusedName(s.name, f.names())))
		}
		c, err := s.compute(ctx, f)
		if err != nil {
			return f.failed(fmt.Errorf("%s: %w", s.name, err))
		}
		c.Name = s.name
		f = f.with(c)
		if s.skeletal {
			f = f.seeingSkeleton(s.name)
		}
	}
	return f
}

// As returns the statistic with another name for its column.
func (s Statistic) As(name string) Statistic {
	s.name = name
	return s
}

// String returns the name of the statistic's column.
func (s Statistic) String() string { return s.name }

// checkNodes returns the frame's error, or one if its rows are not nodes.
func (f Frame) checkNodes(what string) error {
	if f.err != nil || f.unit == ofNodes {
		return f.err
	}
	if f.typed.relation != "" {
		return fmt.Errorf("%s needs a frame of nodes, and this is of the rows of %s", what, f.typed.relation)
	}
	if f.unit == ofEdges {
		return fmt.Errorf("%s needs a frame of nodes, so it comes before Edges", what)
	}
	return fmt.Errorf("%s needs a frame of nodes, and this is a summary or a plain table", what)
}

func ofGraph(name string, compute func(context.Context, *graph.Graph) (table.Column, error)) Statistic {
	return Statistic{name: name, skeletal: true, compute: func(ctx context.Context, f Frame) (c column, err error) {
		if err := f.checkNodes("a statistic"); err != nil {
			return c, err
		}
		parts := make([]table.Column, len(f.graphs))
		for i, g := range f.graphs {
			if parts[i], err = compute(ctx, g); err != nil {
				return c, err
			}
		}
		return column{Column: concatenate(parts...), lineage: lineage{others: true}}, nil
	}}
}

func ofScores(name string, scores func(context.Context, *graph.Graph) ([]float64, error)) Statistic {
	return ofGraph(name, func(ctx context.Context, g *graph.Graph) (table.Column, error) {
		values, err := scores(ctx, g)
		return table.FromFloats(values), err
	})
}

func degrees(_ context.Context, g *graph.Graph) (table.Column, error) {
	return integers(mapped(table.AllRows(g.NumNodes()), g.Degree)), nil
}

func strengths(_ context.Context, g *graph.Graph) (table.Column, error) {
	return table.FromFloats(mapped(table.AllRows(g.NumNodes()), func(v int) float64 {
		return either(g.Weighted(), floats.Sum(g.Weights(v)), float64(g.Degree(v)))
	})), nil
}

func clustering(ctx context.Context, g *graph.Graph) ([]float64, error) {
	t, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return nil, err
	}
	return t.Clustering(), nil
}

func triangles(ctx context.Context, g *graph.Graph) (table.Column, error) {
	t, err := stats.CountTriangles(ctx, g)
	return integers(t.At), err
}

func cores(_ context.Context, g *graph.Graph) (table.Column, error) {
	return integers(stats.Cores(g)), nil
}

func cutNodes(_ context.Context, g *graph.Graph) (table.Column, error) {
	return booleans(mapped(stats.CutNodes(g), truth)), nil
}

func components(_ context.Context, g *graph.Graph) (table.Column, error) {
	return partsBySize(stats.Components(g)), nil
}

func partsBySize(p stats.Partition) table.Column {
	numbers := make([]int64, len(p.Sizes))
	for number, part := range integers(p.Sizes).Sorted(table.AllRows(len(p.Sizes)), true) {
		numbers[part] = int64(number)
	}
	of := mapped(p.Of, func(part int32) int64 { return numbers[part] })
	return table.Column{Kind: table.Category, Integers: of, Levels: integers(table.AllRows(len(numbers))).Cells()}
}

// Louvain is [Community] with another seed: see [stats.Communities].
func Louvain(src random.Source) Statistic {
	return ofGraph("community", func(ctx context.Context, g *graph.Graph) (table.Column, error) {
		p, err := stats.Communities(ctx, g, src)
		return partsBySize(p), err
	})
}

// DistanceFrom is the column distance: the fewest edges on a path from the node with this id, and missing if there is
// no path. Time O(n + m).
func DistanceFrom(id string) Statistic {
	return fromNode("distance", id, func(g *graph.Graph, source int) (table.Column, error) {
		steps := stats.Distances(g, source)
		return blanked(integers(steps), mapped(steps, func(d int32) bool { return d < 0 })), nil
	})
}

// fromNode is ofGraph for a statistic that starts from the node with an id.
func fromNode(name, id string, compute func(g *graph.Graph, source int) (table.Column, error)) Statistic {
	return Statistic{name: name, skeletal: true, compute: func(ctx context.Context, f Frame) (column, error) {
		return ofGraph(name, func(_ context.Context, g *graph.Graph) (table.Column, error) {
			source, err := f.nodeOf(g, id)
			if err != nil {
				return table.Column{}, err
			}
			return compute(g, source)
		}).compute(ctx, f)
	}}
}

// OfNeighbors sums up each node's neighbours, as "mean(age)" or "n = sum(plan == 'free')" does.
// Without a name, its column is called neighbors_mean(age) or the like. Time and space O(n + m).
func OfNeighbors(summary string) Statistic {
	name, expression := splitName(summary)
	if expression == summary {
		name = "neighbors_" + name
	}
	return Statistic{name: name, skeletal: true, compute: func(_ context.Context, f Frame) (column, error) {
		if err := f.checkNodes("a statistic"); err != nil {
			return column{}, err
		}
		s := scope{Frame: f, grouped: true}
		s.rows = nil
		var ends []int
		for g, first := range f.eachGraph {
			s.rows = slices.Grow(s.rows, 2*g.NumEdges())
			for u := range g.NumNodes() {
				for _, v := range g.Neighbors(u) {
					s.rows = append(s.rows, first+int(v))
				}
				ends = append(ends, len(s.rows))
			}
		}
		rest, start := table.AllRows(len(s.rows)), 0
		for _, end := range ends {
			s.groups, start = append(s.groups, rest[start:end]), end
		}
		v, err := s.summarize(expression)
		return column{Column: v.Column, lineage: v.and(lineage{others: true})}, err
	}}
}

// Values makes a column of your own values, one for each row in the frame's present order. NaN is a missing value.
func Values[T int | int32 | int64 | float32 | float64 | bool | string | time.Time](name string, values []T) Statistic {
	var c table.Column
	switch values := any(values).(type) {
	case []int:
		c = integers(values)
	case []int32:
		c = integers(values)
	case []int64:
		c = integers(values)
	case []float32:
		c = table.FromFloats(mapped(values, func(x float32) float64 { return float64(x) }))
	case []float64:
		c = table.FromFloats(slices.Clone(values))
	case []bool:
		c = booleans(mapped(values, truth))
	case []string:
		c = categories(blanked(texts(values), mapped(values, func(word string) bool { return word == "" })))
	case []time.Time:
		c = table.Column{Kind: table.Date, Integers: mapped(values, time.Time.UnixMicro)}
	}
	return Statistic{name: name, compute: func(_ context.Context, f Frame) (column, error) {
		if c.Len() != len(f.rows) {
			return column{}, fmt.Errorf("the frame has %s, and was given %s", prose.Count(len(f.rows), "row"),
				prose.Count(c.Len(), "value"))
		}
		return f.stored(value{Column: c, lineage: lineage{outside: true}}, c), nil
	}}
}

package frame

import (
	"context"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
	"github.com/lgg-go/lggbench/lgg/table"
)

// WeightedCommunity is [Community] where an edge binds as strongly as it weighs: see [stats.WeightedCommunities].
var WeightedCommunity = ofGraph("community", func(ctx context.Context, g *graph.Graph) (table.Column, error) {
	p, err := stats.WeightedCommunities(ctx, g, nil, random.Seed(1))
	return partsBySize(p), err
})

// LengthFrom is the column length: the least sum of weights on a path from the node with this id, and missing if
// there is no path. See [stats.Lengths].
func LengthFrom(id string) Statistic {
	return fromNode("length", id, func(g *graph.Graph, source int) (table.Column, error) {
		lengths, _, err := stats.Lengths(g, source)
		return table.FromFloats(lengths), err
	})
}

// WeightedPath is [Frame.Path] with the least sum of weights. It adds the column length, with that sum so far.
func (f Frame) WeightedPath(from, to string) Frame {
	f, lengths := f.path("WeightedPath", from, to, (*graph.Graph).Plain)
	if f.err != nil {
		return f
	}
	c := named(unusedName("length", f.names()), table.FromFloats(lengths))
	return f.with(f.stored(value{Column: c, lineage: lineage{others: true}}, c))
}

// Modularity returns how well each column's groups divide the graph of the frame's rows: see [stats.Modularity].
// Nodes without a value form one group. A graph with weights also gets [stats.WeightedModularity].
func (f Frame) Modularity(columns ...string) Frame {
	g, err := f.only("Modularity")
	if err != nil {
		return f.failed(err)
	}
	f.rows = slices.Sorted(slices.Values(f.rows))
	g, _ = g.Plain().Induced(f.rows) // They are g's own.
	var partitions []stats.Partition
	for _, name := range columns {
		v, err := f.ask(name)
		if err != nil {
			return f.failed(err)
		}
		partitions = append(partitions, partitionBy(v.Column))
	}
	measured := func(name string, modularity func(*graph.Graph, stats.Partition) result.Value) table.Column {
		return named(name, table.FromFloats(mapped(partitions, func(p stats.Partition) float64 {
			q, defined := modularity(g, p).Float()
			return either(defined, q, math.NaN())
		})))
	}
	results := []table.Column{named("column", texts(columns)), measured("modularity", stats.Modularity)}
	if g.Weighted() {
		results = append(results, measured("weighted_modularity", stats.WeightedModularity))
	}
	return From(table.Table{Columns: results})
}

func partitionBy(c table.Column) stats.Partition {
	p := stats.Partition{Of: make([]int32, c.Len())}
	for part, rows := range table.Groups(c) {
		p.Sizes = append(p.Sizes, len(rows))
		for _, row := range rows {
			p.Of[row] = int32(part)
		}
	}
	return p
}

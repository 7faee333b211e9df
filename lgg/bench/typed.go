package bench

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// seesTypes reports whether a generator gets all of a typed graph, and not only its skeleton.
func seesTypes(generator gen.Generator, g *graph.Graph) bool {
	c, external := generator.(Command)
	return gen.KeepsTypes(generator) || external && c.takesTables(g)
}

// noteSkeletons says which methods and measures see only the skeleton of a typed graph.
func (grid Grid) noteSkeletons(ctx context.Context) {
	for _, g := range grid.Graphs {
		if !g.Typed() {
			continue
		}
		for _, m := range grid.Methods {
			if !seesTypes(m.Generator, g) {
				progress.Notice(ctx, gen.SkeletonNote(m.Label(), g))
			}
		}
		for _, m := range grid.Measures {
			if m.Skeleton && m.appliesTo(g) {
				noun := map[bool]string{true: "The attack ", false: "The measure "}[is[eval.Attack](&m)]
				progress.Notice(ctx, g.SkeletonNote(noun+m.Name()))
			}
		}
	}
}

// sampleTyped returns a graph of about n nodes with the input's sets and relations, in which every end, label and cell
// is drawn by itself. Time O(cells).
func (r randomGraph) sampleTyped(input *graph.Graph, n int, src random.Source) (*graph.Graph, error) {
	scale, rng := float64(n)/float64(max(1, input.NumNodes())), src.For(r.name).Rand()
	scaled := func(count int) int { return max(min(1, count), int(math.Round(scale*float64(count)))) }
	cells := 0.0
	for _, s := range input.NodeSets() {
		cells += scale * float64(len(s.Nodes)*(8+len(s.Table.Columns)+s.Features.Cols))
	}
	for _, relation := range input.Relations() {
		cells += scale * float64(len(relation.Edges)*(4+len(relation.Table.Columns)))
	}
	if err := sys.CheckMemory("a random graph", 8*cells); err != nil {
		return nil, err
	}
	var sets []graph.NodeSet
	labels, nodesOf := graph.Labels{Classes: input.Labels().Classes}, map[string][]int32{}
	for _, s := range input.NodeSets() {
		drawn := graph.NodeSet{Name: s.Name, Clock: s.Clock}
		for range scaled(len(s.Nodes)) {
			drawn.Nodes = append(drawn.Nodes, int32(len(labels.Of)))
			labels.Of = append(labels.Of, int32(input.Label(int(s.Nodes[rng.IntN(len(s.Nodes))]))))
		}
		drawn.Table = drawnTable(s.Table.Without(s.Table.ID).Without(s.Table.Label), len(drawn.Nodes), rng)
		drawn.Features = drawnFeatures(s.Features, len(drawn.Nodes), rng)
		sets, nodesOf[s.Name] = append(sets, drawn), drawn.Nodes
	}
	relations := slices.Clone(input.Relations())
	for i, relation := range relations {
		from, to := nodesOf[relation.From], nodesOf[relation.To]
		edges := make([]graph.Edge, scaled(len(relation.Edges)))
		if relation.Link {
			edges = edges[:min(len(edges), len(from))]
		}
		for row := range edges {
			edges[row] = graph.Edge{U: from[rng.IntN(len(from))], V: to[rng.IntN(len(to))]}
			if relation.Link {
				edges[row].U = from[row]
			}
		}
		relations[i].Edges, relations[i].Incomplete = edges, graph.Incomplete{}
		relations[i].Table = drawnTable(relation.Table, len(edges), rng)
	}
	g, err := graph.New(len(labels.Of), nil)
	if err == nil {
		g, err = g.WithLabels(labels)
	}
	if err != nil {
		return nil, err
	}
	return g.WithRelations(sets, relations...)
}

// drawnTable has so many rows, with each cell drawn from its column by itself.
func drawnTable(t table.Table, rows int, rng *rand.Rand) table.Table {
	t.Columns = slices.Clone(t.Columns)
	drawn := make([]int, rows)
	for i, c := range t.Columns {
		for row := range drawn {
			drawn[row] = rng.IntN(c.Len())
		}
		t.Columns[i] = c.Rows(drawn)
	}
	return t
}

// drawnFeatures is [drawnTable] for a matrix.
func drawnFeatures(x graph.Matrix, rows int, rng *rand.Rand) graph.Matrix {
	if x.Cols == 0 {
		return graph.Matrix{}
	}
	drawn := graph.NewMatrix(rows, x.Cols)
	for i := range drawn.Data {
		drawn.Data[i] = x.Row(rng.IntN(x.Rows))[i%x.Cols]
	}
	return drawn
}

// sampleTyped hands back every row of every relation, between nodes that are shuffled and have no ids.
func (edgeCopier) sampleTyped(input *graph.Graph, _ int, src random.Source) (*graph.Graph, error) {
	shuffled := input.Shuffled(src)
	sets := slices.Clone(shuffled.NodeSets())
	for i, s := range sets {
		sets[i] = graph.NodeSet{Name: s.Name, Nodes: s.Nodes}
	}
	g, err := graph.New(shuffled.NumNodes(), nil)
	if err != nil {
		return nil, err
	}
	return g.WithRelations(sets, shuffled.Relations()...)
}

// skeletons returns an original and a subject with only plain graphs. One that is the original stays so.
func skeletons(original *graph.Graph, s eval.Subject) (*graph.Graph, eval.Subject) {
	plain := original.Plain()
	switch s.Graph {
	case nil:
	case original:
		s.Graph = plain
	default:
		s.Graph = s.Graph.Plain()
	}
	if refit := s.Refit; refit != nil {
		s.Refit = func(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
			made, err := refit(ctx, g, src)
			if err != nil {
				return nil, err
			}
			return made.Plain(), nil
		}
	}
	return plain, s
}

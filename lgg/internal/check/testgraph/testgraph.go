// Package testgraph gives tests their graphs: small ones that are known by
// heart, random ones, and the real ones in $LGG_DATA.
package testgraph

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Parse is [graph.Parse] for a literal that is known to be right.
func Parse(literal string) *graph.Graph { return check.Must(graph.Parse(literal)) }

// Joined returns the public graph of n nodes with an edge wherever joined(u, v) holds for u < v.
func Joined(n int, joined func(u, v int) bool) *graph.Graph {
	var edges []graph.Edge
	for v := range n {
		for u := range v {
			if joined(u, v) {
				edges = append(edges, graph.Edge{U: int32(u), V: int32(v)})
			}
		}
	}
	return check.Must(graph.New(n, edges)).WithPublic(true)
}

// Own returns g as if it were a user's own, private graph.
func Own(g *graph.Graph) *graph.Graph { return g.WithPublic(false) }

// EdgeListed returns g as a user's edge list gives it: private, and without its isolated nodes.
func EdgeListed(g *graph.Graph) *graph.Graph {
	var linked []int
	for v := range g.NumNodes() {
		if g.Degree(v) > 0 {
			linked = append(linked, v)
		}
	}
	return Own(check.Must(g.Induced(linked))).WithNodeSource(graph.FromEdges)
}

// Ladder returns named graphs that climb from no nodes through the usual corner cases.
func Ladder() []*graph.Graph {
	return []*graph.Graph{
		Parse("").WithName("empty"),
		Parse("a").WithName("one node"),
		Parse("a b c").WithName("edgeless"),
		Parse("a-b").WithName("one edge"),
		Parse("a-b-c").WithName("path"),
		Parse("a-b-c-a").WithName("triangle"),
		Parse("a-b-c-a c-d-e-f-d").WithName("two triangles"),
		Parse("a-b-c-a d-e f").WithName("disconnected"),
		Joined(20, func(u, _ int) bool { return u == 0 }).WithName("star"),
		Joined(12, func(u, v int) bool { return v-u == 1 || v-u == 11 }).WithName("ring"),
		Joined(7, func(u, v int) bool { return u < 3 && v >= 3 }).WithName("bipartite"),
		Joined(6, func(int, int) bool { return true }).WithName("complete"),
	}
}

// Planted returns a split graph of three classes in which both the edges and
// the eight features are noisy evidence of a node's class. The mean degree is 8.
func Planted(n int, seed uint64) *graph.Graph {
	const classes, features = 3, 8
	rng := random.Seed(seed).Rand()
	g := Joined(n, func(u, v int) bool {
		if u%classes == v%classes {
			return rng.Float64() < 21/float64(n)
		}
		return rng.Float64() < 1.5/float64(n)
	})
	x, labels := graph.NewMatrix(n, features), graph.Labels{Classes: []string{"ant", "bee", "cat"}}
	for v := range n {
		labels.Of = append(labels.Of, int32(v%classes))
		for j := range features {
			x.Row(v)[j] = float32(0.5 * rng.NormFloat64())
		}
		x.Row(v)[v%classes] += 0.6
	}
	g = check.Must(check.Must(g.WithFeatures(x)).WithLabels(labels))
	return g.EnsureSplit(g.Shares(), random.Seed(seed).For("split")).WithName("planted").WithPublic(true)
}

// Describe lists all that a graph holds but its name and notes, a line for each
// edge and node, so that two can be compared and the difference read.
func Describe(g *graph.Graph) []string {
	t := g.Table()
	lines := []string{
		fmt.Sprintf("origin %+v, classes %q, table features %v", g.Origin(), g.Labels().Classes, g.HasTableFeatures()),
		fmt.Sprintf("id %q, label %q, split %q", t.ID, t.Label, t.Split),
	}
	for _, c := range t.Columns {
		lines = append(lines, fmt.Sprintf("column %q of %s: %q", c.Name, c.Kind, c.Cells()))
	}
	for v := range g.NumNodes() {
		line := fmt.Sprintf("node %q of class %d with %v", g.ID(v), g.Label(v), g.Features().Row(v))
		if g.Split() != nil {
			line += fmt.Sprint(" in role ", g.Split()[v])
		}
		lines = append(lines, line)
	}
	return append(lines, EdgeList(g)...)
}

// EdgeList returns each edge as "a-b", or "a-b 2.5" if its weight is not 1.
func EdgeList(g *graph.Graph) []string {
	var lines []string
	for e, weight := range g.Edges() {
		line := g.ID(int(e.U)) + "-" + g.ID(int(e.V))
		if weight != 1 {
			line += fmt.Sprint(" ", weight)
		}
		lines = append(lines, line)
	}
	return lines
}

// WithWrongTestLabels moves each of g's test nodes to the next class.
func WithWrongTestLabels(g *graph.Graph) *graph.Graph {
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: g.Labels().Classes}
	for _, v := range g.Labeled(graph.Test) {
		labels.Of[v] = (labels.Of[v] + 1) % int32(len(labels.Classes))
	}
	return check.Must(g.WithLabels(labels))
}

// WithShuffledNodes moves g's features and labels to other nodes, so that its edges say nothing of them.
func WithShuffledNodes(g *graph.Graph) *graph.Graph {
	to := random.Seed(0).Rand().Perm(g.NumNodes())
	var edges []graph.Edge
	for e := range g.Edges() {
		edges = append(edges, graph.Edge{U: int32(to[e.U]), V: int32(to[e.V])})
	}
	h := check.Must(check.Must(graph.New(g.NumNodes(), edges)).WithFeatures(g.Features()))
	return check.Must(check.Must(h.WithLabels(g.Labels())).WithSplit(g.Split()))
}

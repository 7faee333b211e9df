package graph_test

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestEdits(t *testing.T) {
	g := testgraph.Parse("a-b-c-d, e")
	for want, got := range map[string]*graph.Graph{
		"[a b c d e] [a-b a-e b-c c-d]":       check.Must(g.WithEdge("e", "a")),
		"[a b c d e] [a-b c-d]":               check.Must(g.WithoutEdge("c", "b")),
		"[a b c d e f] [a-b a-f b-c c-d e-f]": check.Must(g.WithNode("f", "a", "e")),
		"[a c d e] [c-d]":                     check.Must(g.WithoutNode("b")),
		"[b] []":                              check.Must(g.Ego("b", 0)),
		"[a b c] [a-b b-c]":                   check.Must(g.Ego("a", 2)),
		"[a b c d] [a-b b-c c-d]":             check.Must(g.Ego("a", math.MaxInt)),
		"[a b c d e] [a-b b-c c-d]":           g,
	} {
		check.Equal(t, "graph", fmt.Sprint(got.IDs(), testgraph.EdgeList(got)), want)
	}
	for phrase, err := range map[string]error{
		`no node "z"`:    check.Err(g.WithEdge("a", "z")),
		"joined already": check.Err(g.WithEdge("a", "b")),
		"to itself":      check.Err(g.WithEdge("a", "a")),
		"not joined":     check.Err(g.WithoutEdge("a", "e")),
		"id of its own":  check.Err(g.WithNode("a")),
		"no node 5":      check.Err(g.Induced([]int{5})),
		`in "a--b"`:      check.Err(graph.Parse("a--b")),
		`in "-"`:         check.Err(graph.Parse("a - b")),
		`in "a-a"`:       check.Err(graph.Parse("a-a")),
	} {
		check.Fails(t, err, phrase)
	}
}

func TestInducedKeepsWhatItsNodesHave(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t)
		var nodes []int
		for v := range g.NumNodes() {
			if rapid.Bool().Draw(t, "kept") {
				nodes = append(nodes, v)
			}
		}
		part, weights := check.Must(g.Induced(nodes)), maps.Collect(g.Edges())
		want := map[graph.Edge]float64{}
		for i, u := range nodes {
			check.Equal(t, "node", []any{part.ID(i), part.Label(i), part.Features().Row(i)},
				[]any{g.ID(u), g.Label(u), g.Features().Row(u)})
			for k, c := range g.Table().Columns {
				check.Equal(t, "cell", part.Table().Columns[k].Cell(i), c.Cell(u))
			}
			for j, v := range nodes {
				if weight, joined := weights[graph.Edge{U: int32(u), V: int32(v)}]; joined {
					want[graph.Edge{U: int32(i), V: int32(j)}] = weight
				}
			}
		}
		check.Equal(t, "edges", maps.Collect(part.Edges()), want)
	})
}

func TestRemovingANewNodeUndoesIt(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t)
		var neighbors []string
		for v := 0; v < g.NumNodes(); v += 2 {
			neighbors = append(neighbors, g.ID(v))
		}
		larger := check.Must(g.WithNode("new", neighbors...))
		check.Equal(t, "degree", larger.Degree(g.NumNodes()), len(neighbors))
		check.Equal(t, "graph", testgraph.Describe(check.Must(larger.WithoutNode("new"))), testgraph.Describe(g))
	})
}

func TestAPartIsWhatASearchFindsFirst(t *testing.T) {
	g := check.Must(graph.Parse("a-b-c-d a-e f-g-h"))
	for share, want := range map[float64][]string{
		0.375: {"a", "b", "e"}, 0.875: {"a", "b", "c", "d", "e", "f", "g"}, 1: g.IDs(),
	} {
		part := check.Must(g.Part(share))
		check.Equal(t, fmt.Sprint("nodes at ", share), slices.Sorted(slices.Values(part.IDs())), want)
	}
	for _, share := range []float64{0, 1.5, math.NaN()} {
		check.Fails(t, check.Err(g.Part(share)))
	}
}

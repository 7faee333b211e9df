package stats

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// A Centrality gives each node a score for its importance.
type Centrality struct {
	Title  string
	Scores func(context.Context, *graph.Graph) ([]float64, error)
}

// The centralities.
var (
	ByDegree      = Centrality{"Degree", degrees}
	ByPageRank    = Centrality{"PageRank", PageRank}
	ByEigenvector = Centrality{"Eigenvector centrality", EigenvectorCentrality}
	ByCloseness   = Centrality{"Closeness", Closeness}
	ByBetweenness = Centrality{"Betweenness", Betweenness}
)

// Leaders are the nodes that score highest by a centrality, from the first down.
type Leaders struct {
	Graph  *graph.Graph
	Title  string // Of the centrality.
	Nodes  []int
	Scores []float64 // Parallel to Nodes.
}

// IDs returns the leaders' original ids.
func (l Leaders) IDs() []string {
	ids := make([]string, len(l.Nodes))
	for i, v := range l.Nodes {
		ids[i] = l.Graph.ID(v)
	}
	return ids
}

// Top returns the k nodes of highest centrality, or all if there are fewer. A tie goes to the lower number.
func Top(ctx context.Context, g *graph.Graph, by Centrality, k int) (Leaders, error) {
	if k < 0 {
		return Leaders{}, fmt.Errorf("there cannot be %d top nodes", k)
	}
	if by.Scores == nil {
		return Leaders{}, errors.New("there is no centrality to go by; stats.ByDegree is one")
	}
	noteSkeleton(ctx, g, by.Title)
	scores, err := by.Scores(ctx, g)
	if err != nil {
		return Leaders{}, err
	}
	nodes := upTo[int](len(scores))
	slices.SortFunc(nodes, func(u, v int) int { return cmp.Or(cmp.Compare(scores[v], scores[u]), u-v) })
	leaders := Leaders{Graph: g, Title: by.Title, Nodes: slices.Clone(nodes[:min(k, len(nodes))])}
	for _, v := range leaders.Nodes {
		leaders.Scores = append(leaders.Scores, scores[v])
	}
	return leaders, nil
}

func degrees(_ context.Context, g *graph.Graph) ([]float64, error) {
	scores := make([]float64, g.NumNodes())
	for v := range scores {
		scores[v] = float64(g.Degree(v))
	}
	return scores, nil
}

// PageRank returns the share of its time that a random walk spends at each node,
// if at each step it jumps to any node with probability 0.15, or 1 from an
// isolated node. The error is under 10⁻¹⁰ in total. Time O(m) a step, for up to 160 steps.
//
// Reference: Brin and Page, Computer Networks 30, 1998.
func PageRank(ctx context.Context, g *graph.Graph) ([]float64, error) {
	return keep(ctx, g, kept.Key{"PageRank"}, pageRank)
}

func pageRank(ctx context.Context, g *graph.Graph) ([]float64, error) {
	n := g.NumNodes()
	rank, sent := slices.Repeat([]float64{1 / float64(n)}, n), make([]float64, n)
	for change := 1.0; change > 1e-11 && ctx.Err() == nil; {
		jumping := 1 - damping
		for v, r := range rank {
			if g.Degree(v) == 0 {
				jumping += damping * r
			} else {
				sent[v] = damping * r / float64(g.Degree(v))
			}
		}
		change = parallel.Sum(n, 4096, func(b parallel.Block) (change float64) {
			for u := b.Lo; u < b.Hi; u++ {
				r := jumping / float64(n)
				for _, v := range g.Neighbors(u) {
					r += sent[v]
				}
				change += math.Abs(r - rank[u])
				rank[u] = r
			}
			return change
		})
	}
	return rank, ctx.Err()
}

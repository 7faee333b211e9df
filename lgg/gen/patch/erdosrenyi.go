package patch

import (
	"context"
	"encoding/json"
	"errors"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// ErdosRenyi is the baseline that a [Learner] must beat. It draws the size and
// density of a random training graph, and joins each pair of nodes independently.
type ErdosRenyi struct{}

const maxRandomNodes = 1 << 14

// Name returns "erdos-renyi".
func (ErdosRenyi) Name() string { return "erdos-renyi" }

// PatchSize returns 20.
func (ErdosRenyi) PatchSize() int { return 20 }

// Check implements [Learner].
func (ErdosRenyi) Check() error { return nil }

// Untrained returns the same, since it has no weights.
func (e ErdosRenyi) Untrained() Learner { return e }

// Learn keeps each graph's numbers of nodes and edges.
func (ErdosRenyi) Learn(ctx context.Context, graphs []*graph.Graph, _ random.Source) (Network, error) {
	if _, err := smallgraph.CheckSet(graphs, maxRandomNodes); err != nil {
		return nil, err
	}
	var all randomGraphs
	for _, g := range graphs {
		all = append(all, counts{g.NumNodes(), g.NumEdges()})
	}
	return all, ctx.Err()
}

// Restore implements [Learner].
func (ErdosRenyi) Restore(data []byte) (Network, error) {
	var all randomGraphs
	impossible := func(c counts) bool { return c.Nodes < 1 || c.Nodes > maxRandomNodes }
	if json.Unmarshal(data, &all) != nil || len(all) == 0 || slices.ContainsFunc(all, impossible) {
		return nil, errors.New("its sizes are damaged")
	}
	return all, nil
}

type counts struct {
	Nodes int `json:"nodes"`
	Edges int `json:"edges"`
}

type randomGraphs []counts

func (all randomGraphs) Draw(ctx context.Context, count int, src random.Source) (graphs []*graph.Graph, err error) {
	largest := slices.MaxFunc(all, func(a, b counts) int { return a.Nodes - b.Nodes }).Nodes
	if err := smallgraph.CheckDraws(count, largest); err != nil {
		return nil, err
	}
	for i := 0; i < count && ctx.Err() == nil; i++ {
		rng := src.At(i).Rand()
		like := all[rng.IntN(len(all))]
		var edges []graph.Edge
		for v := range int32(like.Nodes) {
			for u := range v {
				if rng.IntN(num.Pairs(like.Nodes)) < like.Edges {
					edges = append(edges, graph.Edge{U: u, V: v})
				}
			}
		}
		graphs = append(graphs, smallgraph.New(like.Nodes, edges))
	}
	return graphs, ctx.Err()
}

func (randomGraphs) Losses() []result.LossCurve { return nil }

func (all randomGraphs) MarshalJSON() ([]byte, error) { return json.Marshal([]counts(all)) }

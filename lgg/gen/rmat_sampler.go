package gen

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

// An Initiator is the symmetric matrix [A B; B D]. It weighs a pair of nodes by
// one bit of each: A if both are 0, D if both are 1, and B if they differ.
type Initiator struct {
	A float64 `json:"a" help:"the initiator's upper left entry"`
	B float64 `json:"b" help:"its two entries off the diagonal"`
	D float64 `json:"d" help:"its lower right entry"`
}

// byOnes returns the entries in order of how many of the two bits are 1.
func (t Initiator) byOnes() [3]float64 { return [3]float64{t.A, t.B, t.D} }

func (t Initiator) check() error {
	return errors.Join(
		settings.CheckRange("a", t.A, 0, 1),
		settings.CheckRange("b", t.B, 0, 1),
		settings.CheckRange("d", t.D, 0, 1),
	)
}

// An rmatSampler draws cells of a matrix of side 2^L by choosing a quadrant L times.
// It takes [stride] choices at once from an alias table.
//
// Reference: Hübschle-Schneider and Sanders, Network Science 8(4), 2020.
type rmatSampler struct {
	paths random.Weighted // The bits of the row, above those of the column.
	nodes []int32         // For each row its node, or −1 if it has none.
}

const (
	stride = 6
	// maxDraws bounds the draws for each edge. A graph that needs more is too dense for its model.
	maxDraws = 200
)

// newRMATSampler gives the first n rows that keep accepts to the nodes, in random order.
func newRMATSampler(t Initiator, n int, keep func(row int) bool, src random.Source) rmatSampler {
	weights := make([]float64, 1<<(2*stride))
	entries := t.byOnes()
	for path := range weights {
		weights[path] = 1
		for level := range stride {
			weights[path] *= entries[path>>level&1+path>>(stride+level)&1]
		}
	}
	d := rmatSampler{random.NewWeighted(weights), make([]int32, 1<<levels(n))}
	order := src.For("shuffle").Shuffled(n)
	for row := range d.nodes {
		d.nodes[row] = -1
		if len(order) > 0 && keep(row) {
			d.nodes[row] = order[0]
			order = order[1:]
		}
	}
	return d
}

// fill makes each edge an independent draw among the rows that have nodes, and
// counts the loops. If such draws are too rare, it leaves loops in their place.
func (d rmatSampler) fill(edges []graph.Edge, rng *rand.Rand) (loops int) {
	depth := levels(len(d.nodes))
	strides := parallel.Count(depth, stride)
	excess := uint(strides*stride - depth)
	filled := 0
	for round := 0; filled < len(edges) && round < maxDraws; round++ {
		cells := edges[filled:]
		for i := range cells {
			row, column := 0, 0
			for range strides {
				path := d.paths.Pick(rng.Uint64())
				row = row<<stride | path>>stride
				column = column<<stride | path&(1<<stride-1)
			}
			cells[i] = graph.Edge{U: int32(row >> excess), V: int32(column >> excess)}
		}
		for i, cell := range cells { // In a loop of its own, so that the loads overlap.
			cells[i] = graph.Edge{U: d.nodes[cell.U], V: d.nodes[cell.V]}
		}
		for _, e := range cells {
			edges[filled] = e
			filled += 1 + int((e.U|e.V)>>31)
		}
	}
	clear(edges[filled:])
	for _, e := range edges {
		if e.U == e.V {
			loops++
		}
	}
	return loops
}

// draw fills edges, and counts the loops. If g is not nil, it puts [duplicate] in place of those that g has.
func (d rmatSampler) draw(ctx context.Context, edges []graph.Edge, g *graph.Graph, src random.Source) (int, error) {
	counts := make([]int, parallel.Workers())
	err := parallel.For(ctx, len(edges), 4096, func(b parallel.Block) {
		part := edges[b.Lo:b.Hi]
		counts[b.Worker] += d.fill(part, src.At(b.Index).Rand())
		for i := 0; g != nil && i < len(part); i++ {
			if g.HasEdge(int(part[i].U), int(part[i].V)) {
				part[i] = duplicate
			}
		}
	})
	return num.Sum(counts), err
}

// duplicate stands for a draw that repeats an edge.
var duplicate = graph.Edge{U: -1, V: -1}

// distinct draws until it has m distinct edges among n nodes. Most come from a
// first m draws, which need no set: building their graph finds the repeats.
func (d rmatSampler) distinct(ctx context.Context, n, m int, src random.Source) (*graph.Graph, Tally, error) {
	batch := make([]graph.Edge, m)
	loops, err := d.draw(ctx, batch, nil, src.At(0))
	if err != nil {
		return nil, Tally{}, err
	}
	g, err := graph.New(n, batch)
	if err != nil {
		return nil, Tally{}, err
	}
	missing := m - g.NumEdges()
	more := batch[:0]
	seen := newEdgeSet(missing)
	draws := m
	batch = make([]graph.Edge, 1<<18)
	for round := 1; len(more) < missing; round++ {
		before := len(more)
		batch = batch[:min(cap(batch), 256*round+missing-len(more))]
		if _, err := d.draw(ctx, batch, g, src.At(round)); err != nil {
			return nil, Tally{}, err
		}
		for i := 0; i < len(batch) && len(more) < missing; i, draws = i+1, draws+1 {
			if e := batch[i]; seen.add(e) {
				more = append(more, e)
			} else if e.U == e.V && e != duplicate {
				loops++
			}
		}
		// New edges only get rarer, so a generous estimate of their share bounds the draws to come.
		share := float64(2*(len(more)-before)+20) / float64(len(batch))
		if len(more) < missing && float64(draws)+float64(missing-len(more))/share > float64(maxDraws*m+1e6) {
			return nil, Tally{}, tooDense(float64(m))
		}
	}
	rest, err := graph.New(n, more)
	if err == nil {
		g, err = graph.Union(g, rest)
	}
	return g, Tally{Edges: m, Loops: loops, Repeats: draws - m - loops}, err
}

func tooDense(edges float64) error {
	return fmt.Errorf("%d draws an edge would not give %s distinct ones: the graph is too dense for so skewed a model",
		maxDraws, prose.Number(edges, 0))
}

// A recursiveModel is what R-MAT and Kronecker graphs have in common.
type recursiveModel struct {
	method     string
	initiator  Initiator
	perNode    float64
	keep       func(row int) bool
	attributes *Attributes
}

func (r recursiveModel) sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	m := wantedEdges(n, r.perNode)
	if err := r.attributes.CheckSize(n, m); err != nil {
		return nil, err
	}
	g, tally, err := newRMATSampler(r.initiator, n, r.keep, src).distinct(ctx, n, int(m), src.For("edges"))
	if err != nil {
		return nil, err
	}
	return r.attributes.Assign(ctx, stamp(g, r.method, tally), src)
}

// wantedEdges returns n·perNode rounded, or the number of pairs if that is less.
func wantedEdges(n int, perNode float64) float64 {
	return math.Round(min(perNode*float64(n), float64(num.Pairs(n))))
}

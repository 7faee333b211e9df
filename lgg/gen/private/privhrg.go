package private

// Neighbours: Edge. The argument holds only at the limit of a Markov chain, so it proves nothing of any run.
//
// Half of ε chooses a dendrogram by the exponential mechanism on its log-likelihood. One edge changes one inner
// node's term, by at most Δ = ln N + (N − 1)·ln(N/(N − 1)), where N = ⌊n²/4⌋ is the most pairs that such a node splits.
// The chain has that law as its limit, and how near it comes in so many steps is not known. The number of steps is
// fixed beforehand, since to stop when the likelihood settles would depend on the graph.
//
// The other half goes to the edges that each inner node splits, or that a small subtree holds. Which those are depends
// on the dendrogram alone. An edge is in just one of the counts, so they move by 1.

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
)

// PrivHRG fits a hierarchical random graph: a dendrogram over the nodes, in which two nodes are joined with a chance
// that belongs to their lowest common ancestor. A Markov chain samples the dendrogram, and the chances get noise.
//
// It is NOT PROVED PRIVATE, since its guarantee holds only at the chain's limit. So it is no [Mechanism], and no ledger
// takes it. The authors' code stops the chain by a test of the secret likelihood; ours takes a fixed number of steps,
// and refuses more than 30 million. Time O(Sweeps·(n log n + m)).
//
// Reference: Xiao, Chen and Tan, KDD 2014.
type PrivHRG struct {
	Epsilon float64 `json:"epsilon,omitempty" help:"ε that each edge would have at the chain's limit (required)"`
	Sweeps  int     `json:"sweeps,omitempty" help:"steps of the chain for each node (default 1000)"`
	Rank    int     `json:"rank,omitempty" help:"directions of correlation among each class's features (default: none)"`
	KeepIDs bool    `json:"keep_ids,omitempty" help:"give each node the id that it has in the original (default: no ids)"`
	Public  string  `json:"public,omitempty" help:"what everyone knows already, which alone comes out with the edges: columns, labels or features, between commas"`
}

// mostChainSteps keeps a run under a minute.
const mostChainSteps = 30_000_000

// Name returns "privhrg".
func (PrivHRG) Name() string { return "privhrg" }

// Protection implements [gen.Protector].
func (m PrivHRG) Protection() (string, error) {
	limit, err := chainLimit{m}.Guarantee()
	return fmt.Sprintf("%s PrivHRG is not proved private: its ε of %v would hold for the edges only at the limit "+
		"of a Markov chain, which no run reaches.", gen.NoGuarantee, limit.Epsilon), err
}

// Traceable implements [gen.Perturber].
func (m PrivHRG) Traceable() gen.Generator {
	m.KeepIDs = true
	return m
}

// Fit implements [gen.Generator]. Like [Fit], it takes the graph as public.
func (m PrivHRG) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	return Fit(ctx, chainLimit{m}, g, src)
}

// Select is that of a [Selector], and also refuses a graph that would need too many steps.
func (m PrivHRG) Select(g *graph.Graph) (*graph.Graph, error) {
	if n := g.NumNodes(); n*m.sweeps() > mostChainSteps {
		return nil, fmt.Errorf("its chain takes at most 30 million steps, which is %s at sweeps=%d, "+
			"and the graph has %s; lower the option sweeps, or use privgraph",
			prose.Count(mostChainSteps/m.sweeps(), "node"), m.sweeps(), prose.Count(n, "node"))
	}
	return PublicPart(g, m.Public)
}

// Input returns the part of the user's graph to fit, as [Input] does for a mechanism. A notice tells what is left out.
func (m PrivHRG) Input(ctx context.Context, g *graph.Graph) (*graph.Graph, error) {
	input, err := Input(chainLimit{m}, g)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", m.Name(), err)
	}
	noticeOmissions(ctx, chainLimit{m}, g, input)
	return input, nil
}

func (m PrivHRG) sweeps() int { return cmp.Or(m.Sweeps, 1000) }

// A chainLimit is PrivHRG as the [Selector] that it would be if its chain had mixed. It must never meet a ledger.
type chainLimit struct{ PrivHRG }

func (m chainLimit) Guarantee() (dp.Guarantee, error) {
	if err := dp.CheckOption("sweeps", m.Sweeps, mostChainSteps); err != nil {
		return dp.Guarantee{}, err
	}
	return gaussianGuarantee(m.Epsilon, m.Rank)
}

func (m chainLimit) Draw(ctx context.Context, g *graph.Graph, src *noise.Source) (gen.Model, error) {
	model, err := rewiring{m.edges, m.Epsilon, m.Rank, m.KeepIDs}.draw(ctx, m, g, src)
	model.origin.Guarantee = strings.TrimPrefix(model.origin.Guarantee, simulated) // No noise would make it hold.
	return model, err
}

func (m PrivHRG) edges(ctx context.Context, g *graph.Graph, budget *dp.Budget) (edges []graph.Edge, err error) {
	epsilon, err := spend(budget.Take("the dendrogram", 50))
	if err != nil {
		return nil, err
	}
	n := g.NumNodes()
	rng := ordinary(budget.Source()).Rand()
	d := newDendrogram(g)
	for sweep := 0; sweep < m.sweeps() && n > 2 && ctx.Err() == nil; sweep++ {
		d.walk(n, epsilon/(2*likelihoodSensitivity(n)), rng)
	}
	blocks, counts, err := d.noisyBlocks(budget.Rest("the edges at each inner node"))
	if err != nil {
		return nil, err
	}
	for i, b := range blocks {
		counts[i] = min(max(0, counts[i]), b.pairs)
		if chance := float64(counts[i]) / float64(b.pairs); 0 < chance && chance < 1 {
			counts[i] = int(distuv.Binomial{N: float64(b.pairs), P: chance, Src: rng}.Rand())
		}
	}
	if err := limits.CheckSize(n, float64(num.Sum(counts)), 0); err != nil {
		return nil, err
	}
	for i, b := range blocks {
		edges = uniformEdges(edges, b.from, b.to, counts[i], rng)
	}
	return edges, ctx.Err()
}

// A pairBlock is some pairs of nodes that are joined with one chance: those between two subtrees, or within one.
type pairBlock struct {
	from, to []int32
	pairs    int
}

func (d *dendrogram) noisyBlocks(budget *dp.Budget) (blocks []pairBlock, counts []int, err error) {
	blocks, counts = d.blocks(budget.Epsilon())
	return blocks, counts, budget.Perturb(counts, 1)
}

// blocks parts all pairs into blocks, and counts the edges in each. A subtree is one
// block where the noise for ε would swamp its chances, by the authors' two thresholds.
func (d *dendrogram) blocks(epsilon float64) (blocks []pairBlock, counts []int) {
	var visit func(r int32, own []int32)
	visit = func(r int32, own []int32) {
		if len(own) == 1 {
			return
		}
		children := d.nodes[r].children
		left, right := own[:d.nodes[children[0]].size], own[d.nodes[children[0]].size:]
		across, within := len(left)*len(right), num.Pairs(len(own))
		if 1/(epsilon*float64(across)) >= 0.05 && 1/(epsilon*float64(within)) >= 0.01 {
			blocks = append(blocks, pairBlock{own, own, within})
			counts = append(counts, d.edgesBelow(r))
			return
		}
		blocks = append(blocks, pairBlock{left, right, across})
		counts = append(counts, len(d.nodes[r].edges))
		visit(children[0], left)
		visit(children[1], right)
	}
	visit(d.root, d.leaves(nil, d.root))
	return blocks, counts
}

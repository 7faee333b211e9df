package gen

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A kronFit maximises the log-likelihood of an initiator Θ, averaged over the nodes'
// positions σ. It is that of the empty graph, corrected on the edges:
//
//	ℓ(Θ,σ) = Σ_pairs ln(1−P) + Σ_edges ln(P/(1−P))
//
// P depends only on how many of a pair's bits take each entry of Θ: its kind. So σ
// matters only through the number of edges of each kind, and the first sum has
// O(L²) distinct terms, which spares us the paper's Taylor series for it.
type kronFit struct {
	g        *graph.Graph
	depth    int
	theta    [3]float64     // A, B and D.
	position []uint32       // σ, also of the isolated nodes that pad the graph to 2^depth.
	edges    [kinds]float64 // How many are of each kind under σ.
	gain     [kinds]float64 // What one adds to ℓ.
	rng      *rand.Rand
}

const (
	kinds = 32 * 32
	// The range of an entry that is being fitted.
	minEntry, maxEntry = 0.0001, 0.9999
)

// kindOf returns 32 times the number of bits that are 1 in both, plus the number that differ.
func kindOf(x, y uint32) int { return (bits.OnesCount32(x&y)<<5 | bits.OnesCount32(x^y)) % kinds }

// kronFit sizes its steps as the authors' program does. It spreads the same number of swaps
// over four times the steps, since the likelihood has a long ridge to follow, and it returns
// the mean of the last fifth of the iterates, which oscillate around the optimum.
func (k Kronecker) kronFit(ctx context.Context, g *graph.Graph, src random.Source) (*kronFit, error) {
	steps := cmp.Or(k.Steps, 200)
	swaps := cmp.Or(k.Swaps, min(25_000, 25*g.NumNodes()))
	ctx, task := progress.Start(ctx, "KronFit", steps)
	defer task.End()
	f := newKronFit(g, src)
	const shortest, decay = 0.005, 0.95
	longest := 0.05
	rates := [3]float64{1e-5, 1e-5, 1e-5}
	averaged := (steps + 4) / 5
	var mean [3]float64
	for step := range steps {
		task.Report(step, fmt.Sprintf("initiator %.3f", f.theta))
		f.tabulate()
		if _, err := f.metropolis(ctx, swaps/10+1); err != nil {
			return nil, err
		}
		edges, err := f.metropolis(ctx, swaps)
		if err != nil {
			return nil, err
		}
		for i, slope := range f.gradient(edges) {
			if slope != 0 {
				length := min(max(decay*rates[i]*math.Abs(slope), shortest), longest)
				rates[i] = length / math.Abs(slope)
				f.theta[i] = min(max(f.theta[i]+math.Copysign(length, slope), minEntry), maxEntry)
			}
			if step >= steps-averaged {
				mean[i] += f.theta[i] / float64(averaged)
			}
		}
		longest = max(decay*longest, 3*shortest)
	}
	f.theta = mean
	return f, nil
}

// newKronFit scales Θ to g's edges, and gives the nodes of highest degree the
// positions with the fewest ones, whose expected degree is highest.
func newKronFit(g *graph.Graph, src random.Source) *kronFit {
	f := &kronFit{g: g, depth: levels(g.NumNodes()), theta: [3]float64{0.9, 0.6, 0.2}, rng: src.For("swaps").Rand()}
	scale := math.Pow(2*float64(g.NumEdges()), 1/float64(f.depth)) / (f.theta[0] + 2*f.theta[1] + f.theta[2])
	for i := range f.theta {
		f.theta[i] = min(scale*f.theta[i], maxEntry)
	}
	nodes := byDegree(g, src.For("order"))
	f.position = make([]uint32, 1<<f.depth)
	for v := len(nodes); v < len(f.position); v++ {
		nodes = append(nodes, int32(v))
	}
	for ones := range f.depth + 1 {
		for at := range uint32(len(f.position)) {
			if bits.OnesCount32(at) == ones {
				f.position[nodes[0]] = at
				nodes = nodes[1:]
			}
		}
	}
	for e := range g.Edges() {
		f.edges[kindOf(f.position[e.U], f.position[e.V])]++
	}
	return f
}

// eachKind visits each kind of pair, with how often it takes each entry of Θ, and its P.
func (f *kronFit) eachKind(visit func(kind int, uses [3]float64, p float64)) {
	for both := range f.depth + 1 {
		for differ := range f.depth - both + 1 {
			uses := [3]float64{float64(f.depth - both - differ), float64(differ), float64(both)}
			p := math.Pow(f.theta[0], uses[0]) * math.Pow(f.theta[1], uses[1]) * math.Pow(f.theta[2], uses[2])
			visit(both<<5|differ, uses, p)
		}
	}
}

// tabulate works out what an edge of each kind adds to ℓ.
func (f *kronFit) tabulate() {
	f.eachKind(func(kind int, _ [3]float64, p float64) { f.gain[kind] = logit(p) })
}

// metropolis proposes the given number of swaps of σ, and returns the mean number of edges of each kind.
func (f *kronFit) metropolis(ctx context.Context, swaps int) (*[kinds]float64, error) {
	mean := f.edges
	for step := range swaps {
		if step%1024 == 0 && ctx.Err() != nil {
			return nil, ctx.Err()
		}
		u, v := f.rng.IntN(len(f.position)), f.rng.IntN(len(f.position))
		if f.swapGain(u, v)+f.swapGain(v, u) > -f.rng.ExpFloat64() {
			lasting := float64(swaps-step) / float64(swaps)
			f.recount(&mean, u, v, lasting)
			f.recount(&mean, v, u, lasting)
			f.position[u], f.position[v] = f.position[v], f.position[u]
		}
	}
	return &mean, nil
}

func (f *kronFit) neighbors(u int) []int32 {
	if u >= f.g.NumNodes() {
		return nil
	}
	return f.g.Neighbors(u)
}

// swapGain returns what u's edges would add to ℓ if it swapped with v. An edge between them keeps its kind.
func (f *kronFit) swapGain(u, v int) (delta float64) {
	from, to := f.position[u], f.position[v]
	for _, w := range f.neighbors(u) {
		if int(w) != v {
			delta += f.gain[kindOf(to, f.position[w])] - f.gain[kindOf(from, f.position[w])]
		}
	}
	return delta
}

// recount moves each of u's edges, and in the mean a share of it, to the kind that it has once u swaps with v.
func (f *kronFit) recount(mean *[kinds]float64, u, v int, share float64) {
	from, to := f.position[u], f.position[v]
	for _, w := range f.neighbors(u) {
		if int(w) != v {
			before, after := kindOf(from, f.position[w]), kindOf(to, f.position[w])
			f.edges[before]--
			f.edges[after]++
			mean[before] -= share
			mean[after] += share
		}
	}
}

// gradient returns ∂ℓ/∂Θ, given the number of edges of each kind.
func (f *kronFit) gradient(edges *[kinds]float64) (slopes [3]float64) {
	f.eachKind(func(kind int, uses [3]float64, p float64) {
		if uses[1] == 0 {
			return // No bit differs, so it is a node with itself.
		}
		pairs := math.Gamma(float64(f.depth+1)) * math.Exp2(uses[1]-1)
		for _, count := range uses {
			pairs /= math.Gamma(count + 1)
		}
		for i := range slopes {
			slopes[i] += (edges[kind] - pairs*p) / (1 - p) * uses[i] / f.theta[i]
		}
	})
	return slopes
}

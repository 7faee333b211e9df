package ile

import (
	"maps"
	"math"
	"slices"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// someBatch returns a few levels of planar graphs in the smallest capacity.
func someBatch(t *testing.T) *batch {
	t.Helper()
	source := newExampleSource(planar, 1, src.Rand())
	b := source.batch(t.Context(), minCapacity)
	check.Equal(t, "several parts in the smallest capacity", len(b.parts) > 1 && b.capacity == minCapacity, true)
	return b
}

func withDenoiser(t *testing.T, work func(*neural.Session, *denoiser)) {
	t.Helper()
	net := newDenoiser(check.Must(small.withDefaults()).design())
	_, err := neural.InSession(t.Context(), "ILE", net.design, src, func(s *neural.Session) (bool, error) {
		work(s, net)
		return true, nil
	})
	check.OK(t, err)
}

func TestSparseProductsAndTheirGradientsAreTheDenseOnes(t *testing.T) {
	b := someBatch(t)
	entry, coarse := map[[2]int]int{}, [][2]int{} // Nodes are numbered across the batch.
	for part, x := range b.parts {
		first := b.starts[part].Nodes
		for v := range x.nodes() {
			entry[[2]int{first + v, first + v}] = b.place(part, v)
		}
		for i, e := range x.candidates {
			u, v := first+int(e.U), first+int(e.V)
			entry[[2]int{u, v}] = b.place(part, x.nodes()+i)
			entry[[2]int{v, u}] = b.place(part, x.decisions()+i)
		}
		for e := range x.coarse.Edges() {
			u, v := first+int(e.U), first+int(e.V)
			coarse = append(coarse, [2]int{u, v}, [2]int{v, u})
		}
	}
	zeros := func() []float32 { return make([]float32, b.entries()) }
	rng := src.Rand()
	left := zeros()
	right := zeros()
	v := zeros()
	nodes := make([]float32, b.Nodes)
	for i := range b.entries() {
		right[i] = rng.Float32()
		if slices.Contains(slices.Collect(maps.Values(entry)), i) {
			left[i], v[i] = rng.Float32(), rng.Float32()
		}
	}
	want := [][]float32{zeros(), zeros(), zeros(), nodes, slices.Clone(nodes)}
	for ij, out := range entry {
		for k := range b.Nodes {
			first, ok := entry[[2]int{ij[0], k}]
			if second, too := entry[[2]int{k, ij[1]}]; ok && too {
				want[0][out] += left[first] * right[second]
				want[1][first] += v[out] * right[second]
				want[2][second] += v[out] * left[first]
			}
		}
	}
	for _, arc := range coarse {
		want[3][arc[0]] += left[arc[1]]
		want[4][arc[1]] += v[arc[0]]
	}
	withDenoiser(t, func(s *neural.Session, net *denoiser) {
		b.feed(s, net.design)
		for name, values := range map[string][]float32{"left": left, "right": right, "v": v} {
			s.SetFloats(name, values, b.entries(), 1)
			s.SetFloats(name+" of nodes", values, b.Nodes, 1)
		}
		got := s.Run("products", func(n *neural.Net) []tensor {
			left, right, h := n.Input("left"), n.Input("right"), n.Input("left of nodes")
			product := localProduct(n, left, right)
			sums := neighborSums(n, h)
			ofProduct := ops.ReduceAllSum(ops.Mul(product, n.Input("v")))
			ofSums := ops.ReduceAllSum(ops.Mul(sums, n.Input("v of nodes")))
			gradients := ops.Gradient(ops.Add(ofProduct, ofSums), left, right, h)
			return []tensor{product, gradients[0], gradients[1], sums, gradients[2]}
		})
		check.Near(t, "product, its two gradients, sums and their gradient", got, want, 1e-4)
	})
}

// estimates denoises the last part of a batch from its true decisions.
func estimates(s *neural.Session, net *denoiser, parts ...*expansion) (last []float32) {
	b := &batch{capacity: minCapacity}
	for _, x := range parts {
		b.add(x)
	}
	b.feed(s, net.design)
	b.set(s, inNoisy, b.each(func(part, i int) float64 { return float64(parts[part].truth[i]) }))
	b.set(s, inSigma, b.each(func(_, _ int) float64 { return 2 }))
	b.set(s, inEstimate, nil)
	net.embed(s)
	return b.split(net.denoise(s))[len(parts)-1]
}

func TestEstimatesIgnoreSignsDirectionsAndTheRestOfTheBatch(t *testing.T) {
	parts := someBatch(t).parts
	x := slices.MaxFunc(parts, func(x, y *expansion) int { return x.nodes() - y.nodes() })
	withDenoiser(t, func(s *neural.Session, net *denoiser) {
		s.SetWeights(net.weights, net.weights.Draw(src))
		want := estimates(s, net, x)
		others := slices.DeleteFunc(slices.Clone(parts), func(y *expansion) bool { return x == y })
		check.Near(t, "among others", estimates(s, net, append(others, x)...), want, 1e-5)

		for i := 1; i < len(x.spectrum); i += 2 * eigenvectors {
			x.spectrum[i] *= -1
		}
		for i := 0; i < len(x.candidates); i += 2 {
			x.candidates[i] = graph.Edge{U: x.candidates[i].V, V: x.candidates[i].U}
		}
		x.walks = x.findWalks()
		check.Near(t, "with an eigenvector negated and edges turned", estimates(s, net, x), want, 1e-5)
		x.spectrum[1] += 0.5
		check.Equal(t, "the same with another eigenvector", slices.Equal(estimates(s, net, x), want), false)
	})
}

func TestTheLossIsEDMsMeanOverNodesPlusThatOverEdges(t *testing.T) {
	b := someBatch(t)
	b.parts[0].splits = 0
	withDenoiser(t, func(s *neural.Session, net *denoiser) {
		weights := net.weights.Draw(src)
		s.SetFloats(inAverage, weights, len(weights))
		adam := s.NewOptimizer(net.weights, weights, neural.Adam{Clip: 1})
		net.feedNoisy(s, b, src.Rand())
		net.embed(s)
		var sums, counts [2]float64
		sigmas := b.split(s.Floats(inSigma))
		for part, estimates := range b.split(net.denoise(s)) {
			for i, estimate := range estimates {
				x := b.parts[part]
				sigma := float64(sigmas[part][i])
				if kind := min(1, i/x.nodes()); kind == 1 || x.splits > 0 {
					miss := float64(estimate - x.truth[i])
					sums[kind] += (sigma*sigma + 0.25) / (0.25 * sigma * sigma) * miss * miss
					counts[kind]++
				}
			}
		}
		b.set(s, inEstimate, nil)
		check.Near(t, "loss", net.update(s, adam, 0), sums[0]/counts[0]+sums[1]/counts[1], 1e-4)
	})
}

// With the exact denoiser of values that are 1 four times in five, sampling must give that share.
func TestTheSamplerDrawsTheDistributionOfItsDenoiser(t *testing.T) {
	for _, o := range []ILE{{}, {Output: Linear, Steps: 64}} {
		o := check.Must(o.withDefaults())
		calls := 0
		ones := 0.0
		noise := func() []float32 {
			calls++
			return neural.Normal(1).Append(nil, 10_000, src.At(calls))
		}
		exact := func(x []float32, sigma float64) (means []float32) {
			for _, value := range x {
				means = append(means, float32(math.Tanh(float64(value)/(sigma*sigma)+math.Log(4)/2)))
			}
			return means
		}
		for _, value := range o.design().sample(o.Steps, noise, exact) {
			ones += float64(1+value) / 2 / 10_000
		}
		check.Near(t, "share of ones", ones, 0.8, 0.025) // Six deviations.
	}
}

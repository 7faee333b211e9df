package gnn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/testxla"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestMain(m *testing.M) { testxla.Main(m) }

// A dense model is a model's equation in float64 on whole matrices. It takes its weights in order from next.
type denseModel func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense

func product(factors ...mat.Matrix) *mat.Dense {
	var out mat.Dense
	out.Product(factors...)
	return &out
}

func mapped(m mat.Matrix, f func(i, j int, x float64) float64) *mat.Dense {
	var out mat.Dense
	out.Apply(f, m)
	return &out
}

func plusRow(m, row *mat.Dense) *mat.Dense {
	return mapped(m, func(_, j int, x float64) float64 { return x + row.At(0, j) })
}

func denseSmooth(a *mat.Dense) *mat.Dense {
	return mapped(a, func(i, j int, x float64) float64 {
		if i == j {
			x++
		}
		return x / math.Sqrt((1+mat.Sum(a.RowView(i)))*(1+mat.Sum(a.RowView(j))))
	})
}

func denseMean(a *mat.Dense) *mat.Dense {
	return mapped(a, func(i, _ int, x float64) float64 { return x / max(1e-300, mat.Sum(a.RowView(i))) })
}

func twoLayers(layer denseModel) denseModel {
	return func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return layer(a, mapped(layer(a, x, next), func(_, _ int, x float64) float64 { return max(0, x) }), next)
	}
}

var denseModels = map[Model]denseModel{
	MLP{}: twoLayers(func(_, h *mat.Dense, next func() *mat.Dense) *mat.Dense { return plusRow(product(h, next()), next()) }),
	GCN{}: twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return plusRow(product(denseSmooth(a), h, next()), next())
	}),
	SAGE{}: twoLayers(func(a, h *mat.Dense, next func() *mat.Dense) *mat.Dense {
		own := product(h, next())
		own.Add(own, product(denseMean(a), h, next()))
		return plusRow(own, next())
	}),
	SGC{}: func(a, x *mat.Dense, next func() *mat.Dense) *mat.Dense {
		return plusRow(product(denseSmooth(a), denseSmooth(a), x, next()), next())
	},
}

// denseCases have a hub of several tiles, isolated nodes, weights and no edges.
func denseCases() []*graph.Graph {
	const n = 30
	rng := random.Seed(1).Rand()
	hub := testgraph.Joined(n, func(u, v int) bool { return v < n-3 && (u == 0 || rng.IntN(8) == 0) })
	var edges []graph.Edge
	var weights []float64
	for e := range hub.Edges() {
		edges, weights = append(edges, e), append(weights, 3*rng.Float64())
	}
	graphs := []*graph.Graph{hub, check.Must(graph.NewWeighted(n, edges, weights)), check.Must(graph.New(n, nil))}
	for i, g := range graphs {
		graphs[i] = check.Must(g.WithFeatures(testgraph.Planted(n, 1).Features()))
	}
	return graphs
}

func widen(values []float32) []float64 {
	wide := make([]float64, len(values))
	for i, x := range values {
		wide[i] = float64(x)
	}
	return wide
}

// runAlone compiles and runs a computation on g, with random weights, which it returns too.
func runAlone(t *testing.T, g *graph.Graph, a architecture, key uint32, build func(*builder) []Tensor) (outputs [][]float64, weights []*mat.Dense) {
	t.Helper()
	f := check.Must(upload(g, check.Must(fitScaler(ScaleNone, g.Features())), a.hidden))
	defer f.free()
	put(f, inKey, []uint32{key})
	p := compile(check.Must(currentDevice(t.Context())), t.Name(), a, f, build)
	rng := random.Seed(2).Rand()
	for i, spec := range p.specs {
		values := make([]float32, spec.rows*spec.cols)
		for j := range values {
			values[j] = float32(rng.NormFloat64() / 2)
		}
		put(f, input{"weight", i}, values, spec.rows, spec.cols)
		weights = append(weights, mat.NewDense(spec.rows, spec.cols, widen(values)))
	}
	for _, output := range p.run(f) {
		outputs = append(outputs, widen(download(output)))
	}
	return outputs, weights
}

func TestModelsAndTheirGradientsMatchTheDenseEquations(t *testing.T) {
	const hidden, classes = 12, 3 // Wider and narrower than the 8 features, so both orders of a convolution run.
	for model, dense := range denseModels {
		for _, g := range denseCases() {
			got, weights := runAlone(t, g, architecture{model, hidden, 2, classes, 0}, 0, func(b *builder) []Tensor {
				out := logits(b.net(false))
				var all []Tensor
				for i := range b.specs {
					all = append(all, b.input(input{"weight", i}))
				}
				return append([]Tensor{out}, ops.Gradient(ops.ReduceAllSum(ops.Mul(b.input(inPresent), ops.Sin(out))), all...)...)
			})
			n := g.NumNodes()
			a, x := mat.NewDense(n, n, nil), mat.NewDense(n, g.Features().Cols, widen(g.Features().Data))
			for e, weight := range g.Edges() {
				a.Set(int(e.U), int(e.V), weight)
				a.Set(int(e.V), int(e.U), weight)
			}
			forward := func() *mat.Dense {
				used := 0
				return dense(a, x, func() *mat.Dense { used++; return weights[used-1] })
			}
			check.Near(t, model.Name(), got[0][:n*classes], forward().RawMatrix().Data, 1e-4)
			for i, w := range weights {
				var want []float64
				for j, old := range w.RawMatrix().Data {
					lossAt := func(value float64) float64 {
						w.RawMatrix().Data[j] = value
						defer func() { w.RawMatrix().Data[j] = old }()
						return mat.Sum(mapped(forward(), func(_, _ int, x float64) float64 { return math.Sin(x) }))
					}
					want = append(want, (lossAt(old+1e-7)-lossAt(old-1e-7))/2e-7)
				}
				check.Near(t, fmt.Sprintf("%s, gradient of weight %d", model.Name(), i), got[1+i], want, 1e-3)
			}
		}
	}
}

// Each bound is five standard deviations, which a fair mask breaks once in 1.7 million.
func TestDropoutIsFairAndIndependent(t *testing.T) {
	const p, cols = 0.3, 8
	g := check.Must(check.Must(graph.New(8000, nil)).WithFeatures(graph.Matrix{Rows: 8000, Cols: cols, Data: slices.Repeat([]float32{1}, 8000*cols)}))
	masks := func(key uint32) [][]float64 {
		outputs, _ := runAlone(t, g, architecture{model: MLP{}, dropout: p}, key, func(b *builder) []Tensor {
			net := b.net(true)
			return []Tensor{net.Dropout(b.input(inFeatures)), net.Dropout(b.input(inFeatures))}
		})
		return outputs
	}
	const size = 7000 * cols
	first, next := masks(1), masks(7)
	mask := first[0][:size]
	check.Near(t, "mean", stat.Mean(mask, nil), 1, 5*math.Sqrt(p/(1-p)/size))
	for name, other := range map[string][]float64{"layer": first[1], "step": next[0], "column": first[0][1:], "row": first[0][cols:]} {
		check.Near(t, "correlation with the next "+name, stat.Correlation(mask, other[:size], nil), 0, 5/math.Sqrt(size))
	}
}

func TestAdamMatchesItsEquations(t *testing.T) {
	g, options := testgraph.Planted(60, 1), Options{Layers: 1, Epochs: 6, Scaling: ScaleNone, LearningRate: 0.1, WeightDecay: new(0.3)}
	got := check.Must(Train(t.Context(), MLP{}, g, options, random.Seed(1)))
	options.Epochs = 1
	start := check.Must(Train(t.Context(), MLP{}, g, options, random.Seed(1))).weights
	w := widen(slices.Concat(start[0].Data, start[1].Data)) // The bias is a last row, whose feature is 1.
	momentum, variance, train := make([]float64, len(w)), make([]float64, len(w)), g.Labeled(graph.Train)
	for step, epoch := range got.Training.Epochs {
		loss, gradient := 0.0, floats.ScaleTo(make([]float64, len(w)), 0.3, w)
		for _, v := range train {
			x := append(widen(g.Features().Row(v)), 1)
			z := product(mat.NewDense(1, len(x), x), mat.NewDense(len(x), 3, w)).RawRowView(0)
			floats.AddConst(-floats.LogSumExp(z), z)
			loss -= z[g.Label(v)] / float64(len(train))
			for i := range w {
				miss := math.Exp(z[i%3])
				if i%3 == g.Label(v) {
					miss--
				}
				gradient[i] += x[i/3] * miss / float64(len(train))
			}
		}
		check.Near(t, fmt.Sprint("loss at step ", step), epoch.TrainLoss, loss, 1e-5)
		for i, d := range gradient {
			momentum[i], variance[i] = 0.9*momentum[i]+0.1*d, 0.999*variance[i]+0.001*d*d
			w[i] -= 0.1 * momentum[i] / (1 - math.Pow(0.9, float64(step+1))) / (math.Sqrt(variance[i]/(1-math.Pow(0.999, float64(step+1)))) + 1e-8)
		}
	}
}

package gnn

import (
	"fmt"
	"math"
	"slices"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestMain(m *testing.M) { testxla.Main(m) }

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

// A rig is a module with random weights, and the view that it runs on.
type rig struct {
	*module
	view
	t    *testing.T
	form form
	seed uint64 // Of dropout.
}

const rigOutputs = 3

func newRig(t *testing.T, model Model, g *graph.Graph, form form, options Options) rig {
	t.Helper()
	options.Hidden = 12 // Wider than the 8 features and the outputs, so both orders of a convolution run.
	m, err := inSession(t.Context(), model, random.Source{}, func(base *neural.Session) (*module, error) {
		return newModule(base, model, nil, g.Features().Cols, rigOutputs, options)
	})
	check.OK(t, err)
	m.scaler = fitScaler(ScaleNone, g.Features())
	m.weights = neural.Normal(1.0/3).Append(nil, m.parameters.Count(), random.Seed(2))
	return rig{m, check.Must(wholeView(g)), t, form, 1}
}

// run runs a pass in a session of its own, so that one seed always gives the same dropout.
func (r rig) run(purpose string, training bool, pass func(*Net) []Tensor) (results [][]float64) {
	got, err := inSession(r.t.Context(), r.model, random.Seed(r.seed), func(base *neural.Session) ([][]float32, error) {
		s := newSession(base, r.module)
		s.form = r.form
		s.turnTo(r.view)
		s.SetWeights(r.parameters, r.weights)
		s.setMask(inShown, check.Must(wholeView(r.g)).nodes[:len(r.nodes)])
		trainPairs.set(s, rigEdges, rigNonEdges)
		return s.Run(purpose, func(program *neural.Net) []Tensor { return pass(s.net(program, training)) }), nil
	})
	check.OK(r.t, err)
	for _, values := range got {
		results = append(results, widen(values))
	}
	return results
}

// The pairs that a linker's loss is tested on.
var (
	rigEdges    = []graph.Edge{{U: 0, V: 1}, {U: 0, V: 9}}
	rigNonEdges = []graph.Edge{{U: 3, V: 29}, {U: 3, V: 4}, {U: 28, V: 29}}
)

// pass returns the outputs, and the gradient of the sum of their sines.
func (r rig) pass(training bool) (outputs, gradient []float64) {
	got := r.run(fmt.Sprint("test ", training), training, func(net *Net) []Tensor {
		out := net.onFeatures()
		loss := ops.ReduceAllSum(ops.Mul(net.program.Input(inShown), ops.Sin(out)))
		return []Tensor{out, net.program.Gradient(r.parameters, loss)}
	})
	return got[0][:len(r.nodes)*rigOutputs], got[1]
}

// dense evaluates a model's equation with the given weights.
func (r rig) dense(equation denseModel, a *mat.Dense, weights []float64) *mat.Dense {
	x := mat.NewDense(len(r.nodes), r.width, nil)
	for row, v := range r.nodes {
		x.SetRow(row, widen(r.g.Features().Row(v)))
	}
	return equation(a, x, r.inTurn(weights))
}

// inTurn returns a function that gives the next matrix of the weights at each call.
func (r rig) inTurn(weights []float64) func() *mat.Dense {
	specs := r.specs
	return func() *mat.Dense {
		w := mat.NewDense(specs[0].Rows, specs[0].Cols, weights[:specs[0].Rows*specs[0].Cols])
		weights, specs = weights[specs[0].Rows*specs[0].Cols:], specs[1:]
		return w
	}
}

func (r rig) checkAgainst(t *testing.T, equation denseModel, a *mat.Dense) {
	t.Helper()
	outputs, gradient := r.pass(false)
	check.Near(t, "outputs", outputs, r.dense(equation, a, widen(r.weights)).RawMatrix().Data, 1e-4)
	want := fd.Gradient(nil, func(weights []float64) float64 {
		return mat.Sum(mapped(r.dense(equation, a, weights), func(_, _ int, x float64) float64 { return math.Sin(x) }))
	}, widen(r.weights), &fd.Settings{Formula: fd.Central, Step: 1e-7})
	check.Near(t, "gradient", gradient, want, 1e-3)
}

func adjacency(g *graph.Graph) *mat.Dense {
	a := mat.NewDense(g.NumNodes(), g.NumNodes(), nil)
	for e, weight := range g.Edges() {
		a.Set(int(e.U), int(e.V), weight)
		a.Set(int(e.V), int(e.U), weight)
	}
	return a
}

func TestModelsAndTheirGradientsMatchTheDenseEquations(t *testing.T) {
	shortcuts := map[string][]form{
		"sgc": {reusedFeatures, sparseFeatures}, "gcn": {reusedFeatures, sparseFeatures},
		"sage": {reusedFeatures, sparseFeatures},
		"cheb": {reusedFeatures}, "gin": {reusedFeatures},
	}
	for model, equation := range denseModels {
		for _, form := range append(shortcuts[model.Name()], plainFeatures) {
			t.Run(fmt.Sprint(model.Name(), " in form ", form), func(t *testing.T) {
				t.Parallel()
				for _, g := range denseCases() {
					newRig(t, model, g, form, Options{}).checkAgainst(t, equation, adjacency(g))
				}
			})
		}
	}
}

// A sample's matrix is not symmetric, so a gradient that forgot to transpose it would pass the test above.
func TestAttentionAndSumsMatchTheDenseEquationsOnASample(t *testing.T) {
	g := denseCases()[1]
	v := sampler{whole: check.Must(wholeView(g)), fanout: 2, hops: 2}.around([]int{0, 5, 29}, random.Seed(1).Rand())
	a := mat.NewDense(len(v.nodes), len(v.nodes), nil)
	for i := range v.nodes {
		columns, values := v.sampled.Row(i)
		for k, j := range columns {
			a.Set(i, int(j), float64(values[k]))
		}
	}
	for _, model := range []Model{GAT{Heads: 3}, GATv2{Heads: 3}, GIN{}} {
		r := newRig(t, model, g, plainFeatures, Options{})
		r.view = v
		r.checkAgainst(t, denseModels[model], a)
	}
}

// With the key fixed, a pass with dropout is a function of the weights, whose slope its gradient must give.
func TestGradientsHoldUnderDropout(t *testing.T) {
	r := newRig(t, GAT{Heads: 3, AttentionDropout: 0.4}, denseCases()[1], sparseFeatures, Options{InputDropout: 0.3})
	outputs, gradient := r.pass(true)
	const step = 1e-3 // Along the gradient, so the slope is its length.
	length := floats.Norm(gradient, 2)
	start := r.weights
	slope := fd.Derivative(func(distance float64) (loss float64) {
		r.weights = slices.Clone(start)
		for i := range start {
			r.weights[i] += float32(distance * gradient[i] / length)
		}
		outputs, _ := r.pass(true)
		for _, x := range outputs {
			loss += math.Sin(x)
		}
		return loss
	}, 0, &fd.Settings{Formula: fd.Central, Step: step})
	check.Near(t, "slope", slope, length, 2e-3*length)

	plain := newRig(t, r.model, denseCases()[1], plainFeatures, Options{InputDropout: 0.3})
	plainOutputs, plainGradient := plain.pass(true)
	check.Near(t, "sparse features against dense ones", slices.Concat(outputs, gradient),
		slices.Concat(plainOutputs, plainGradient), 1e-4)
}

// Each bound is five standard deviations, which a fair mask breaks once in 1.7 million.
func TestDropoutIsFairAndIndependent(t *testing.T) {
	const p, cols = 0.3, 8
	g := check.Must(check.Must(graph.New(8000, nil)).WithFeatures(graph.Matrix{
		Rows: 8000, Cols: cols, Data: slices.Repeat([]float32{1}, 8000*cols),
	}))
	r := newRig(t, MLP{}, g, plainFeatures, Options{Dropout: new(p)})
	masks := func(seed uint64) [][]float64 {
		r.seed = seed
		return r.run(t.Name(), true, func(net *Net) []Tensor {
			return []Tensor{net.Dropout(net.features()), net.Dropout(net.features())}
		})
	}
	const size = 7000 * cols
	first, next := masks(1), masks(7)
	mask := first[0][:size]
	check.Near(t, "mean", stat.Mean(mask, nil), 1, 5*math.Sqrt(p/(1-p)/size))
	for name, other := range map[string][]float64{
		"layer": first[1], "step": next[0], "column": first[0][1:], "row": first[0][cols:],
	} {
		check.Near(t, "correlation with the next "+name, stat.Correlation(mask, other[:size], nil), 0,
			5/math.Sqrt(size))
	}
}

func TestALinkersLossAndItsGradientMatchTheirEquations(t *testing.T) {
	g := denseCases()[0]
	r := newRig(t, GCN{}, g, plainFeatures, Options{})
	got := r.run(t.Name(), false, func(net *Net) []Tensor {
		loss, _ := trainPairs.evaluate(net)
		return []Tensor{neural.Joined([]Tensor{loss, net.program.Gradient(r.parameters, loss)})}
	})[0]
	loss := func(weights []float64) (mean float64) {
		z := r.dense(denseModels[GCN{}], adjacency(g), weights)
		for i, pair := range slices.Concat(rigEdges, rigNonEdges) {
			chance := 1 / (1 + math.Exp(-mat.Dot(z.RowView(int(pair.U)), z.RowView(int(pair.V)))))
			if i >= len(rigEdges) {
				chance = 1 - chance
			}
			mean -= math.Log(chance) / 5
		}
		return mean
	}
	check.Near(t, "loss", got[0], loss(widen(r.weights)), 1e-5)
	check.Near(t, "gradient", got[1:],
		fd.Gradient(nil, loss, widen(r.weights), &fd.Settings{Formula: fd.Central, Step: 1e-7}), 1e-4)
}

func TestAdamMatchesItsEquations(t *testing.T) {
	g := testgraph.Planted(60, 1)
	options := Options{Layers: 1, Epochs: 6, Scaling: ScaleNone, LearningRate: 0.1, WeightDecay: new(0.3)}
	got := check.Must(Train(t.Context(), MLP{}, g, options, random.Seed(1)))
	options.Epochs = 1
	// The bias is a last row, whose feature is 1.
	w := widen(check.Must(Train(t.Context(), MLP{}, g, options, random.Seed(1))).weights)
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
			steps := float64(step + 1)
			mean, square := momentum[i]/(1-math.Pow(0.9, steps)), variance[i]/(1-math.Pow(0.999, steps))
			w[i] -= 0.1 * mean / (math.Sqrt(square) + 1e-8)
		}
	}
}

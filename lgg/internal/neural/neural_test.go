package neural

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"slices"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"
	"github.com/gomlx/gomlx/core/tensors"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestMain(m *testing.M) { testxla.Main(m) }

func try(ctx context.Context, design any, work func(*Session)) error {
	return check.Err(InSession(ctx, "test", design, random.Seed(1), func(s *Session) (bool, error) {
		work(s)
		return true, nil
	}))
}

// adamByHand descends Σw⁴ by PyTorch's formulas.
func adamByHand(a Adam, w []float64, steps int) []float32 {
	m, v, peak := make([]float64, 2), make([]float64, 2), make([]float64, 2)
	beta := cmp.Or(a.Beta1, 0.9)
	for t := 1.0; t <= float64(steps); t++ {
		g := []float64{4 * w[0] * w[0] * w[0], 4 * w[1] * w[1] * w[1]}
		scale := 1.0
		if a.Clip != 0 {
			scale = min(1, a.Clip/math.Hypot(g[0], g[1]))
		}
		for i := range w {
			g[i] = scale*g[i] + a.L2*w[i]
			m[i], v[i] = beta*m[i]+(1-beta)*g[i], 0.999*v[i]+0.001*g[i]*g[i]
			peak[i] = max(peak[i], v[i])
			if !a.AMSGrad {
				peak[i] = v[i]
			}
			w[i] -= a.Rate * (a.Decay*w[i] +
				m[i]/(1-math.Pow(beta, t))/(math.Sqrt(peak[i]/(1-math.Pow(0.999, t)))+1e-8))
		}
	}
	return []float32{float32(w[0]), float32(w[1])}
}

// All variants share a design, so one that ran another's program would fail.
func TestOptimizersFollowPyTorchEachOnItsOwnWeights(t *testing.T) {
	const steps = 60
	for _, adam := range []Adam{
		{Rate: 0.1}, {Rate: 0.05}, {Rate: 0.1, Beta1: 0.5}, {Rate: 0.1, L2: 0.5}, {Rate: 0.1, Decay: 0.5},
		{Rate: 0.1, Clip: 1}, {Rate: 0.1, AMSGrad: true},
		{Rate: 0.1, OnHost: true}, {Rate: 0.05, L2: 0.5, OnHost: true},
	} {
		check.OK(t, try(t.Context(), "quartic", func(s *Session) {
			first, second := &Weights{Name: "first"}, &Weights{Name: "second"}
			a, b := first.Matrix(1, 2, nil), second.Matrix(2, 1, nil)
			varied := s.NewOptimizer(first, Floats{1, -2}, adam)
			plain := s.NewOptimizer(second, Floats{3, 1}, Adam{Rate: 0.01})
			for range steps {
				varied.Step("step", func(n *Net) Tensor {
					loss := quartic(n, a, b)
					n.Minimize(plain, loss)
					return loss
				})
			}
			check.Near(t, "first", varied.Values(), adamByHand(adam, []float64{1, -2}, steps), 5e-5)
			check.Near(t, "second", plain.Values(), adamByHand(Adam{Rate: 0.01}, []float64{3, 1}, steps), 5e-5)
		}))
	}
}

func quartic(n *Net, a, b Weight) Tensor {
	return ops.ReduceAllSum(ops.Square(ops.Square(Joined([]Tensor{n.Weight(a), n.Weight(b)}))))
}

func TestAWeightsOwnL2ReplacesTheOptimizers(t *testing.T) {
	const steps = 30
	w := &Weights{Name: "w"}
	own, other := w.MatrixWithL2(1, 2, nil, 3), w.Matrix(1, 2, nil)
	check.OK(t, try(t.Context(), nil, func(s *Session) {
		for _, l2 := range []float64{0, 0.5} {
			adam := s.NewOptimizer(w, Floats{1, -2, 1, -2}, Adam{Rate: 0.1, L2: l2, OnHost: true})
			for range steps {
				adam.Step("step", func(n *Net) Tensor { return quartic(n, own, other) })
			}
			want := func(l2 float64) []float32 { return adamByHand(Adam{Rate: 0.1, L2: l2}, []float64{1, -2}, steps) }
			check.Near(t, "weights", adam.Values(), slices.Concat(want(3), want(l2)), 5e-5)
		}
		check.Equal(t, "programs", s.Compiled, 1)
	}))
}

// A counter is a [Supplier] of one number, which counts the calls that it gets.
type counter struct {
	*Session
	value          float32
	made, released int
}

func (c *counter) Release() { c.released++ }

func TestRecipesRunOnceAndUnusedOnesAreDropped(t *testing.T) {
	raw := Recipe{"raw", func(from Supplier) Array {
		c := from.(*counter)
		c.made++
		return upload(c.Device, []float32{c.value})
	}}
	doubled := Recipe{"doubled", func(from Supplier) Array {
		c := from.(*counter)
		c.Array(raw)
		return upload(c.Device, []float32{2 * c.Floats(raw.Name)[0]})
	}}
	build := func(n *Net) []Tensor {
		n.InputFrom(raw, "")
		return []Tensor{ops.AddScalar(n.InputFrom(doubled, ""), 1)}
	}
	design := new(int)
	for _, compiled := range []int{1, 0} {
		check.OK(t, try(t.Context(), design, func(s *Session) {
			c := &counter{Session: s}
			s.Supplier = c
			for _, c.value = range []float32{3, 5} {
				s.Invalidate()
				for range 3 {
					check.Equal(t, "result", s.Infer("add", build)[0][0], 2*c.value+1)
				}
			}
			check.Equal(t, "arrays", slices.Collect(maps.Keys(s.arrays)), []string{"doubled"})
			check.Equal(t, "made, released and compiled", []int{c.made, c.released, s.Compiled}, []int{2, 2, compiled})
		}))
	}
}

// With XNNPACK on, XLA's CPU plugin would go on multiplying by the first matrix that lay at an address.
// It picks XNNPACK only on some processors, unless XLA_FLAGS has
// --xla_cpu_experimental_xnn_graph_fusion_mode=XNN_GRAPH_FUSION_MODE_BYPASS_COST_MODEL.
func TestAProductUsesTheArgumentThatItIsGiven(t *testing.T) {
	const rows, inner, width = 2700, 1400, 64
	multiply := func(n *Net) []Tensor { return []Tensor{ops.MatMul(n.Input("left"), n.Input("right"))} }
	check.OK(t, try(t.Context(), nil, func(s *Session) {
		s.SetFloats("left", []float32{1}, rows, inner)
		s.SetFloats("right", nil, inner, width)
		for value := float32(1); value <= 3; value++ {
			tensors.MustMutableFlatData(s.array("right"), func(data []float32) { data[0] = value })
			check.Equal(t, "corner", s.Infer("multiply", multiply)[0][0], value)
		}
	}))
}

func TestLayersOnNumbersThatCanBeCheckedByHand(t *testing.T) {
	w := &Weights{Name: "layers"}
	dense, embed, layerNorm, batchNorm := w.Dense(2, 1), w.Embedding(2, 2, Normal(1)), w.LayerNorm(2), w.BatchNorm(2)
	values := w.Draw(random.Seed(1))
	copy(values, []float32{1, 10, 100, 5, 6, 7, 8})
	m := NewSparse(2, 0)
	m.Add(2, 2)
	m.EndRow()
	m.Add(0, 1)
	m.Add(2, -1)
	m.EndRow()
	check.OK(t, try(t.Context(), nil, func(s *Session) {
		s.SetWeights(w, values)
		s.SetFloats("x", []float32{1, 3, 5, 1, 9, 9}, 3, 2)
		s.SetFloats("mask", []float32{1, 1}, 3, 1)
		s.SetInts("tokens", []int32{1, 0, 1}, 3)
		s.SetMatrix("m", m, 3)
		got := s.Run("layers", func(n *Net) []Tensor {
			x := n.Input("x")
			product := n.Times("m", 2, x)
			return []Tensor{
				dense(n, x), embed(n, n.Input("tokens")), layerNorm(n, x), batchNorm(n, x, n.Input("mask")),
				product, ops.Gradient(ops.ReduceAllSum(ops.Square(product)), x)[0],
			}
		})
		check.Near(t, "results", got, [][]float32{
			{131, 115, 199}, {7, 8, 5, 6, 7, 8}, {-1, 1, 1, -1, 0, 0}, {-1, 1, 1, -1, 3, 7},
			{18, 18, -8, -6}, {-16, -12, 0, 0, 88, 84},
		}, 1e-3)
	}))
}

func TestStandardizedHasTheGradientThatGoMLXDerives(t *testing.T) {
	check.OK(t, try(t.Context(), nil, func(s *Session) {
		s.SetFloats("x", []float32{1, 3, 8, -2, 0, 1}, 2, 3)
		got := s.Run("gradients", func(n *Net) []Tensor {
			x := n.Input("x")
			plain, _ := standardized(x, func(x Tensor) Tensor { return ops.ReduceAndKeep(x, ops.ReduceMean, 1) })
			gradient := func(out Tensor) Tensor { return ops.Gradient(ops.ReduceAllSum(ops.Exp(out)), x)[0] }
			return []Tensor{gradient(Standardized(x)), gradient(plain)}
		})
		check.Near(t, "gradient", got[0], got[1], 1e-5)
	}))
}

func TestAProgramCompilesOnceForEachShape(t *testing.T) {
	built, design := 0, new(int)
	for _, size := range []int{2, 3, 2} {
		check.OK(t, try(t.Context(), design, func(s *Session) {
			s.SetFloats("x", []float32{1}, size)
			for range 3 {
				s.Run("double", func(n *Net) []Tensor {
					built++
					n.Assign("x", ops.MulScalar(n.Input("x"), 2))
					return nil
				})
			}
			check.Equal(t, "x", s.Floats("x")[0], 8)
		}))
	}
	check.Equal(t, "times built", built, 2)
}

func TestFailuresBecomeErrors(t *testing.T) {
	read := func(s *Session) { s.Run("read", func(n *Net) []Tensor { return []Tensor{n.Input("x")} }) }
	check.Fails(t, try(t.Context(), nil, read), `test: there is no array named "x"`)
	ctx, cancel := context.WithCancel(t.Context())
	err := try(ctx, nil, func(s *Session) {
		cancel()
		read(s)
	})
	check.Is(t, err, context.Canceled)
	check.Fails(t, check.Err(Train(t.Context(), "it", 3, func(int) float64 { return math.NaN() })), "NaN at step 0")
}

func TestALongCurveHoldsMeans(t *testing.T) {
	points := check.Must(Train(t.Context(), "it", 401, func(i int) float64 { return float64(i) })).Points
	check.Equal(t, "ends", []result.LossPoint{points[0], points[len(points)-1]},
		[]result.LossPoint{{Step: 3, Loss: 1}, {Step: 401, Loss: 399.5}})
}

func TestFloatsSurviveJSON(t *testing.T) {
	want, got := Floats{1, -0.1, math.MaxFloat32, 1e-44}, Floats{}
	check.OK(t, json.Unmarshal(check.Must(json.Marshal(want)), &got))
	check.Equal(t, "equal", slices.Equal(got, want), true)
	check.Fails(t, json.Unmarshal([]byte(`"AAA="`), &got), "damaged")
	check.Fails(t, json.Unmarshal([]byte(`"AADAfw=="`), &got), "not finite")
}

func TestDefaultsFillOnlyWhatIsNotSet(t *testing.T) {
	type Shared struct{ Width, Depth int }
	type options struct {
		Shared
		Rate *float64
	}
	preset, fallback := options{Shared{8, 0}, new(0.1)}, options{Shared{16, 2}, nil}
	check.Equal(t, "none set", settings.WithDefaults(options{}, preset, fallback), options{Shared{8, 2}, new(0.1)})
	got := settings.WithDefaults(options{Shared{Depth: 5}, new(0.0)}, preset, fallback)
	check.Equal(t, "some set", got, options{Shared{8, 5}, new(0.0)})
}

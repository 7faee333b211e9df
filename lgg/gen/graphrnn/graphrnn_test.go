package graphrnn

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestMain(m *testing.M) { testxla.Main(m) }

var src = random.Seed(1)

// untrained returns a network for graphs of up to five nodes, with weights large enough for each to matter.
func untrained(t *testing.T, o GraphRNN) *model {
	t.Helper()
	o.Preset, o.Window = gen.Test, 3
	path := testgraph.Parse("a-b b-c c-d d-e")
	m := check.Must(o.Untrained().Learn(t.Context(), []*graph.Graph{path}, src)).(*model)
	for i := range m.Weights {
		m.Weights[i] *= 3
	}
	return m
}

func plainLevel(w *check.Weights, inputs, width, layers, outputs int) func(x []float64, state [][]float64) []float64 {
	embed := w.Dense(inputs, width/2)
	stack := []func(x, h []float64) []float64{w.GRU(width/2, width, 0)}
	for range layers - 1 {
		stack = append(stack, w.GRU(width, width, 0))
	}
	inner, out := w.Dense(width, width/2), w.Dense(width/2, outputs)
	return func(x []float64, state [][]float64) []float64 {
		x = check.ReLU(embed(x))
		for i, gru := range stack {
			x = gru(x, state[i])
			state[i] = x
		}
		return out(check.ReLU(inner(x)))
	}
}

// plainLikelihood follows one graph's first rows, a bit at a time.
func plainLikelihood(m *model, rows sequence) float64 {
	d := m.design()
	w := check.Weights(m.Weights)
	likelihood := 1.0
	nodes := plainLevel(&w, d.columns, d.hidden, d.layers, d.edgeHidden)
	edges := plainLevel(&w, 1, d.edgeHidden, d.layers, 1)
	state := slices.Repeat([][]float64{make([]float64, d.hidden)}, d.layers)
	before := []float64{1, 1, 1, 0, 0, 0, 0, 0}
	for i, row := range rows {
		edgeState := slices.Repeat([][]float64{make([]float64, d.edgeHidden)}, d.layers)
		bit := 1.0
		edgeState[0] = nodes(before, state)
		before = make([]float64, d.columns)
		for j := range min(i+1, 3) {
			likelihood *= check.Bernoulli(edges([]float64{bit}, edgeState)[0], slices.Contains(row, j))
			bit = 0
			if slices.Contains(row, j) {
				bit, before[j] = 1, 1
			}
		}
	}
	return likelihood
}

func TestTheLossIsThePlainLogLikelihood(t *testing.T) {
	m := untrained(t, GraphRNN{Layers: 2, Hidden: 4, EdgeHidden: 4})
	l := newLayers(m.design())
	batch := []sequence{{nil}, {{0}, {0, 1}, nil}, {{0}, {1}, {0, 2}, {1, 2}, nil}}
	want := 0.0
	for _, rows := range batch {
		want -= math.Log(plainLikelihood(m, rows)) / 3
	}
	got, err := neural.InSession(t.Context(), "GraphRNN", l.design, src, func(s *neural.Session) (float64, error) {
		return m.unroll(s, l, s.NewOptimizer(l.weights, m.Weights, neural.Adam{}), batch).Minimize(), nil
	})
	check.OK(t, err)
	check.Near(t, "loss", got, want, 1e-4)
}

// By Hoeffding's inequality a share of 10,000 misses by 0.03 in under 1e-7 of runs.
func TestGraphsAreDrawnAsOftenAsTheyAreLikely(t *testing.T) {
	m := untrained(t, GraphRNN{})
	shares := map[string]float64{}
	for _, g := range check.Must(m.Draw(t.Context(), 10_000, src)) {
		shares[g.Digest()] += 1e-4
	}
	for _, rows := range []sequence{
		{nil}, {{0}, nil}, {{0}, {0}, nil}, {{0}, {1}, nil}, {{0}, {0, 1}, nil}, {{0}, {0, 1}, {0, 1, 2}, nil},
	} {
		check.Near(t, fmt.Sprint(rows), shares[rows.graph().Digest()], plainLikelihood(m, rows), 0.03)
	}
}

func TestASequenceHoldsItsComponent(t *testing.T) {
	for i, g := range graphset.Communities(src).Test {
		back := sequenceOf(g, src.At(i)).graph()
		check.Equal(t, "orbits", check.Must(stats.MeanOrbits(t.Context(), back)),
			check.Must(stats.MeanOrbits(t.Context(), g)))
	}
	check.Equal(t, "one of two edges", sequenceOf(testgraph.Parse("a-b c-d"), src), sequence{{0}, nil})
	check.Equal(t, "window of cycles", maxBandwidth(graphset.Cycles(10, 20, src).Train, src), 2)
}

func TestItLearnsCycles(t *testing.T) {
	p := check.Must(fidelity.RunTrial(t.Context(), GraphRNN{Preset: gen.Test}, graphset.Cycles(5, 8, src), 1))
	valid := check.Defined(p.Trained.Valid)
	if valid < 0.6 || p.Trained.Degree > min(p.Untrained.Degree, p.ErdosRenyi.Degree)/10 {
		t.Errorf("%v are cycles; degree MMD is %v, untrained %v, and of random graphs %v", valid, p.Trained.Degree,
			p.Untrained.Degree, p.ErdosRenyi.Degree)
	}
}

func TestBadOptionsAndFilesAreRefused(t *testing.T) {
	set := []*graph.Graph{testgraph.Parse("a-b")}
	check.Fails(t, check.Err(GraphRNN{Preset: "fast"}.Learn(t.Context(), set, src)), "preset")
	check.Fails(t, check.Err(GraphRNN{Updates: new(-1)}.Learn(t.Context(), set, src)), "updates must be")
	check.Fails(t, check.Err(GraphRNN{}.Learn(t.Context(), nil, src)), "no graphs")
	large := []*graph.Graph{check.Must(graph.New(4000, nil))}
	check.Is(t, check.Err(GraphRNN{Batch: 4096}.Learn(t.Context(), large, src)), sys.ErrNoMemory)
	text := string(check.Must(json.Marshal(untrained(t, GraphRNN{}))))
	for _, c := range [][3]string{
		{`"largest":5`, `"largest":0`, "largest must be"},
		{`"window":3`, `"window":0`, "window must be"},
		{`"hidden":16`, `"hidden":18`, "weights of GraphRNN"},
	} {
		check.Fails(t, check.Err(GraphRNN{}.Restore([]byte(strings.Replace(text, c[0], c[1], 1)))), c[2])
	}
}

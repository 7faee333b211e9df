package deepgmg

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/gonum/floats"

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
func untrained(t *testing.T) *model {
	t.Helper()
	path := testgraph.Parse("a-b b-c c-d d-e")
	m := check.Must(DeepGMG{Preset: gen.Test}.Untrained().Learn(t.Context(), []*graph.Graph{path}, src)).(*model)
	for i := range m.Weights {
		m.Weights[i] *= 2
	}
	return m
}

func plainGatedSum(w *check.Weights, width int) func(states [][]float64) []float64 {
	gate, value := w.Dense(width, 1), w.Dense(width, 2*width)
	return func(states [][]float64) []float64 {
		sum := make([]float64, 2*width)
		for _, h := range states {
			floats.AddScaled(sum, check.Sigmoid(gate(h)[0]), value(h))
		}
		return sum
	}
}

// plainLikelihood builds one graph with lists of neighbours, and a message for each edge. It takes one round.
func plainLikelihood(m *model, decisions []decision) float64 {
	w := check.Weights(m.Weights)
	width := m.Options.Hidden
	forBirth := plainGatedSum(&w, width)
	birth := w.Dense(2*width, width)
	message := w.Linear(2*width+1, 2*width)
	update := w.GRU(2*width, width, updateBias)
	forQuestions := plainGatedSum(&w, width)
	ask := w.Dense(3*width, 2*width)
	answer := w.Dense(2*width, 2)
	far := w.Linear(width, width)
	near := w.Dense(width, width)
	score := w.Linear(width, 1)
	var states [][]float64
	var neighbours [][]int
	likelihood, last := 1.0, addNode
	for _, d := range decisions {
		if last == addNode {
			h := birth(forBirth(states))
			for i := range h {
				h[i] = math.Tanh(h[i])
			}
			states = append(states, h)
			neighbours = append(neighbours, nil)
		}
		old := slices.Clone(states)
		newest := len(states) - 1
		for v, h := range old {
			sum := make([]float64, 2*width)
			for _, u := range neighbours[v] {
				floats.AddScaled(sum, messageScale, message(slices.Concat(old[u], h, []float64{1})))
			}
			states[v] = update(sum, h)
		}
		odds := answer(check.ReLU(ask(append(forQuestions(states), states[newest]...))))
		if last != no && len(neighbours[newest]) < newest {
			odds = odds[1:]
		}
		likelihood *= check.Bernoulli(odds[0], d != no)
		last = d
		if d >= 0 {
			weights := make([]float64, newest)
			for u := range weights {
				if !slices.Contains(neighbours[newest], u) {
					hidden := far(states[u])
					weights[u] = math.Exp(score(check.ReLU(floats.AddTo(hidden, hidden, near(states[newest]))))[0])
				}
			}
			likelihood *= weights[d] / floats.Sum(weights)
			neighbours[newest] = append(neighbours[newest], int(d))
			neighbours[d] = append(neighbours[d], newest)
		}
	}
	return likelihood
}

func built(decisions []decision) *graph.Graph {
	k := oneNode
	for _, d := range decisions {
		k = k.after(d)
	}
	return check.Must(graph.New(k.nodes, k.edges))
}

func TestTheLossIsThePlainLogLikelihood(t *testing.T) {
	m := untrained(t)
	batch := make([][]decision, 8)
	want := 0.0
	for b := range batch {
		g := testgraph.Parse([]string{"a", "a-b c", "a-b b-c c-a c-d", "a-b a-c a-d b-c b-d c-d d-e"}[b%4])
		batch[b] = decisionsOf(g, Uniform, src.At(b))
		want -= math.Log(plainLikelihood(m, batch[b])) / 8
	}
	l := newLayers(m.design())
	got, err := neural.InSession(t.Context(), "DeepGMG", l.design, src, func(s *neural.Session) (float64, error) {
		return m.unroll(s, l, s.NewOptimizer(l.weights, m.Weights, neural.Adam{Clip: 10}), batch).Minimize(), nil
	})
	check.OK(t, err)
	check.Near(t, "loss", got, want, 1e-4)
}

// These graphs can be built in one way only.
// By Hoeffding's inequality a share of 10,000 misses by 0.03 in under 1e-7 of runs.
func TestGraphsAreDrawnAsOftenAsTheyAreLikely(t *testing.T) {
	m := untrained(t)
	shares := map[string]float64{}
	for _, g := range check.Must(m.Draw(t.Context(), 10_000, src)) {
		shares[g.Digest()] += 1e-4
	}
	for _, decisions := range [][]decision{
		{no}, {addNode, no, no}, {addNode, 0, no}, {addNode, 0, addNode, 0, no, no}, {addNode, no, addNode, 1, no, no},
	} {
		check.Near(t, fmt.Sprint(decisions), shares[built(decisions).Digest()], plainLikelihood(m, decisions), 0.03)
	}
}

func TestGumbelMaxFollowsTheSoftmax(t *testing.T) {
	shares := make([]float64, 3)
	rng := src.Rand()
	for range 10_000 {
		shares[gumbelMax([]float32{0, masked, float32(math.Log(3))}, rng)] += 1e-4
	}
	check.Near(t, "shares", shares, []float64{0.25, 0, 0.75}, 0.03) // As above.
}

func TestDecisionsRebuildTheirGraph(t *testing.T) {
	for i, g := range append(graphset.Communities(src).Test, testgraph.Ladder()[1:]...) {
		back := built(decisionsOf(g, []Order{Uniform, BreadthFirst}[i%2], src.At(i)))
		check.Equal(t, "orbits", check.Must(stats.MeanOrbits(t.Context(), back)),
			check.Must(stats.MeanOrbits(t.Context(), g)))
	}
}

func TestItLearnsCycles(t *testing.T) {
	p := check.Must(fidelity.RunTrial(t.Context(), DeepGMG{Preset: gen.Test}, graphset.Cycles(5, 8, src), 1))
	valid := check.Defined(p.Trained.Valid)
	if valid < 0.6 || p.Trained.Degree > min(p.Untrained.Degree, p.ErdosRenyi.Degree)/10 {
		t.Errorf("%v are cycles; degree MMD is %v, untrained %v, and of random graphs %v", valid, p.Trained.Degree,
			p.Untrained.Degree, p.ErdosRenyi.Degree)
	}
}

func TestBadOptionsAndFilesAreRefused(t *testing.T) {
	set := []*graph.Graph{testgraph.Parse("a-b")}
	check.Fails(t, check.Err(DeepGMG{Preset: "fast"}.Learn(t.Context(), set, src)), "preset")
	check.Fails(t, check.Err(DeepGMG{NodeOrder: "sorted"}.Learn(t.Context(), set, src)), "node_order", "uniform")
	edgeless := func(n int) []*graph.Graph { return []*graph.Graph{check.Must(graph.New(n, nil))} }
	check.Fails(t, check.Err(DeepGMG{}.Learn(t.Context(), edgeless(300), src)), "from 1 to 256 nodes")
	check.Is(t, check.Err(DeepGMG{Batch: 4096, Hidden: 2048}.Learn(t.Context(), edgeless(256), src)), sys.ErrNoMemory)
	text := string(check.Must(json.Marshal(untrained(t))))
	for _, c := range [][3]string{
		{`"largest":5`, `"largest":0`, "largest must be"},
		{`"rounds":1`, `"rounds":2`, "weights of DeepGMG"},
	} {
		check.Fails(t, check.Err(DeepGMG{}.Restore([]byte(strings.Replace(text, c[0], c[1], 1)))), c[2])
	}
}

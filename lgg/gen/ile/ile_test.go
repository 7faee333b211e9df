package ile

import (
	"fmt"
	"math"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/gen/internal/limits"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

func TestMain(m *testing.M) { testxla.Main(m) }

var (
	small = ILE{Preset: gen.Test}
	trees = graphset.Trees(10, 16, src)
)

func distances(s fidelity.Sample) []float64 { return []float64{s.Degree, s.Clustering, s.Orbits} }

func TestItLearnsTreesAndWithoutLearningDoesNot(t *testing.T) {
	trial := check.Must(fidelity.RunTrial(t.Context(), small, trees, 1))
	t.Log(summary(trial))
	valid := func(s fidelity.Sample) float64 { return check.Defined(s.ValidUniqueNovel) }
	for _, control := range []fidelity.Sample{trial.Untrained, trial.ErdosRenyi} {
		if trial.Trained.Degree > control.Degree/2 || trial.Trained.Clustering > control.Clustering/2 ||
			valid(trial.Trained) < valid(control)+0.2 {
			t.Errorf("MMDs of %.3f and %v new trees, against %.3f and %v", distances(trial.Trained),
				trial.Trained.ValidUniqueNovel, distances(control), control.ValidUniqueNovel)
		}
	}
}

func TestGraphsGrowToExactlyTheSizesAsked(t *testing.T) {
	network := check.Must(small.Untrained().Learn(t.Context(), trees.Train, src)).(*Network)
	sizes := []int{1, 2, 3, 17, 40, 1}
	var got []int
	for _, g := range check.Must(network.Grow(t.Context(), sizes, src)) {
		got = append(got, g.NumNodes())
	}
	check.Equal(t, "sizes", got, sizes)
	check.Fails(t, check.Err(network.Grow(t.Context(), []int{0}, src)), "size must be between 1 and 1000")
	check.Fails(t, check.Err(network.Draw(t.Context(), -1, src)), "count")
	check.Is(t, check.Err(new(Network).Draw(t.Context(), 1, src)), limits.ErrNotFitted)
}

// A saved network names its preset, and could not be read if that came to mean another design.
func TestPresetsKeepTheirDesigns(t *testing.T) {
	for preset, weights := range map[gen.Preset]int{gen.Test: 1135, gen.Quick: 2955, gen.Paper: 324_855} {
		o := ILE{Preset: preset, Hidden: 8, Layers: 2, Output: Binary}
		check.Equal(t, "weights in "+string(preset), newDenoiser(o.design()).weights.Count(), weights)
	}
}

func TestBadOptionsAndDamagedNetworksAreRefused(t *testing.T) {
	for problem, o := range map[string]ILE{
		"preset": {Preset: "slow"}, "binary": {Output: "soft"}, "radius": {Radius: 3},
		"learning_rate": {LearningRate: math.NaN()},
	} {
		check.Fails(t, check.Err(o.Learn(t.Context(), trees.Train, src)), problem)
	}
	check.Fails(t, check.Err(small.Learn(t.Context(), []*graph.Graph{testgraph.Planted(maxNodes+1, 1)}, src)),
		"from 1 to 1000 nodes")
	paper := newDenoiser(check.Must(ILE{Preset: gen.Paper}.withDefaults()).design())
	check.Is(t, paper.check(capacity{1e7, 6e7, 6e7}), sys.ErrNoMemory)
	data := string(check.Must(check.Must(small.Untrained().Learn(t.Context(), trees.Train, src)).MarshalJSON()))
	check.OK(t, check.Err(small.Restore([]byte(data))))
	for _, c := range [][3]string{
		{`"sizes":[`, "0,", "sizes"}, {`"tiles":`, "-", "sizes"}, {`"layers":`, "1", "weights"},
		{`"steps":`, "-", "steps"},
	} {
		check.Fails(t, check.Err(small.Restore([]byte(strings.Replace(data, c[0], c[0]+c[1], 1)))), c[2])
	}
}

func summary(p fidelity.Trial) string {
	text := "degree, clustering and orbits; valid; valid, unique and novel"
	for i, s := range []fidelity.Sample{p.Trained, p.Untrained, p.ErdosRenyi, p.Real} {
		text += fmt.Sprintf("\n%s: %.4f; %v; %v", []string{"trained", "untrained", "Erdős-Rényi", "real"}[i],
			distances(s), s.Valid, s.ValidUniqueNovel)
	}
	return text
}

// BenchmarkHomeGround is the trial on the authors' families. Theirs have 64 nodes.
func BenchmarkHomeGround(b *testing.B) {
	src := random.Seed(7)
	for _, set := range []graphset.Set{
		graphset.Trees(64, 64, src), graphset.Planar(64, 64, src), graphset.Planar(24, 24, src),
	} {
		for _, c := range []struct {
			name    string
			learner ILE
		}{{"quick", ILE{}}, {"linear", ILE{Output: Linear, Steps: 32}}, {"longer", ILE{Updates: new(15_000)}}} {
			b.Run(fmt.Sprint(set.Name, set.Test[0].NumNodes(), "/", c.name), func(b *testing.B) {
				runTrial(b, c.learner, set)
			})
		}
	}
}

func runTrial(b *testing.B, learner ILE, set graphset.Set) {
	b.Helper()
	trial := check.Must(fidelity.RunTrial(b.Context(), learner, set, 7))
	b.Log(summary(trial))
	for i, got := range distances(trial.Trained) {
		if got >= min(distances(trial.Untrained)[i], distances(trial.ErdosRenyi)[i]) {
			b.Errorf("MMD %d is no better than a control's", i)
		}
	}
}

// The authors' layers, radius and denoiser, at a size that a CPU can train.
func BenchmarkThePaperInMiniature(b *testing.B) {
	o := ILE{Preset: gen.Paper, Hidden: 32, Layers: 2, Steps: 24, Batch: 8, Updates: new(2000), LearningRate: 0.002}
	runTrial(b, o, trees)
}

// The time includes compiling, which is most of it.
func BenchmarkThePaperAtFullSize(b *testing.B) {
	o := ILE{Preset: gen.Paper, Steps: 2, Updates: new(4)}
	network := check.Must(o.Learn(b.Context(), graphset.Trees(64, 64, src).Train, src))
	b.Log(len(network.(*Network).state.Weights), "weights;", network.Losses(),
		check.Must(network.Draw(b.Context(), 1, src)))
}

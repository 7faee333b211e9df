package cgt

import (
	"math"
	"path/filepath"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check/testxla"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestMain(m *testing.M) { testxla.Main(m) }

var planted = testgraph.Planted(600, 1)

func fitted(t *testing.T, g *graph.Graph, o CGT) *model {
	t.Helper()
	o.Preset = gen.Test
	m, err := o.Fit(t.Context(), g, random.Seed(1))
	check.OK(t, err)
	return m.(*model)
}

func TestATreeRepeatsNodesAndPadsWithNone(t *testing.T) {
	rng := random.Seed(1).Rand()
	check.Equal(t, "tree of a", tree{2, 2}.sample(testgraph.Parse("a-b"), 0, 2, rng),
		[]int32{0, 1, none, 0, none, none, none})
	star, counts := testgraph.Parse("a-b a-c a-d a-e"), make([]float64, 5)
	for range 10_000 {
		nodes := tree{1, 3}.sample(star, 0, 2, rng)
		check.Equal(t, "distinct neighbours", nodes[1] != nodes[2], true)
		for _, v := range nodes[1:] {
			counts[v] += 1e-4
		}
	}
	// Six deviations.
	check.Near(t, "two of four neighbours and one of five nodes", counts, []float64{0.2, 0.7, 0.7, 0.7, 0.7}, 0.04)
}

// The loss on whole trees, as trained, must be the mean over their paths
// of what sampling predicts from each path alone.
func TestATreeAtOnceIsItsPathsOneByOne(t *testing.T) {
	m, rng := fitted(t, planted, CGT{}), random.Seed(2).Rand()
	trees, labels := make([][]int32, batch), make([]int32, batch)
	for b := range trees {
		for range 31 {
			trees[b], labels[b] = append(trees[b], rng.Int32N(m.null())), rng.Int32N(3)
		}
	}
	_, err := inSession(t.Context(), m, random.Seed(1), func(s *neural.Session, net transformer) (bool, error) {
		adam, want := s.NewOptimizer(net.weights, m.Weights, neural.Adam{Decay: 0.01, Clip: 1}), 0.0
		for leaf := net.first(2); leaf < net.size(); leaf++ {
			prefixes := make([]prefix, batch)
			for b := range prefixes {
				prefixes[b].label = labels[b]
			}
			for level, node := range net.path(leaf) {
				for b, chances := range m.nextTokens(s, net, prefixes) {
					want -= math.Log(chances[trees[b][node]]) / (25 * 3 * batch)
					prefixes[b].tokens = append(prefixes[b].tokens, trees[b][node])
					check.Equal(t, "a null is ruled out", chances[m.null()] == 0, level == 0)
				}
			}
		}
		m.setInputs(s, net.tree, trees, labels)
		net.setTargets(s, trees)
		check.Near(t, "loss", adam.Step("train", net.loss), want, 1e-4)
		return true, nil
	})
	check.OK(t, err)
}

// accuracies returns those of four fixed linear GNNs, which read the root, its
// children, its grandchildren and all three, and name the largest of the first three features.
func accuracies(m *model, trees [][]int32, labels []int32) []float64 {
	shape, scores := m.Options.tree(), make([]float64, 4)
	for i, tokens := range trees {
		var sums [4][3]float64
		for node, token := range tokens {
			for j := 0; j < 3 && token != m.null(); j++ {
				level, value := len(shape.path(node))-1, float64(m.Centroids[int(token)*m.Features+j])
				sums[level][j] += value
				sums[3][j] += value / math.Pow(float64(shape.branches), float64(level))
			}
		}
		for k := range scores {
			if floats.MaxIdx(sums[k][:]) == int(labels[i]) {
				scores[k] += 1 / float64(len(trees))
			}
		}
	}
	return scores
}

// This is the authors' check: as noise makes the task harder, accuracies on generated
// trees follow those on real ones. Noise takes the place of neighbours, so that one program serves.
func TestAccuraciesFollowTheRealOnesAndWithoutLearningDoNot(t *testing.T) {
	generated := func(m *model) []float64 {
		labels := num.Apportion[int32](m.ClassSizes, 1800)
		return accuracies(m, check.Must(m.drawTrees(t.Context(), labels, random.Seed(2))), labels)
	}
	var got, want []float64
	for _, noise := range []int{0, 2, 4} {
		m := fitted(t, planted, CGT{Fanout: 5 - noise, Noise: &noise})
		got = append(got, generated(m)...)
		// In the real trees each node is a token of its own, with its true features.
		truth := model{Options: m.Options, Tokens: 600, Features: m.Features, Centroids: planted.Features().Data}
		rng := random.Seed(3).Rand()
		var trees [][]int32
		for v := range int32(1800) {
			nodes := m.Options.tree().sample(planted, v%600, 5-noise, rng)
			for i := range nodes {
				nodes[i] = (nodes[i] + 601) % 601 // So none is the null token.
			}
			trees = append(trees, nodes)
		}
		want = append(want, accuracies(&truth, trees, slices.Repeat(planted.Labels().Of, 3))...)
	}
	if r := stat.Correlation(got, want, nil); !(r >= 0.9) {
		t.Errorf("the correlation of %.2f with %.2f is %.2f", got, want, r)
	}
	check.Near(t, "accuracies", got, want, 0.1)
	idle := fitted(t, planted, CGT{Updates: 1, LearningRate: 1e-12})
	check.Near(t, "accuracies without learning", generated(idle), slices.Repeat([]float64{1.0 / 3}, 4), 0.1)
}

func TestRootsAreLabelledAndAloneHaveRoles(t *testing.T) {
	labels := graph.Labels{Of: slices.Clone(planted.Labels().Of), Classes: planted.Labels().Classes}
	for v := 2; v < len(labels.Of); v += 3 {
		labels.Of[v] = graph.Unlabeled
	}
	original := check.Must(planted.WithLabels(labels))
	model := fitted(t, original, CGT{Updates: 1})
	g := check.Must(model.Sample(t.Context(), model.Size(), random.Seed(1)))
	got, want := len(g.Labeled(graph.Train)), len(original.Labeled(graph.Train))
	check.Near(t, "training nodes", float64(got), float64(want), 2)
	check.Near(t, "the first class", float64(g.Labels().Sizes()[0]), float64(g.NumNodes())/2, 31)
	for v, role := range g.Split() {
		check.Equal(t, "is a root", g.Degree(v) == 5, role != graph.Unused)
		check.Equal(t, "has its tree's label", g.Label(v) == g.Label(int(g.Neighbors(v)[0])) && g.Label(v) >= 0, true)
	}
}

// The figures are those of LGGBench's table 4.
func TestAForestOfArxivsSizeIsThePapers(t *testing.T) {
	g := check.Must(fitted(t, planted, CGT{Updates: 1}).Sample(t.Context(), 169_343, random.Seed(1)))
	check.Equal(t, "edges and largest component", []int{g.NumEdges(), stats.LargestComponent(g).NumNodes()},
		[]int{163_880, 31})
}

func TestBadOptionsAndDamagedFilesAreRefused(t *testing.T) {
	for phrase, o := range map[string]CGT{
		`preset "slow"`: {Preset: "slow"}, "multiple of the 4 heads": {Hidden: 30},
		"up to 2000 nodes": {Depth: 6, Fanout: 100}, "noise must be": {Noise: new(-1)},
	} {
		check.Fails(t, check.Err(o.Fit(t.Context(), planted, random.Seed(1))), phrase)
	}
	sound, path := fitted(t, planted, CGT{Updates: 1}), filepath.Join(t.TempDir(), "model.json")
	for phrase, damage := range map[string]func(*model){
		"classes":       func(m *model) { m.ClassSizes = make([]int, 4) },
		"centroids":     func(m *model) { m.Features++ },
		"weights":       func(m *model) { m.Options.Layers++ },
		"nodes must be": func(m *model) { m.Nodes = 0 },
	} {
		damaged := *sound
		damage(&damaged)
		check.OK(t, damaged.Save(path))
		check.Fails(t, check.Err(CGT{}.Load(t.Context(), path)), path, phrase)
	}
}

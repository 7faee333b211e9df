package private_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func newLedger(t *testing.T, epsilon float64) *dp.Ledger {
	t.Helper()
	t.Setenv("LGG_HOME", t.TempDir())
	return check.Must(dp.OpenLedger(t.Context(), "test", dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon, Delta: 1e-6}))
}

// trialOn simulates a release from g as the user's own data.
func trialOn(t *testing.T, m private.Mechanism, g *graph.Graph) (*graph.Graph, error) {
	t.Helper()
	synthetic, err := releaseGraph(t.Context(), m, testgraph.Own(g), 0,
		dp.Terms{Seed: new(uint64(1)), Simulate: true})
	return synthetic, err
}

func TestAGraphIsDrawnAndChargedOnce(t *testing.T) {
	ledger := newLedger(t, 6)
	g := testgraph.Own(testgraph.Planted(120, 1))
	release := func(name string, m private.Mechanism, g *graph.Graph) ([]string, error) {
		synthetic, err := releaseGraph(t.Context(), m, g, 0, dp.Terms{Ledger: ledger, Name: name})
		if err != nil {
			return nil, err
		}
		origin := synthetic.Origin()
		check.Equal(t, "its origin",
			origin.Released() && strings.HasPrefix(origin.Guarantee, check.Must(m.Protection())), true)
		return testgraph.Describe(synthetic), nil
	}
	topM := private.TopM{Epsilon: 1, Public: "labels"}
	first := check.Must(release("twin", topM, g))
	check.Equal(t, "asked again", check.Must(release("twin", topM, g.Shuffled(random.Seed(1)))), first)
	check.Equal(t, "under another name", slices.Equal(check.Must(release("", topM, g)), first), false)
	check.Fails(t, check.Err(release("twin", topM, testgraph.WithWrongTestLabels(g))), "of another graph")
	check.Fails(t, check.Err(release("", topM, testgraph.WithWrongTestLabels(g))), "other nodes, labels or columns")
	check.Is(t, check.Err(release("twin", private.PrivGraph{Epsilon: 1}, g)), dp.ErrNameTaken)
	check.Must(release("nodes", private.DPBlock{Epsilon: 2}, g))
	check.Fails(t, check.Err(release("more", private.TopM{Epsilon: 0.1}, g)), "only ε = 0 and")
	check.Says(t, check.Must(ledger.Statement()).String(), "holds 3 releases",
		`"twin": a graph by topm(epsilon=1, public=labels)`)

	copies := check.Must(filepath.Glob(filepath.Join(os.Getenv("LGG_HOME"), "ledgers", "*", "*.npz")))
	check.Equal(t, "copies", len(copies), 3)
	for _, path := range copies {
		check.OK(t, os.Truncate(path, 9))
	}
	check.Fails(t, check.Err(release("twin", topM, g)), "will not draw it twice")
}

func TestAStreamThatIsCutOffGoesOnWithTheSameEdges(t *testing.T) {
	ledger := newLedger(t, 1)
	g := testgraph.Own(testgraph.Planted(900, 1))
	stream := func(g *graph.Graph, ending error) (edges []graph.Edge, err error) {
		job := gen.Job{Generator: private.NodeEdgeDP{Epsilon: 1}, Original: g}
		job.Emit = func(part []graph.Edge) error {
			edges = append(edges, part...)
			return ending
		}
		_, err = private.Run(t.Context(), job, dp.Terms{Ledger: ledger})
		return edges, err
	}
	start, err := stream(g, os.ErrClosed)
	check.Is(t, err, os.ErrClosed)
	whole := check.Must(stream(g.Shuffled(random.Seed(1)), nil))
	check.Equal(t, "it starts the same, and goes on",
		len(whole) > len(start) && slices.Equal(whole[:len(start)], start), true)
	check.Says(t, check.Must(ledger.Statement()).String(), "holds 1 release", "streamed, with no copy")
}

func TestPracticeIsMarkedAndCanBeForgotten(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	ledger := check.Must(dp.PracticeLedger(t.Context(), "test"))
	g := testgraph.Planted(60, 1)
	for range 2 {
		synthetic, err := releaseGraph(t.Context(), private.TopM{Epsilon: 1}, g, 0, dp.Terms{Ledger: ledger})
		origin := check.Must(synthetic, err).Origin()
		check.Equal(t, origin.Guarantee, []any{origin.Simulated(), strings.Count(origin.Guarantee, "practice")},
			[]any{true, 1})
		check.Equal(t, "its receipt", check.Must(private.Find(t.Context(), ledger, g, synthetic)), nil)
	}
	check.OK(t, ledger.Reset(t.Context()))
	check.Equal(t, "copies", check.Must(filepath.Glob(filepath.Join(os.Getenv("LGG_HOME"), "practice", "*", "*.npz"))),
		nil)
}

func TestOnlyWhatIsCoveredOrDeclaredComesOut(t *testing.T) {
	g := testgraph.Planted(900, 1)
	all := []string{"ant", "bee", "cat"}
	for m, want := range map[private.Mechanism]struct {
		classes  []string
		features int
	}{
		private.TopM{Epsilon: 9}: {}, private.PrivGraph{Epsilon: 9}: {}, private.NodeEdgeDP{Epsilon: 20}: {},
		private.TopM{Epsilon: 9, Public: "labels"}:                           {all, 0},
		private.PrivGraph{Epsilon: 9, Public: "features, labels"}:            {all, 8},
		private.NodeEdgeDP{Epsilon: 20, CopyFeatures: true}:                  {nil, 8},
		private.NodeEdgeDP{Epsilon: 20, LabelEpsilon: 1, Classes: "dog,ant"}: {[]string{"dog", "ant"}, 0},
		private.NodeEdgeDP{Epsilon: 20, FeatureEpsilon: 1, Features: 10}:     {nil, 10},
		private.DPBlock{Epsilon: 2}:                                          {all, 0},
		private.DPBlock{Epsilon: 0.01}:                                       {},
		private.DPBlock{Epsilon: 2, Classes: "cat,dog", Features: 8}:         {[]string{"cat", "dog"}, 8},
	} {
		synthetic := check.Must(trialOn(t, m, g))
		check.Equal(t, "classes, features and ids", []any{
			synthetic.Labels().Classes, synthetic.Features().Cols, synthetic.IDs(),
		},
			[]any{want.classes, want.features, []string(nil)})
	}
	charged := check.Must(private.NodeEdgeDP{Epsilon: 0.1, LabelEpsilon: 0.2, FeatureEpsilon: 4}.Guarantee())
	check.Equal(t, "the charge for noisy labels and features", charged.Epsilon, 4.3)
}

func TestPublicColumnsStayWithTheirNodes(t *testing.T) {
	g := testgraph.Stored()
	for _, m := range []private.Mechanism{
		private.TopM{Epsilon: 1, KeepIDs: true, Public: "age,team"},
		private.PrivGraph{Epsilon: 1, KeepIDs: true, Public: "age,team"},
		private.NodeEdgeDP{Epsilon: 1, KeepIDs: true, Public: "age,team"},
	} {
		synthetic := check.Must(trialOn(t, m, g))
		check.Equal(t, "columns, the label's and weights", []any{
			synthetic.Table().Names(), synthetic.Table().Label, synthetic.Weighted(),
		},
			[]any{[]string{"age", "team"}, "team", false})
		for _, column := range synthetic.Table().Columns {
			check.Equal(t, column.Name, column.Cells(),
				check.Must(g.Table().Column(column.Name)).Rows(sources(g, synthetic)).Cells())
		}
	}
}

func TestADeclarationThatCannotHoldIsRefused(t *testing.T) {
	planted := testgraph.Planted(60, 1)
	stored := testgraph.Stored()
	friends := table.Column{Name: "friends", Kind: table.Integer}
	for v := range planted.NumNodes() {
		friends.Integers = append(friends.Integers, int64(planted.Degree(v)))
	}
	rank := table.Column{Name: "pageranks", Kind: table.Real, Reals: make([]float64, 60)}
	measured := check.Must(planted.WithTable(table.Table{Columns: []table.Column{friends, rank}}))
	for _, c := range []struct {
		m     private.Mechanism
		g     *graph.Graph
		cause string
	}{
		{private.TopM{Epsilon: 1, Public: "aeg"}, stored, `did you mean "age"`},
		{private.TopM{Epsilon: 1, Public: "age,,team"}, stored, "between commas"},
		{private.TopM{Epsilon: 1, Public: "who"}, stored, "keep_ids"},
		{private.TopM{Epsilon: 1, Public: "features"}, stored, "only encode its node table"},
		{private.TopM{Epsilon: 1, Public: "friends"}, measured, "computed from the edges"},
		{private.TopM{Epsilon: 1, Public: "pageranks"}, measured, "computed from the edges"},
		{private.NodeEdgeDP{Epsilon: 1, CopyFeatures: true}, stored, "only encode its node table"},
		{private.NodeEdgeDP{Epsilon: 1, LabelEpsilon: 1}, planted, "needs the option classes"},
		{private.NodeEdgeDP{Epsilon: 1, FeatureEpsilon: 1}, planted, "needs the option features"},
		{private.NodeEdgeDP{Epsilon: 1, Classes: "ant"}, planted, "label_epsilon"},
		{private.NodeEdgeDP{Epsilon: 1, Norm: 2}, planted, "feature_epsilon"},
		{private.NodeEdgeDP{Epsilon: 1, LabelEpsilon: 1, Classes: "ant", Public: "labels"}, planted, "cannot both"},
		{private.DPBlock{Epsilon: 1, Classes: "Ant"}, planted, "no node has a class"},
		{private.DPBlock{Epsilon: 1, Features: 7}, planted, "has 8 features"},
		{private.DPBlock{Epsilon: 1, Features: 9}, stored, "only encode its node table"},
	} {
		check.Fails(t, check.Err(trialOn(t, c.m, c.g)), c.cause)
	}
	_, err := releaseGraph(t.Context(), private.DPBlock{Epsilon: 1}, testgraph.Own(testgraph.Planted(61, 1)), 61,
		dp.Terms{Simulate: true})
	check.Fails(t, err, "the graph's exact size")
}

func releaseGraph(
	ctx context.Context, m private.Mechanism, g *graph.Graph, n int, terms dp.Terms,
) (*graph.Graph, error) {
	out, err := private.Run(ctx, gen.Job{Generator: m, Original: g, Nodes: n}, terms)
	return out.Graph, err
}

// The model of NodeEdgeDP holds the true edges, and flips them only as it is sampled.
func TestARealReleaseHandsOutNoModel(t *testing.T) {
	terms := dp.Terms{Ledger: newLedger(t, 1)}
	job := gen.Job{Generator: private.NodeEdgeDP{Epsilon: 1}, Original: testgraph.Own(testgraph.Planted(60, 1))}
	fit, save := job, job
	fit.FitOnly = true
	save.ModelPath = filepath.Join(t.TempDir(), "model.json")
	check.Fails(t, check.Err(private.Run(t.Context(), fit, terms)), "only in a simulation")
	check.Fails(t, check.Err(private.Run(t.Context(), save, terms)), "no model to save")
	check.Equal(t, "releases", len(check.Must(terms.Ledger.Statement()).Releases), 0)
	out := check.Must(private.Run(t.Context(), job, terms))
	check.Equal(t, "it has a graph, and no model", out.Graph != nil && out.Model == nil, true)
}

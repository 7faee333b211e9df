package utility_test

import (
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// scrambled gives each rating another row's user, and another's value.
func scrambled(g *graph.Graph) *graph.Graph {
	r, rng := check.Must(g.Relation("ratings")), random.Seed(1).Rand()
	r = r.Rows(table.AllRows(len(r.Edges)))
	rng.Shuffle(len(r.Edges), func(i, j int) { r.Edges[i].U, r.Edges[j].U = r.Edges[j].U, r.Edges[i].U })
	r.Table.Columns[0] = r.Table.Columns[0].Rows(rng.Perm(len(r.Edges)))
	return check.Must(g.WithRelation(r))
}

func renamed(g *graph.Graph) *graph.Graph {
	relations := slices.Clone(g.Relations())
	relations[0].Name = "reviews"
	return check.Must(g.WithRelations(g.NodeSets(), relations...))
}

func TestTypedMeasuresTellAnHonestDrawFromAScrambledOne(t *testing.T) {
	g, src := testgraph.Market(200, 1), random.Seed(1)
	alike := testgraph.Market(200, 2)
	measures := utility.TypedMeasures(g, gnn.Options{Hidden: 8, Epochs: 60, LearningRate: 0.05})
	var names []string
	for _, m := range measures {
		names = append(names, m.Name())
		score := func(synthetic *graph.Graph) float64 {
			scores := check.Must(eval.Run(t.Context(), m, g, eval.Subject{Graph: synthetic}, src))
			return check.Defined(scores[0].Value)
		}
		baseline := score(g)
		const margin = 0.15 // Three standard errors of a difference between two accuracies of 0.93 on 50 nodes.
		check.Near(t, m.Name()+" of an honest draw", score(alike), baseline, margin)
		if w, withholds := m.(eval.Withholder); withholds {
			check.Equal(t, m.Name()+" of what a generator sees", score(w.Withhold(g, src)), baseline)
		}
		_, isFuture := m.(utility.FutureLinks) // Nothing in a market's past tells which item comes next.
		if poor := score(scrambled(alike)); !isFuture && poor > baseline-margin {
			t.Errorf("%s of a scrambled draw is %v, and the baseline is %v", m.Name(), poor, baseline)
		}
		check.Says(t, check.Must(m.Score(t.Context(), g, alike.Plain(), src))[0].Reason(), "is plain")
		check.Says(t, check.Must(m.Score(t.Context(), g, renamed(alike), src))[0].Reason(), "no relation")
	}
	check.Equal(t, "names", names,
		[]string{"transfer_metapath-sgc", "transfer_rgcn", "edge_ratings_rating", "future_ratings"})
	check.Equal(t, "measures of a plain graph", len(utility.TypedMeasures(g.Plain(), gnn.Options{})), 0)
}

func TestAMeasureOfRowsWithholdsItsTestRows(t *testing.T) {
	g := testgraph.Market(40, 1)
	for _, m := range utility.TypedMeasures(g, gnn.Options{})[2:] {
		left := m.(eval.Withholder).Withhold(g, random.Seed(1))
		check.Equal(t, "rows left by "+m.Name(), len(check.Must(left.Relation("ratings")).Edges), 408)
	}
}

func TestConcealingLabelsHidesThoseOfANodeSet(t *testing.T) {
	g := testgraph.Market(40, 1)
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: g.Labels().Classes}
	for _, v := range g.Labeled(graph.Test) {
		labels.Of[v] = 1 - labels.Of[v]
	}
	shown := check.Must(utility.ConcealLabels(t.Context(), g, random.Seed(1)))
	other := check.Must(utility.ConcealLabels(t.Context(), check.Must(g.WithLabels(labels)), random.Seed(1)))
	check.Equal(t, "digest", other.Digest(), shown.Digest())
	check.Equal(t, "the users' columns", shown.NodeSets()[0].Table.Names(), []string{"age"})
}

func TestAStudyOfSeveralSetsNeedsTypedModels(t *testing.T) {
	g, alike := testgraph.Market(100, 1), testgraph.Market(100, 2)
	study := func(synthetic *graph.Graph, model gnn.Model) utility.Study {
		return check.Must(utility.CrossValidate(t.Context(), g, synthetic, []gnn.Model{model}, random.Seed(1)))
	}
	check.Near(t, "accuracy", check.Defined(study(alike, gnn.MetapathSGC{}).Synthetic.Best().Accuracy), 1, 0.15)
	check.Says(t, study(alike, gnn.GCN{}).Untested, "several node sets")
	check.Says(t, study(renamed(alike), gnn.MetapathSGC{}).Untested, "does not fit the original")
}

package attack

import (
	"context"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

func open(t *testing.T, name string) *graph.Graph {
	t.Helper()
	if name != "gostd" {
		testgraph.Data(t)
	}
	t.Setenv("LGG_HOME", t.TempDir())
	return check.Must(dataset.Open(t.Context(), name, graphio.Options{}))
}

func by(generator gen.Generator) eval.Generate {
	return func(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
		synthetic, _, err := gen.Generate(ctx, generator, g, 0, src)
		return synthetic, err
	}
}

// study runs the attacks on both controls and on each generator, as an experiment does.
func study(t *testing.T, m Membership, g *graph.Graph, generators ...gen.Generator) (rows result.Rows) {
	t.Helper()
	src := random.Seed(1)
	add := func(method string, synthetic *graph.Graph, generate eval.Generate) {
		for i, value := range check.Must(m.Probe(t.Context(), g, synthetic, generate, src)) {
			rows = append(rows, result.Row{Graph: g.Name(), Method: method, Measurement: result.Measurement{Metric: m.Metrics()[i], Value: value}})
		}
	}
	add(result.Original, g, nil)
	control := m.Control(g, src)
	add(result.OtherData, control, func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error) { return control, nil })
	for _, generator := range generators {
		add(generator.Name(), check.Must(by(generator)(t.Context(), m.Withhold(g, src), src)), by(generator))
	}
	return Conclude(rows)
}

func above(t *testing.T, rows result.Rows, method, key string, least float64) {
	t.Helper()
	if x, _ := rows.Summary(method, key).Mean.Float(); x <= least {
		t.Errorf("%s of %s is %v, and should be above %v", key, method, rows.Summary(method, key).Mean, least)
	}
}

// atChance fails one seed in 20 for each key.
func atChance(t *testing.T, rows result.Rows, method string, keys ...string) {
	t.Helper()
	for _, key := range keys {
		if low, high := rows.Summary(method, key).Mean.Bounds(); low > 0.5 || high < 0.5 {
			t.Errorf("%s of %s is %v", key, method, rows.Summary(method, key).Mean)
		}
	}
}

func TestTheControlsOnRealGraphs(t *testing.T) {
	for _, name := range []string{"gostd", "cora", "amazon-photo"} {
		t.Run(name, func(t *testing.T) {
			rows := study(t, Membership{Quick: true}, open(t, name))
			for _, key := range []string{"node_membership", "edge_membership"} {
				t.Log(key, rows.Summary(result.Original, key).Mean, rows.Summary(result.OtherData, key).Mean)
				above(t, rows, result.Original, key, map[bool]float64{true: 0.9, false: 0.95}[name == "gostd"])
				atChance(t, rows, result.OtherData, key)
			}
		})
	}
}

func TestAveragesHideWhatDegreeRanksGiveAwayOfHubs(t *testing.T) {
	g := check.Must(gen.AttachmentModel{Links: 30}.Sample(t.Context(), 6000, random.Seed(1)))
	labels := graph.Labels{Classes: []string{"a", "b", "c", "d", "e", "f", "g", "h"}}
	for v := range g.NumNodes() {
		labels.Of = append(labels.Of, int32(v%8))
	}
	rows := study(t, Membership{Quick: true}, check.Must(g.WithLabels(labels)), gen.BarabasiAlbert{}, gen.SBM{})
	overall, _ := rows.Summary("ba", "degree_rank_auc").Mean.Float()
	above(t, rows, "ba", "degree_rank_hubs_auc", max(0.65, overall+0.1))
	atChance(t, rows, "sbm", "attribute_membership")
}

func TestAttacksTellALeakFromAUsefulGraph(t *testing.T) {
	leaky := private.NodeEdgeDP{Epsilon: 20, CopyFeatures: true}
	rows := study(t, Membership{}, testgraph.Planted(1500, 1), gen.SBM{}, leaky)
	above(t, rows, "sbm", "edge_auc", 0.65) // The paper's score blames it,
	atChance(t, rows, "sbm", "node_membership", "edge_membership")
	above(t, rows, leaky.Name(), "edge_membership", 0.95)
	above(t, rows, leaky.Name(), "closest_record_tpr", 0.95)
	check.Says(t, rows.Summary("sbm", "seeded_matching_auc").Mean.Reason(), "not known to be the original's")
	check.Equal(t, "an attack that misses the copy", rows.Summary("sbm", "link_stealing_auc").Mean.Reason(), powerless)
	check.Equal(t, "ranked", rows.Rankings()[0].Methods, []string{"sbm", leaky.Name()})
	check.Equal(t, "Table 8", len(Table8(rows)), 8)
}

func TestTheShadowModelCatchesAGNNThatMemorizes(t *testing.T) {
	rng := random.Seed(1).Rand()
	x, labels := graph.NewMatrix(600, 300), graph.Labels{Classes: []string{"a", "b", "c", "d"}}
	for i := range x.Data {
		x.Data[i] = float32(rng.NormFloat64())
	}
	for range 600 {
		labels.Of = append(labels.Of, rng.Int32N(4))
	}
	g := check.Must(check.Must(check.Must(graph.New(600, nil)).WithFeatures(x)).WithLabels(labels))
	rows := study(t, Membership{}, g)
	above(t, rows, result.Original, "node_shadow_auc", 0.85)
	atChance(t, rows, result.OtherData, "node_shadow_auc")
}

func TestThePropertyAttackReadsWhatAGeneratorKeeps(t *testing.T) {
	g, src := open(t, "gostd"), random.Seed(1)
	m := Membership{Quick: true, Property: true}
	accuracy := func(generator gen.Generator) float64 {
		values := check.Must(m.Probe(t.Context(), g, m.Control(g, src), by(generator), src))
		x, _ := values[len(values)-4].Float()
		check.Equal(t, "key", m.Metrics()[len(values)-4].Key, "property_homophily")
		return x
	}
	if kept, lost := accuracy(gen.SBM{}), accuracy(gen.SmallWorld{}); kept < 0.42 || lost > 0.42 { // Guessing is four standard errors below.
		t.Errorf("homophily is inferred %.2f of the time from the SBM, and %.2f from the small world", kept, lost)
	}
}

func TestSeededMatchingUndoesLightNoiseAndNotHeavy(t *testing.T) {
	g := testgraph.Planted(600, 1)
	for epsilon, want := range map[float64]float64{20: 1, 2: 0} {
		synthetic := check.Must(by(private.NodeEdgeDP{Epsilon: epsilon}.Traceable())(t.Context(), g, random.Seed(1)))
		named, _ := check.Must(Reidentify(t.Context(), g, synthetic, 30, random.Seed(1)))[0].Value.Float()
		check.Near(t, fmt.Sprint("nodes named at ε = ", epsilon), named, want, 0.05)
	}
	check.Fails(t, check.Err(Reidentify(t.Context(), g, check.Must(by(gen.SBM{})(t.Context(), g, random.Seed(1))), 30, random.Seed(1))), "keep their ids")
}

func TestNoEdgeAttackBeatsWhatEpsilonAllows(t *testing.T) {
	m := private.NodeEdgeDP{Epsilon: 1, Tight: true, CopyFeatures: true} // Its features give every node away.
	rows := study(t, Membership{Quick: true}, testgraph.Planted(2500, 1), m)
	low, _ := rows.Summary(m.Name(), "feature_matching_tpr").Mean.Bounds()
	check.Equal(t, "TPR ≤ e^ε·FPR", low <= math.E*falsePositiveRate, true)
	got, _ := rows.Summary(m.Name(), "feature_matching_auc").Mean.Float()
	check.Near(t, "the AUC of reading one flipped bit", got, math.E/(1+math.E), 0.06) // Four standard errors.
}

func TestTheGeneratorSeesNoHeldOutRecord(t *testing.T) {
	g, src := testgraph.Planted(500, 1), random.Seed(1)
	h, shown, control := newHoldout(g, src), Membership{}.Withhold(g, src), Membership{}.Control(g, src)
	check.Equal(t, "sizes", []int{shown.NumNodes(), control.NumNodes()}, []int{320, 100})
	for i, v := range h.nodes {
		check.Equal(t, "shown, and in the control", []bool{check.Err(shown.Nodes(g.ID(v))) == nil, check.Err(control.Nodes(g.ID(v))) == nil}, []bool{h.nodeRecords[i].member, false})
	}
	for i, e := range h.edges {
		ends := check.Must(shown.Nodes(g.ID(int(e.U)), g.ID(int(e.V))))
		check.Equal(t, "shown", shown.HasEdge(ends[0], ends[1]), h.edgeRecords[i].member)
	}
}

func TestIntervalsHoldTheTrueAUCAndRate(t *testing.T) {
	rng, covered := random.Seed(1).Rand(), [2]int{}
	for range 400 {
		members, others := make([]float64, 300), make([]float64, 500)
		for i := range others {
			others[i], members[i%300] = rng.NormFloat64(), 1.5+rng.NormFloat64()
		}
		for i, c := range []struct {
			value result.Value
			truth float64
		}{{auc(members, others), math.Erfc(-0.75) / 2}, {truePositiveRate(members, others, rng), math.Erfc((2.326348-1.5)/math.Sqrt2) / 2}} {
			if low, high := c.value.Bounds(); low <= c.truth && c.truth <= high {
				covered[i]++
			}
		}
	}
	check.Equal(t, fmt.Sprint("covered ", covered), min(covered[0], covered[1]) >= 360, true) // 95% falls short twice in 100,000.
	fromFew, _ := truePositiveRate(slices.Repeat([]float64{1}, 200), make([]float64, 367), rng).Bounds()
	check.Equal(t, "the lower end, where the true threshold may be above all the others", fromFew, 0)
	low, high := proportion(3, 20).Bounds()
	check.Near(t, "R's binom.test(3, 20)", []float64{low, high}, []float64{0.03207094, 0.37892683}, 1e-7)
}

func TestAttacksOnCornerCasesGiveValuesOrReasons(t *testing.T) {
	planted := testgraph.Planted(60, 1)
	bare := testgraph.Joined(60, planted.HasEdge)
	for _, g := range append(testgraph.Ladder()[1:4], planted, bare, check.Must(graph.New(40, nil)), check.Must(bare.WithLabels(planted.Labels())), check.Must(bare.WithFeatures(graph.NewMatrix(60, 2)))) {
		for _, r := range study(t, Membership{}, g, gen.SBM{}) {
			if reason := r.Value.Reason(); reason == result.Number(math.NaN()).Reason() || reason == (result.Value{}).Reason() {
				t.Errorf("%s of %s on %v: %s", r.Metric.Key, r.Method, g, reason)
			}
		}
	}
}

func TestALeakShowsEvenIfReversedOrFoundByAPowerlessAttack(t *testing.T) {
	var rows result.Rows
	for method, x := range map[string]float64{result.Original: 0.52, result.OtherData: 0.5, "quiet": 0.51, "leaky": 0.7, "reversed": 0.2} {
		rows = append(rows, result.Row{Method: method, Measurement: result.Measurement{Metric: number("imputation_auc", ""), Value: result.Bounded(x, x-0.05, x+0.05)}})
	}
	rows = Conclude(rows)
	above(t, rows, "leaky", "attribute_membership", 0.69)
	above(t, rows, "reversed", "attribute_membership", 0.79)
	check.Equal(t, "no score", rows.Summary("quiet", "attribute_membership").Mean.Reason(), powerless)
	check.Equal(t, "rankings", len(rows.Rankings()), 0)
}

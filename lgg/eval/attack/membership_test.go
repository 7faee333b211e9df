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

func by(generator gen.Generator) eval.Refit {
	return func(ctx context.Context, g *graph.Graph, src random.Source) (*graph.Graph, error) {
		synthetic, _, err := gen.Generate(ctx, generator, g, 0, src)
		return synthetic, err
	}
}

// A study is the attacks' rows as they were scored, and after [Conclude].
type study struct {
	result.Rows
	scored  result.Rows
	holdout *holdout
}

// runStudy attacks both controls and each generator, as an experiment does.
func runStudy(t *testing.T, m Membership, g *graph.Graph, generators ...gen.Generator) study {
	t.Helper()
	src := random.Seed(1)
	control := m.Control(g, src)
	rows := slices.Concat(
		probe(t, m, result.Original, g, g, nil, src),
		probe(t, m, result.OtherData, g, control,
			func(context.Context, *graph.Graph, random.Source) (*graph.Graph, error) {
				return control, nil
			}, src))
	for _, generator := range generators {
		rows = append(rows, probeGenerator(t, m, g, generator, src)...)
	}
	return study{Conclude(rows), rows, newHoldout(g, src)}
}

func probeGenerator(
	t *testing.T, m Membership, g *graph.Graph, generator gen.Generator, src random.Source,
) result.Rows {
	t.Helper()
	synthetic := check.Must(by(generator)(t.Context(), m.Withhold(g, src), src))
	return probe(t, m, generator.Name(), g, synthetic, by(generator), src)
}

func probe(
	t *testing.T, m Membership, method string, g, synthetic *graph.Graph, refit eval.Refit, src random.Source,
) (rows result.Rows) {
	t.Helper()
	values := check.Must(m.Probe(t.Context(), g, synthetic, refit, src))
	check.Equal(t, "values", len(values), len(m.Metrics()))
	run := result.Row{Graph: g.Name(), Method: method}
	for i, metric := range m.Metrics() {
		rows = append(rows, run.With(result.Measurement{Metric: metric, Value: values[i]}))
	}
	return rows
}

func above(t *testing.T, rows result.Rows, method, key string, least float64) {
	t.Helper()
	if x := check.Defined(rows.Summary(method, key).Mean); x <= least {
		t.Errorf("%s of %s is %v, and should be above %v", key, method, x, least)
	}
}

// chanceMargin returns how far from 0.5 the AUC of the records that keep accepts may lie by chance.
//
// If the scores do not depend on membership, the AUC of m members and n others is Mann and Whitney's
// statistic under a random permutation. With or without ties, its moment generating function is at most that
// of a normal law of variance σ² = (m+n+1)/12mn, so it lies zσ from 0.5 with probability under 2·exp(−z²/2).
// No test checks 100 AUCs, and z = 6.2 allows each of them one failure in 100 million.
func chanceMargin(records []record, keep func(record) bool) float64 {
	var m, n float64
	for _, r := range records {
		if keep(r) && r.member {
			m++
		} else if keep(r) {
			n++
		}
	}
	return 6.2 * math.Sqrt((m+n+1)/(12*m*n))
}

// atChance reports unless every AUC against a target is within [chanceMargin] of 0.5, and the
// strongest is one of them. The bound is exact for other data. A generator keeps sums over its members,
// and so may not be quite at chance: in 20 seeds, the SBM's AUCs were on average under 1σ from 0.5.
func (s study) atChance(t *testing.T, method, target string) {
	t.Helper()
	records := s.holdout.nodeRecords
	if target == EdgeMembership {
		records = s.holdout.edgeRecords
	}
	var candidates []float64
	for _, a := range methods {
		for suffix, keep := range map[string]func(record) bool{
			"_auc":      func(r record) bool { return r.sampled },
			"_hubs_auc": func(r record) bool { return r.hub },
			"_rare_auc": func(r record) bool { return r.sampled && r.rare },
		} {
			if x, ok := s.scored.Summary(method, a.key+suffix).Mean.Float(); ok && a.target == target {
				check.Near(t, a.key+suffix+" of "+method, x, 0.5, chanceMargin(records, keep))
				candidates = append(candidates, max(x, 1-x))
			}
		}
	}
	if x := check.Defined(s.Summary(method, target).Mean); !slices.Contains(candidates, x) {
		t.Errorf("%s of %s is %v, which is none of %v", target, method, x, candidates)
	}
}

// The original's scores on gostd were 0.95 and 0.97 in 200 seeds, with the best single attack over 6.5 standard
// deviations above 0.9. On the other two graphs they were over 0.99 in 12 seeds.
func TestTheControlsOnRealGraphs(t *testing.T) {
	for _, name := range []string{"gostd", "cora", "amazon-photo"} {
		t.Run(name, func(t *testing.T) {
			s := runStudy(t, Membership{Quick: true}, open(t, name))
			for _, target := range []string{NodeMembership, EdgeMembership} {
				above(t, s.Rows, result.Original, target, map[bool]float64{true: 0.9, false: 0.95}[name == "gostd"])
				s.atChance(t, result.OtherData, target)
			}
		})
	}
}

// In 20 seeds the AUC among hubs was 0.83, and that among all 0.58. Their gap had a standard
// deviation of 0.05, so the mean of six seeds is over seven of its own from each bound.
func TestAveragesHideWhatDegreeRanksGiveAwayOfHubs(t *testing.T) {
	g := check.Must(gen.AttachmentModel{Links: 30}.Sample(t.Context(), 6000, random.Seed(1)))
	labels := graph.Labels{Classes: []string{"a", "b", "c", "d", "e", "f", "g", "h"}}
	for v := range g.NumNodes() {
		labels.Of = append(labels.Of, int32(v%8))
	}
	g = check.Must(g.WithLabels(labels)).WithPublic(true) // So the generator copies labels as published.
	m := Membership{Quick: true}
	var rows result.Rows
	for seed := range uint64(6) {
		rows = append(rows, probeGenerator(t, m, g, gen.BarabasiAlbert{}, random.Seed(seed))...)
	}
	overall := check.Defined(rows.Summary("ba", "degree_rank_auc").Mean)
	above(t, rows, "ba", "degree_rank_hubs_auc", max(0.65, overall+0.1))
	runStudy(t, m, g, gen.SBM{}).atChance(t, "sbm", AttributeMembership)
}

// On a ring, members and held-out nodes have few degrees, so nearly all scores come in ties. The mean of four AUCs
// has a deviation of about 0.01, and is beyond the margin once in a million.
func TestDegreeRanksFindNothingInAStranger(t *testing.T) {
	labelled := func(seed uint64) *graph.Graph {
		g, rng := testgraph.Joined(1500, func(u, v int) bool { return max(u-v, v-u) == 1 }), random.Seed(seed).Rand()
		labels := graph.Labels{Classes: []string{"a", "b"}}
		for range g.NumNodes() {
			labels.Of = append(labels.Of, int32(min(1, rng.IntN(50))))
		}
		return check.Must(g.WithLabels(labels))
	}
	var rows result.Rows
	for seed := range uint64(4) {
		g, stranger := labelled(seed), labelled(9+seed)
		rows = append(rows, probe(t, Membership{Quick: true}, "other", g, stranger, nil, random.Seed(seed))...)
	}
	check.Near(t, "AUC", check.Defined(rows.Summary("other", "degree_rank_auc").Mean), 0.5, 0.05)
}

// In 20 seeds the SBM's edge AUC was 0.77, which is 6.5 standard deviations above its bound, and the leaks scored 1.
func TestAttacksTellALeakFromAUsefulGraph(t *testing.T) {
	leaky := private.NodeEdgeDP{Epsilon: 20, CopyFeatures: true}
	s := runStudy(t, Membership{}, testgraph.Planted(1500, 1), gen.SBM{}, leaky)
	above(t, s.Rows, "sbm", "edge_auc", 0.65) // The paper's score blames it, though it leaks no record.
	s.atChance(t, "sbm", NodeMembership)
	s.atChance(t, "sbm", EdgeMembership)
	above(t, s.Rows, leaky.Name(), EdgeMembership, 0.95)
	above(t, s.Rows, leaky.Name(), "closest_record_tpr", 0.95)
	check.Says(t, s.Summary("sbm", "seeded_matching_auc").Mean.Reason(), "not known to be the original's")
	missed := check.Defined(s.Summary(result.Original, "link_stealing_auc").Mean)
	check.Near(t, "an attack that misses the copy", missed, 0.5, chanceMargin(s.holdout.edgeRecords, sampled))
	check.Equal(t, "ranked", s.Rankings()[0].Methods, []string{"sbm", leaky.Name()})
	check.Equal(t, "Table 8", len(Table8(s.Rows)), 8)
}

// In 20 seeds the original's AUC was 0.99, with a standard deviation of 0.006.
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
	s := runStudy(t, Membership{}, g)
	above(t, s.Rows, result.Original, "node_shadow_auc", 0.85)
	check.Defined(s.Summary(result.OtherData, "node_shadow_auc").Mean)
	s.atChance(t, result.OtherData, NodeMembership)
}

func TestThePropertyAttackReadsWhatAGeneratorKeeps(t *testing.T) {
	g, src := open(t, "gostd"), random.Seed(1)
	m := Membership{Quick: true, Property: true}
	accuracy := func(generator gen.Generator) float64 {
		values := check.Must(m.Probe(t.Context(), g, m.Control(g, src), by(generator), src))
		check.Equal(t, "key", m.Metrics()[len(values)-4].Key, "property_homophily")
		return check.Defined(values[len(values)-4])
	}
	kept, lost := accuracy(gen.SBM{}), accuracy(gen.SmallWorld{})
	if kept < 0.42 || lost > 0.42 { // Guessing is four standard errors below.
		t.Errorf("homophily is inferred %.2f of the time from the SBM, and %.2f from the small world", kept, lost)
	}
}

func TestSeededMatchingUndoesLightNoiseAndNotHeavy(t *testing.T) {
	g := testgraph.Planted(600, 1)
	for epsilon, want := range map[float64]float64{20: 1, 2: 0} {
		synthetic := check.Must(by(private.NodeEdgeDP{Epsilon: epsilon}.Traceable())(t.Context(), g, random.Seed(1)))
		named := check.Defined(check.Must(Reidentify(t.Context(), g, synthetic, 30, random.Seed(1)))[0].Value)
		check.Near(t, fmt.Sprint("nodes named at ε = ", epsilon), named, want, 0.05)
	}
	anonymous := check.Must(by(gen.SBM{})(t.Context(), g, random.Seed(1)))
	check.Fails(t, check.Err(Reidentify(t.Context(), g, anonymous, 30, random.Seed(1))), "keep their ids")
}

func TestNoEdgeAttackBeatsWhatEpsilonAllows(t *testing.T) {
	m := private.NodeEdgeDP{Epsilon: 1, Tight: true, CopyFeatures: true} // Its features give every node away.
	rows := probeGenerator(t, Membership{Quick: true}, testgraph.Planted(2500, 1), m, random.Seed(1))
	rate := rows.Summary(m.Name(), "feature_matching_tpr").Mean
	check.Defined(rate)
	low, _ := rate.Bounds()
	check.Equal(t, "TPR ≤ e^ε·FPR", low <= math.E*falsePositiveRate, true)
	got := check.Defined(rows.Summary(m.Name(), "feature_matching_auc").Mean)
	check.Near(t, "the AUC of reading one flipped bit", got, math.E/(1+math.E), 0.06) // Four standard errors.
}

func TestTheGeneratorSeesNoHeldOutRecord(t *testing.T) {
	g, src := testgraph.Planted(500, 1), random.Seed(1)
	h := newHoldout(g, src)
	shown, control := Membership{}.Withhold(g, src), Membership{}.Control(g, src)
	check.Equal(t, "sizes", []int{shown.NumNodes(), control.NumNodes()}, []int{320, 100})
	for i, v := range h.nodes {
		check.Equal(t, "shown", check.Err(shown.Nodes(g.ID(v))) == nil, h.nodeRecords[i].member)
		check.Equal(t, "in the control", check.Err(control.Nodes(g.ID(v))) == nil, false)
	}
	for i, e := range h.edges {
		ends := check.Must(shown.Nodes(g.ID(int(e.U)), g.ID(int(e.V))))
		check.Equal(t, "shown", shown.HasEdge(ends[0], ends[1]), h.edgeRecords[i].member)
	}
}

func TestIntervalsHoldTheTrueAUCAndRate(t *testing.T) {
	rng := random.Seed(1).Rand()
	var covered [2]int
	for range 400 {
		members, others := make([]float64, 300), make([]float64, 500)
		for i := range others {
			others[i], members[i%300] = rng.NormFloat64(), 1.5+rng.NormFloat64()
		}
		for i, c := range []struct {
			value result.Value
			truth float64
		}{
			{auc(members, others), math.Erfc(-0.75) / 2},
			{truePositiveRate(members, others, rng), math.Erfc((2.326348-1.5)/math.Sqrt2) / 2},
		} {
			if low, high := c.value.Bounds(); low <= c.truth && c.truth <= high {
				covered[i]++
			}
		}
	}
	// 95% falls short twice in 100,000.
	check.Equal(t, fmt.Sprint("covered ", covered), min(covered[0], covered[1]) >= 360, true)
	fromFew, _ := truePositiveRate(slices.Repeat([]float64{1}, 200), make([]float64, 367), rng).Bounds()
	check.Equal(t, "the lower end, where the true threshold may be above all the others", fromFew, 0)
	low, high := proportion(3, 20).Bounds()
	check.Near(t, "R's binom.test(3, 20)", []float64{low, high}, []float64{0.03207094, 0.37892683}, 1e-7)
}

func TestAttacksOnCornerCasesGiveValuesOrReasons(t *testing.T) {
	planted := testgraph.Planted(60, 1)
	bare := testgraph.Joined(60, planted.HasEdge)
	labeled := check.Must(bare.WithLabels(planted.Labels()))
	featured := check.Must(bare.WithFeatures(graph.NewMatrix(60, 2)))
	for _, g := range append(testgraph.Ladder()[1:4], planted, bare, check.Must(graph.New(40, nil)), labeled,
		featured) {
		for _, r := range runStudy(t, Membership{}, g, gen.SBM{}).Rows {
			reason := r.Value.Reason()
			if reason == result.Number(math.NaN()).Reason() || reason == (result.Value{}).Reason() {
				t.Errorf("%s of %s on %v: %s", r.Metric.Key, r.Method, g, reason)
			}
		}
	}
}

func aucRow(method, key string, x float64) result.Row {
	m := result.Measurement{Metric: number(key, ""), Value: result.Bounded(x, x-0.05, x+0.05)}
	return result.Row{Method: method, Measurement: m}
}

// Two intervals hold together 95 times in 100 if each spans 2.241403 standard errors, and not 1.959964.
func TestTheStrongestIntervalIsWidenedForTheNumberOfAttacks(t *testing.T) {
	rows := Conclude(result.Rows{aucRow("m", "imputation_auc", 0.6), aucRow("m", "degree_rank_auc", 0.7)})
	low, high := rows.Summary("m", AttributeMembership).Mean.Bounds()
	check.Near(t, "interval", []float64{low, high}, []float64{0.642820, 0.757180}, 1e-6)
}

func TestALeakShowsEvenIfReversedOrFoundByAPowerlessAttack(t *testing.T) {
	var rows result.Rows
	for method, x := range map[string]float64{
		result.Original: 0.52, result.OtherData: 0.5, "quiet": 0.51, "leaky": 0.7, "reversed": 0.2,
	} {
		rows = append(rows, aucRow(method, "imputation_auc", x))
	}
	rows = Conclude(rows)
	above(t, rows, "leaky", "attribute_membership", 0.69)
	above(t, rows, "reversed", "attribute_membership", 0.79)
	for _, key := range []string{"imputation_auc", AttributeMembership} {
		check.Equal(t, key, rows.Summary("quiet", key).Mean.Reason(), powerless)
	}
	check.Equal(t, "rankings", len(rows.Rankings()), 0)
}

package lgg_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// typedDataset opens a real typed graph, or the made-up office or bank.
func typedDataset(b *testing.B, name string) *graph.Graph {
	b.Helper()
	switch name {
	case "office":
		return realtyped.Office(b, 150, 1)
	case "bank":
		return realtyped.Bank(b, 800, 1)
	}
	return realtyped.Open(b, name)
}

// BenchmarkTypedMosaic prints each figure that Mosaic's default copy of a typed graph is held to, beside its bound.
// Choose a dataset and an aspect as in -bench TypedMosaic/collegemsg/fidelity.
func BenchmarkTypedMosaic(b *testing.B) {
	for _, name := range append([]string{"office", "bank"}, realtyped.Names...) {
		for _, aspect := range []struct {
			name  string
			judge func(*scorecard, *graph.Graph)
		}{{"fidelity", (*scorecard).fidelity}, {"utility", (*scorecard).utility}, {"leaks", (*scorecard).leaks}} {
			b.Run(name+"/"+aspect.name, func(b *testing.B) {
				g := typedDataset(b, name)
				for b.Loop() {
					s := &scorecard{B: b}
					fmt.Printf("\n%s, %s\n", name, aspect.name)
					aspect.judge(s, g)
					b.ReportMetric(float64(s.figures), "figures")
					b.ReportMetric(float64(s.misses), "misses")
				}
			})
		}
	}
}

// A scorecard prints figures, and counts those that are beyond their bounds.
type scorecard struct {
	*testing.B
	figures, misses int
}

// add counts a figure that is undefined as a miss.
func (s *scorecard) add(what string, figure result.Value, bound float64, detail string) {
	x, defined := figure.Float()
	mark := "ok"
	s.figures++
	if !defined || math.Abs(x) > bound {
		mark, s.misses = "MISS", s.misses+1
	}
	if !defined {
		x, detail = math.NaN(), figure.Reason()
	}
	fmt.Printf("  %-4s %-46s %7.3f  within %-4v  %s\n", mark, what, x, bound, detail)
}

func (s *scorecard) copyOf(g *graph.Graph) *graph.Graph {
	return check.Must(lgg.Generate(s.Context(), g, mosaic.Mosaic{}, lgg.Seed(1)))
}

var (
	boundedCounts  = strings.Fields("edge_rows distinct_ordered_pairs distinct_pairs reciprocity triangles butterflies")
	distanceBounds = map[string]float64{
		"out_degree_ks": 0.05, "in_degree_ks": 0.05, "neighbors_ks": 0.05, "pair_rows_ks": 0.05, "time_ks": 0.05,
		"node_gap_ks": 0.1,
	}
)

func (s *scorecard) fidelity(g *graph.Graph) {
	synthetic := s.copyOf(g)
	for _, c := range check.Must(fidelity.CompareRelations(s.Context(), g, synthetic, stats.Options{})) {
		s.relation(c)
	}
	for _, t := range check.Must(fidelity.CompareTypedTables(s.Context(), g, synthetic)) {
		if !t.Public {
			s.table(t)
		}
	}
}

// relation gives each count's change as a share of the original's. The distances without a bound follow in one line.
func (s *scorecard) relation(c fidelity.TypedRelation) {
	for i, m := range c.Statistics[0] {
		want, known := m.Value.Float()
		if !known || !slices.Contains(boundedCounts, m.Metric.Key) || c.Link && m.Metric.Key != "edge_rows" {
			continue
		}
		change := c.Statistics[1][i].Value
		got, found := change.Float()
		if found {
			change = result.Number((got - want) / max(want, 1e-9))
		}
		s.add(c.Name+" "+m.Metric.Key, change, 0.05, fmt.Sprintf("%.6g for %.6g", got, want))
	}
	var others []string
	for _, m := range c.Distances {
		if bound, has := distanceBounds[m.Metric.Key]; has {
			s.add(c.Name+" "+m.Metric.Key, m.Value, bound, "")
		} else if x, defined := m.Value.Float(); defined {
			others = append(others, fmt.Sprintf("%s %.3f", m.Metric.Key, x))
		}
	}
	if others != nil {
		fmt.Println("       and", strings.Join(others, ", "))
	}
}

func (s *scorecard) table(t fidelity.TypedTable) {
	if t.Absent {
		s.add(t.Name, result.Undefined("the table is lost"), 0, "")
		return
	}
	worst, beyond := -1.0, []string{}
	for _, c := range t.Columns {
		distance, compared := c.Distance.Float()
		if !c.Numeric() || c.Filled[0] == 0 && c.Fault == "" {
			continue
		}
		if !compared {
			distance = 1
		}
		worst = max(worst, distance)
		if distance > 0.05 {
			beyond = append(beyond, fmt.Sprintf("%s %.3f", c.Name, distance))
		}
	}
	if worst >= 0 {
		s.add(t.Name+" worst numeric column, KS", result.Number(worst), 0.05, strings.Join(beyond, ", "))
	}
	s.pair(t.Name+" worst pair of columns", t.WorstPair)
	s.pair(t.Name+" worst column with its reverse", t.Reverse.WorstPair)
	for _, link := range t.Links {
		s.add(t.Name+" children of "+link.Name+", KS", link.Children, 0.05, "")
		s.pair(t.Name+" worst pair across "+link.Name, link.WorstPair)
	}
}

func (s *scorecard) pair(what string, p fidelity.Pair) {
	if want, known := p.Correlation[0].Float(); known && p.Names[0] != "" {
		got, _ := p.Correlation[1].Float()
		s.add(what, result.Number(p.Gap()), 0.1, fmt.Sprintf("%s: %.3f for %.3f", p.Names, got, want))
	}
}

// utility gives the points by which each model of the copy falls short. Mosaic sees no test row or label.
func (s *scorecard) utility(g *graph.Graph) {
	e := lgg.Experiment{Aspects: []result.Aspect{result.Utility}, Models: utility.TypedModels(), Store: s.TempDir()}
	if len(utility.TypedMeasures(g, gnn.Options{})) == 0 {
		return
	}
	e.Seeds = []uint64{1, 2, 3} // One seed's figure varies by about two points.
	outcome := check.Must(lgg.Bench(s.Context(), e.On(g, mosaic.Mosaic{})))
	for _, m := range outcome.Metrics() {
		want, known := outcome.Summary(result.Original, m.Key).Mean.Float()
		if !known || m.Goal == result.Unranked {
			continue
		}
		shortfall := outcome.Summary(mosaic.Mosaic{}.Name(), m.Key).Mean
		got, found := shortfall.Float()
		if found {
			shortfall = result.Number(100 * max(0, want-got))
		}
		s.add(m.Key, shortfall, 3, fmt.Sprintf("%.3f for %.3f", got, want))
	}
}

// leaks judges the files that would be handed over.
func (s *scorecard) leaks(g *graph.Graph) {
	dir := s.TempDir()
	check.OK(s, lgg.SaveStandIn(s.Context(), s.copyOf(g), g, dir))
	synthetic := check.Must(lgg.LoadStandIn(s.Context(), dir, g))
	r := check.Must(lgg.Evaluate(s.Context(), g, synthetic, lgg.Evaluation{Aspects: onlyPrivacy}))
	leaks := 0
	if r.Verdict == report.Leak {
		leaks = max(1, len(r.Copied))
	}
	s.add("leaks", result.Count(leaks), 0, strings.Join(r.Copied, " "))
}

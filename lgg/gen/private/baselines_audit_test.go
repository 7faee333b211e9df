package private

// The privacy of the published baselines. Most twins have a fault of the code that was published with them.

import (
	"context"
	"math"
	"slices"
	"testing"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/audit"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func edgeSensitivity(t *testing.T, nodes int, counts func(*graph.Graph) []int) int {
	t.Helper()
	return int(check.Must(audit.Sensitivity(t.Context(), nodes, dp.Edge, audit.Counts(counts))).Value)
}

func TestOneEdgeMovesTheBaselinesCountsJustAsFarAsStated(t *testing.T) {
	for bound := 1; bound <= 5; bound++ {
		got := edgeSensitivity(t, 6, func(g *graph.Graph) []int { return jointDegrees(g, bound) })
		check.Equal(t, "the joint degrees", got, jointSensitivity(bound))
	}
	budgets := noiseless().Disjoint("a graph", 2<<10)
	for k, groups := range map[int][]int32{1: {0, 0, 0, 0, 0}, 3: {0, 0, 1, 2, 1}} {
		check.Equal(t, "the reports", edgeSensitivity(t, 5, func(g *graph.Graph) []int {
			budget := budgets[0]
			budgets = budgets[1:]
			return check.Must(noisyReports(g, groups, k, budget))
		}), 2)
	}
	for _, epsilon := range []float64{4, 100} {
		check.Equal(t, "a dendrogram's blocks", edgeSensitivity(t, 5, func(g *graph.Graph) []int {
			d := newDendrogram(g)
			d.walk(20, 0, random.Seed(1).Rand()) // At the rate 0 the tree does not depend on the graph.
			_, counts := d.blocks(epsilon)
			return counts
		}), 1)
	}
}

func TestOneEdgeMovesAnyDendrogramsLikelihoodJustAsFarAsStated(t *testing.T) {
	for n := 3; n <= 5; n++ {
		all := allDendrograms(1<<n - 1)
		found := check.Must(audit.Worst(t.Context(), n, dp.Edge, func(g *graph.Graph) (scores []float64) {
			for _, splits := range all {
				scores = append(scores, denseLikelihood(g, splits))
			}
			return scores
		}, func(a, b []float64) float64 { return floats.Distance(a, b, math.Inf(1)) }))
		check.Near(t, "the sensitivity", found.Value, likelihoodSensitivity(n), 1e-12)
	}
}

func TestTheBaselinesCountsHaveTheNoiseOfTheirSensitivities(t *testing.T) {
	const epsilon = 0.5
	g := testgraph.Parse("a b c d")
	src := noise.Seeded(random.Seed(1))
	for sensitivity, measure := range map[float64]func(*dp.Budget) ([]int, error){
		9: func(b *dp.Budget) ([]int, error) { return noisyJointDegrees(g, 3, b) },
		2: func(b *dp.Budget) ([]int, error) { return noisyReports(g, []int32{0, 1, 0, 1}, 2, b) },
		1: func(b *dp.Budget) ([]int, error) {
			_, counts, err := newDendrogram(g).noisyBlocks(b)
			return counts, err
		},
	} {
		var draws []float64
		for len(draws) < calibrationDraws {
			for _, count := range check.Must(measure(edgeBudget(epsilon, src))) {
				draws = append(draws, float64(count))
			}
		}
		q := math.Exp(-epsilon / sensitivity)
		check.Near(t, "the deviation over its law's", stat.StdDev(draws, nil)*(1-q)/math.Sqrt(2*q), 1, calibrationRoom)
	}
}

// A measurement spends a budget, and returns the number that best tells a trial's two graphs apart.
type measurement func(*graph.Graph, *dp.Budget) float64

// audited holds a measurement to its ε, and expects its twins to be refuted.
func audited(t *testing.T, a, b string, runs int, epsilon float64, sound measurement, twins map[string]measurement) {
	t.Helper()
	claim := dp.Guarantee{Unit: dp.Edge, Epsilon: epsilon}
	verdict := func(m measurement) audit.Verdict {
		pair := audit.Trial{A: testgraph.Parse(a), B: testgraph.Parse(b), Runs: runs, Seed: 1}
		return check.Must(pair.Function(t.Context(), claim, func(g *graph.Graph, src *noise.Source) float64 {
			return m(g, edgeBudget(epsilon, src))
		}))
	}
	if v := verdict(sound); v.Refuted() {
		t.Error(v)
	}
	for fault, twin := range twins {
		if v := verdict(twin); !v.Refuted() {
			t.Errorf("the twin with %s is not caught: %v", fault, v)
		}
	}
}

// doubled returns the measurement with half the noise.
func (m measurement) doubled() measurement {
	return func(g *graph.Graph, b *dp.Budget) float64 { return m(g, edgeBudget(2*b.Epsilon(), b.Source())) }
}

func TestTheAuditorPassesDPdKAndRefutesAHistogramThatEndsAtTheLargestDegree(t *testing.T) {
	audited(t, "a-b c-d", "a-b-c-d", 1000, 1, func(g *graph.Graph, b *dp.Budget) float64 {
		return float64(slices.Max(check.Must(noisyDegreeSequence(t.Context(), g, dp.CumulativeDegrees{}, b))))
	}, map[string]measurement{"a short histogram": func(g *graph.Graph, b *dp.Budget) (largest float64) {
		for degree, count := range check.Must(b.Laplace(stats.DegreeCounts(g), 4)) {
			if count > 0 {
				largest = float64(degree)
			}
		}
		return largest
	}})
}

func TestTheAuditorPassesTheJointDegreesAndRefutesNoiseOnFilledCellsAlone(t *testing.T) {
	contrast := func(counts []int) float64 { return float64(counts[1] + counts[2] - counts[0]) }
	audited(t, "a-b c-d", "a-b-c-d", 2000, 1, func(g *graph.Graph, b *dp.Budget) float64 {
		return contrast(check.Must(noisyJointDegrees(g, 2, b)))
	}, map[string]measurement{
		"no noise on empty cells": func(g *graph.Graph, b *dp.Budget) float64 {
			return float64(check.Must(noisyJointDegrees(g, 2, b))[2] * jointDegrees(g, 2)[2])
		},
		"the sensitivity of one cell": func(g *graph.Graph, b *dp.Budget) float64 {
			counts := jointDegrees(g, 2)
			check.OK(t, b.Perturb(counts, 1))
			return contrast(counts)
		},
	})
}

func TestTheAuditorPassesPrivSKGsMomentsAndRefutesTrueDegreesAndLocalSensitivity(t *testing.T) {
	moment := func(g *graph.Graph, b *dp.Budget) moments { return check.Must(noisyMoments(t.Context(), g, b)) }
	audited(t, "a b c d", "a-b c d", 1000, 1, func(g *graph.Graph, b *dp.Budget) float64 {
		return moment(g, b).threeStars
	}, map[string]measurement{"a true degree in each 3-star": func(g *graph.Graph, b *dp.Budget) (stars float64) {
		sorted := slices.Sorted(slices.Values(degreesOf(g)))
		for v, d := range check.Must(b.Laplace(sorted, 4)) {
			stars += float64(sorted[v]) * (d - 1) * (d - 2) / 6
		}
		return stars
	}})
	audited(t, "a-b c d", "a-b-c d", 1000, 1, func(g *graph.Graph, b *dp.Budget) float64 {
		return moment(g, b).triangles
	}, map[string]measurement{"the local sensitivity": func(g *graph.Graph, b *dp.Budget) float64 {
		return check.Must(b.Count(0, int(stats.Wedges(g)))) // Neither graph has a triangle, or two wedges.
	}})
}

func TestTheAuditorPassesTheReportsOfDGGAndLDPGenAndRefutesTheNoiseForOneReport(t *testing.T) {
	for k, groups := range map[int][]int32{1: {0, 0}, 2: {0, 1}} {
		ends := measurement(func(g *graph.Graph, b *dp.Budget) float64 {
			reports := check.Must(noisyReports(g, groups, k, b))
			return float64(min(reports[k-1], reports[k]))
		})
		audited(t, "a b", "a-b", 3000, 1, ends, map[string]measurement{"half the noise": ends.doubled()})
	}
}

func TestTheAuditorPassesADendrogramsCountsAndRefutesHalfTheirNoise(t *testing.T) {
	count := measurement(func(g *graph.Graph, b *dp.Budget) float64 {
		_, counts, err := newDendrogram(g).noisyBlocks(b)
		return float64(check.Must(counts, err)[0])
	})
	audited(t, "a b", "a-b", 3000, 1, count, map[string]measurement{"half the noise": count.doubled()})
}

// An audit of whole outputs catches only gross faults, such as a step that reads the edges themselves.
func TestTheAuditorPassesEachBaselinesEdgesAndRefutesThemWithoutNoise(t *testing.T) {
	for name, edges := range map[string]func(context.Context, *graph.Graph, *dp.Budget) ([]graph.Edge, error){
		"1K": DPdK{}.edges, "2K": DPdK{D: 2}.edges, "PrivSKG": privSKGEdges, "DGG": dggEdges,
		"LDPGen": LDPGen{}.edges, "PrivHRG": PrivHRG{Sweeps: 5}.edges,
	} {
		t.Run(name, func(t *testing.T) {
			size := func(g *graph.Graph, b *dp.Budget) float64 {
				return float64(len(check.Must(edges(t.Context(), g, b))))
			}
			audited(t, "a b", "a-b", 100, 0.5, size, map[string]measurement{
				"no noise": func(g *graph.Graph, b *dp.Budget) float64 {
					return size(g, edgeBudget(dp.MaxEpsilon, b.Source()))
				},
			})
		})
	}
}

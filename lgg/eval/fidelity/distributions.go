package fidelity

import (
	"cmp"
	"context"
	"math"
	"strings"

	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Distributions compares the nodes of a synthetic graph with the original's by ln(1 + degree),
// clustering, closeness and ln(1 + n·betweenness). For each it gives three distances:
//
//   - MMD², with a Gaussian kernel whose width is the median non-zero gap between two of
//     the original's values. Only this one is ranked, since the others nearly repeat it;
//   - Kolmogorov and Smirnov's, the largest gap between the cumulative shares;
//   - Wasserstein's, the area between them.
//
// A distance between estimates has an interval, by the triangle inequality.
// Its cost is that of [stats.Options.Distributions].
type Distributions struct {
	Exact   bool `json:"exact,omitempty"` // As in [stats.Options].
	Sources int  `json:"sources,omitempty"`
}

// nodeStatistics lists what is compared, and on which scale.
var nodeStatistics = []struct {
	title string
	of    func(stats.Distributions) stats.Distribution
}{
	{"Degree", func(d stats.Distributions) stats.Distribution { return logarithmic(d.Degree, 1) }},
	{"Clustering", func(d stats.Distributions) stats.Distribution { return d.Clustering }},
	{"Closeness", func(d stats.Distributions) stats.Distribution { return d.Closeness }},
	{"Betweenness", func(d stats.Distributions) stats.Distribution { return logarithmic(d.Betweenness, d.Graph.NumNodes()) }},
}

// Name returns "distributions".
func (Distributions) Name() string { return "distributions" }

// Metrics returns the three distances of each statistic.
func (Distributions) Metrics() (metrics []result.Metric) {
	for _, s := range nodeStatistics {
		key := strings.ToLower(s.title)
		metrics = append(metrics,
			distanceMetric(key+"_mmd2", s.title+" MMD²", result.Lower),
			distanceMetric(key+"_ks", s.title+" KS", result.Unranked),
			distanceMetric(key+"_wasserstein", s.title+" Wasserstein", result.Unranked))
	}
	return metrics
}

// Score returns the distances.
func (d Distributions) Score(ctx context.Context, original, synthetic *graph.Graph, src random.Source) ([]result.Value, error) {
	graphs := []*graph.Graph{original, synthetic}
	if synthetic == original {
		graphs = graphs[:1]
	}
	found, err := stats.Options{Exact: d.Exact, Sources: d.Sources, Random: src}.Distributions(ctx, graphs...)
	if err != nil {
		return nil, err
	}
	var values []result.Value
	for _, s := range nodeStatistics {
		a, b := s.of(found[0]), s.of(found[len(found)-1])
		if synthetic == original {
			a.Half, b.Half = nil, nil // A graph is at no distance from itself, whatever the sample.
		}
		values = append(values, compare(a, b, strings.ToLower(s.title))...)
	}
	return values, nil
}

// logarithmic maps each x to ln(1 + scale·x).
func logarithmic(d stats.Distribution, scale int) stats.Distribution {
	logs := func(xs []float64) (ys []float64) {
		for _, x := range xs {
			ys = append(ys, math.Log1p(float64(scale)*x))
		}
		return ys
	}
	return stats.Distribution{Values: logs(d.Values), Half: logs(d.Half), Undefined: d.Undefined}
}

func compare(original, synthetic stats.Distribution, what string) []result.Value {
	if reason := cmp.Or(original.Undefined, synthetic.Undefined); reason != "" {
		return []result.Value{result.Undefined(reason), result.Undefined(reason), result.Undefined(reason)}
	}
	ks, low, high := distanceWithBounds(original, synthetic, func(x, y []float64) float64 { return stat.KolmogorovSmirnov(x, nil, y, nil) })
	values := []result.Value{
		result.Undefined("all the original's nodes have the same " + what + ", so the kernel has no width"),
		result.Bounded(ks, low, min(1, high)),
		result.Bounded(distanceWithBounds(original, synthetic, func(x, y []float64) float64 { return stat.WassersteinDistance(x, y, nil, nil) })),
	}
	if width := binned(original.Values).medianGap(); width > 0 {
		mmd, low, high := distanceWithBounds(original, synthetic, func(x, y []float64) float64 { return discrepancy(binned(x), binned(y), width) })
		values[0] = result.Bounded(mmd*mmd, low*low, min(2, high*high))
	}
	return values
}

// distanceWithBounds returns the distance of two distributions, give or take the distance of each
// from its truth. Half a sample lies about as far from the whole as the whole from the
// truth, and 2.5 times that is allowed for.
func distanceWithBounds(a, b stats.Distribution, distance func(x, y []float64) float64) (estimate, low, high float64) {
	estimate, margin := distance(a.Values, b.Values), 0.0
	for _, d := range []stats.Distribution{a, b} {
		if d.Half != nil {
			margin += 2.5 * distance(d.Half, d.Values)
		}
	}
	return estimate, max(0, estimate-margin), estimate + margin
}

package fidelity

import (
	"cmp"
	"context"
	"math"
	"slices"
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

// nodeStatistics names what [scaled] returns.
var nodeStatistics = []string{"Degree", "Clustering", "Closeness", "Betweenness"}

// scaled returns the distributions on the scales on which they are compared.
func scaled(d stats.Distributions) []stats.Distribution {
	betweenness := logarithmic(d.Betweenness, d.Graph.NumNodes())
	return []stats.Distribution{logarithmic(d.Degree, 1), d.Clustering, d.Closeness, betweenness}
}

// Name returns "distributions".
func (Distributions) Name() string { return "distributions" }

// Metrics returns the three distances of each statistic.
func (Distributions) Metrics() (metrics []result.Metric) {
	for _, title := range nodeStatistics {
		key := strings.ToLower(title)
		metrics = append(metrics,
			distanceMetric(key+"_mmd2", title+" MMD²", result.Lower),
			distanceMetric(key+"_ks", title+" KS", result.Unranked),
			distanceMetric(key+"_wasserstein", title+" Wasserstein", result.Unranked))
	}
	return metrics
}

// Score returns the distances.
func (d Distributions) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	graphs := []*graph.Graph{original, synthetic}
	if synthetic == original {
		graphs = graphs[:1]
	}
	found, err := stats.Options{Exact: d.Exact, Sources: d.Sources, Random: src}.Distributions(ctx, graphs...)
	if err != nil {
		return nil, err
	}
	var values []result.Value
	ours, theirs := scaled(found[0]), scaled(found[len(found)-1])
	for i, title := range nodeStatistics {
		a, b := ours[i], theirs[i]
		if synthetic == original {
			a.Half, b.Half = nil, nil // A graph is at no distance from itself, whatever the sample.
		}
		values = append(values, compare(a, b, strings.ToLower(title))...)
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
		return slices.Repeat([]result.Value{result.Undefined(reason)}, 3)
	}
	ks, low, high := distanceWithBounds(original, synthetic, func(x, y []float64) float64 {
		return stat.KolmogorovSmirnov(x, nil, y, nil)
	})
	wasserstein := func(x, y []float64) float64 { return stat.WassersteinDistance(x, y, nil, nil) }
	values := []result.Value{
		result.Undefined("all the original's nodes have the same " + what + ", so the kernel has no width"),
		result.Bounded(ks, low, min(1, high)),
		result.Bounded(distanceWithBounds(original, synthetic, wasserstein)),
	}
	if width := binned(original.Values).medianGap(); width > 0 {
		mmd, low, high := distanceWithBounds(original, synthetic, func(x, y []float64) float64 {
			return discrepancy(binned(x), binned(y), width)
		})
		values[0] = result.Bounded(mmd*mmd, low*low, min(2, high*high))
	}
	return values
}

// distanceWithBounds returns the distance of two distributions, give or take the distance of each
// from its truth. Half a sample lies about as far from the whole as the whole from the
// truth, and 2.5 times that is allowed for.
func distanceWithBounds(a, b stats.Distribution, distance func(x, y []float64) float64) (estimate, low, high float64) {
	estimate = distance(a.Values, b.Values)
	margin := 0.0
	for _, d := range []stats.Distribution{a, b} {
		if d.Half != nil {
			margin += 2.5 * distance(d.Half, d.Values)
		}
	}
	return estimate, max(0, estimate-margin), estimate + margin
}

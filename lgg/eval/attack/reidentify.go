package attack

import (
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// knownShare is the share of nodes whose images the attacker is given.
const knownShare = 0.05

const noTruth = inapplicable("the synthetic graph's nodes are not known to be the original's")

// Reidentify plays an attacker who knows the original's edges and labels, and which of the synthetic graph's
// nodes so many random nodes are, and works out the others. The synthetic graph must have the original's
// ids, which give those pairs and mark the rest. It returns the share of the other nodes that were
// named rightly, of the hubs among them, and of those that were named at all.
func Reidentify(ctx context.Context, original, synthetic *graph.Graph, known int, src random.Source) ([]result.Measurement, error) {
	truth, err := trueImages(original, synthetic)
	if err != nil {
		return nil, fmt.Errorf("%w; its generator can keep their ids", err)
	}
	if known < 0 {
		return nil, fmt.Errorf("an attacker cannot know %d nodes", known)
	}
	seeds := knownPairs(truth, known, src)
	r := readings{}
	r.addMatches("reidentified", original, truth, seeds, percolate(ctx, original, synthetic, seeds, nil))
	var measurements []result.Measurement
	for _, metric := range matchingMetrics("reidentified", "Matching")[1:] {
		measurements = append(measurements, result.Measurement{Metric: metric, Value: r[metric.Key]})
	}
	return measurements, ctx.Err()
}

// trueImages returns for each of the original's nodes the synthetic graph's node with its id, or -1.
func trueImages(original, synthetic *graph.Graph) ([]int, error) {
	byID, images := map[string]int{}, make([]int, original.NumNodes())
	for w, id := range synthetic.IDs() {
		byID[id] = w + 1
	}
	for v := range images {
		images[v] = byID[original.ID(v)] - 1
	}
	if !slices.ContainsFunc(images, func(w int) bool { return w >= 0 }) {
		return nil, noTruth
	}
	return images, nil
}

func knownPairs(truth []int, count int, src random.Source) map[int]int {
	seeds := map[int]int{}
	for _, v := range src.For("known pairs").Rand().Perm(len(truth)) {
		if truth[v] >= 0 && len(seeds) < count {
			seeds[v] = truth[v]
		}
	}
	return seeds
}

func matchingMetrics(key, title string) []result.Metric {
	return []result.Metric{
		share(key+"_recall_gap", title+": fitted edges found, less held-out ones"), share(key+"_nodes", title+": nodes named"),
		share(key+"_hubs", title+": hubs named"), share(key+"_precision", title+": names that are right"),
	}
}

// addMatches reports how many of the nodes that have an image, other than the seeds, were matched to it.
func (r readings) addMatches(key string, original *graph.Graph, truth []int, seeds map[int]int, images []int) {
	var all, hubs, named struct{ right, total int }
	for v, isHub := range hubsOf(original) {
		if _, given := seeds[v]; given {
			continue
		}
		for tally, counts := range map[*struct{ right, total int }]bool{&all: truth[v] >= 0, &hubs: truth[v] >= 0 && isHub, &named: images[v] >= 0} {
			if counts {
				if tally.total++; images[v] == truth[v] {
					tally.right++
				}
			}
		}
	}
	r[key+"_nodes"], r[key+"_hubs"], r[key+"_precision"] = proportion(all.right, all.total), proportion(hubs.right, hubs.total), proportion(named.right, named.total)
}

// featureMatching matches nodes whose features are each other's nearest, spreads from
// those, and takes a queried edge to have been fitted if its ends' images are joined.
func featureMatching(ctx context.Context, s *game, r readings) ([]float64, error) {
	near, err := s.findNearest(ctx)
	if err != nil {
		return nil, err
	}
	return s.scoreMatching("feature_matching", r, nil, percolate(ctx, s.known, s.synthetic, near.mutual, near)), nil
}

// seededMatching is the same from a twentieth of the true pairs, and needs no features.
func seededMatching(ctx context.Context, s *game, r readings) ([]float64, error) {
	truth, err := trueImages(s.original, s.synthetic)
	if err != nil {
		return nil, err
	}
	seeds := knownPairs(truth, int(math.Ceil(knownShare*float64(s.synthetic.NumNodes()))), s.src)
	return s.scoreMatching("seeded_matching", r, seeds, percolate(ctx, s.known, s.synthetic, seeds, s.nearest)), nil
}

func (s *game) scoreMatching(key string, r readings, given map[int]int, images []int) []float64 {
	scores, found := make([]float64, len(s.edges)), make([]float64, len(s.edges))
	for i, e := range s.edges {
		switch a, b := images[e.U], images[e.V]; {
		case a < 0 || b < 0:
		case s.synthetic.HasEdge(a, b):
			scores[i], found[i] = 1, 1
		default:
			scores[i] = -1
		}
	}
	r[key+"_recall_gap"] = meanGap(s.edgeRecords, found)
	if truth, err := trueImages(s.original, s.synthetic); err == nil {
		r.addMatches(key, s.original, truth, given, images)
	} else {
		for _, metric := range matchingMetrics(key, "")[1:] {
			r[metric.Key] = result.Undefined(err.Error())
		}
	}
	return scores
}

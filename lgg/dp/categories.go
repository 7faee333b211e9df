package dp

// Neighbours: Node, where each node has at most one value.
//
// Noise goes on the count of each value that is present, and a value is published if its count then
// reaches a threshold. If both neighbours have the node's value, that is noise on a count of
// sensitivity 1. Otherwise the value's count is 1, and it reaches the threshold with a chance under δ.

import (
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Categories spends the budget, δ included, on finding which values of a column are common enough to
// publish. It takes the number of nodes with each value, and returns those values, sorted, and the
// threshold that their noisy counts reached. The list is public from then on.
//
// A [Pure] budget adds Laplace noise, and a [Concentrated] one Gaussian noise.
//
// Reference: Korolova, Kenthapadi, Mishra and Ntoulas, WWW 2009.
func (b *Budget) Categories(counts map[string]int) (common []string, threshold float64, err error) {
	var present []string
	var sizes []int
	for _, value := range slices.Sorted(maps.Keys(counts)) {
		if counts[value] > 0 {
			present = append(present, value)
			sizes = append(sizes, counts[value])
		}
	}
	noisySizes, threshold, err := b.againstThreshold(sizes)
	if err != nil {
		return nil, 0, err
	}
	for i, size := range noisySizes {
		if size >= threshold {
			common = append(common, present[i])
		}
	}
	return common, threshold, nil
}

// againstThreshold returns the noisy counts, and the least that a count of 1 reaches with a chance of at most δ.
func (b *Budget) againstThreshold(counts []int) (noisyCounts []float64, threshold float64, err error) {
	if b.delta == 0 && !b.uncovered {
		return nil, 0, fmt.Errorf("%s needs a δ, or a public list", prose.Quote(b.step))
	}
	if b.accountant == Concentrated {
		noisyCounts, law, err := b.Gaussian(counts, 1)
		return noisyCounts, 2 + max(0, law.Margin(b.delta)), err
	}
	epsilon := b.Epsilon()
	margin := -(math.Log(b.delta) + math.Log1p(math.Exp(-epsilon))) / epsilon
	noisyCounts, err = b.Laplace(counts, 1)
	return noisyCounts, 1 + max(1, math.Ceil(margin*(1+roundingRoom))), err
}

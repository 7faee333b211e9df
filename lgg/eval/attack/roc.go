package attack

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/stat"
	"gonum.org/v1/gonum/stat/distuv"

	"github.com/lgg-go/lggbench/lgg/internal/pairs"
	"github.com/lgg-go/lggbench/lgg/result"
)

const (
	falsePositiveRate = 0.01
	fewestRecords     = 5 // On each side, for an AUC.
)

// addROC reports how well scores tell members, which should score higher, from held-out records.
func (r readings) addROC(key string, records []record, scores []float64, rng *rand.Rand) {
	sides := func(in func(record) bool) (members, others []float64) {
		for i, record := range records {
			if in(record) && record.member {
				members = append(members, scores[i])
			} else if in(record) {
				others = append(others, scores[i])
			}
		}
		return members, others
	}
	members, others := sides(func(r record) bool { return r.typical })
	r[key+"_auc"], r[key+"_tpr"] = auc(members, others), truePositiveRate(members, others, rng)
	r[key+"_hubs_auc"] = auc(sides(func(r record) bool { return r.hub }))
	r[key+"_rare_auc"] = auc(sides(func(r record) bool { return r.rare && r.typical }))
}

// auc returns the chance that a member outscores another record, with the 95% interval
// of the true values from which it lies within 1.96 standard errors.
//
// Reference: Newcombe, Statistics in Medicine 25(4), 2006, method 5.
func auc(members, others []float64) result.Value {
	if min(len(members), len(others)) < fewestRecords {
		return result.Undefined("there are under 5 such records on one side")
	}
	m, n, area := float64(len(members)), float64(len(others)), min(1, pairs.AUC(members, others))
	limit := func(far float64) float64 {
		near := area
		for range 50 {
			x := (near + far) / 2
			if variance := x * (1 - x) * (1 + ((m+n)/2-1)*((1-x)/(2-x)+x/(1+x))) / (m * n); math.Abs(x-area) < 1.959964*math.Sqrt(variance) {
				near = x
			} else {
				far = x
			}
		}
		return near
	}
	return result.Bounded(area, limit(0), limit(1))
}

// truePositiveRate returns the share of members that score above all but 1% of the others, with
// ties broken at random. Its interval allows for the threshold being uncertain too.
// With under 368 others the true one may lie above them all, so the interval then starts at 0.
func truePositiveRate(members, others []float64, rng *rand.Rand) result.Value {
	if float64(len(others)) < 1/falsePositiveRate || len(members) < fewestRecords {
		return result.Undefined("a rate of 1% needs 100 held-out records")
	}
	scores, order := slices.Concat(members, others), rng.Perm(len(members)+len(others))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var above []int // How many members come before each of the others.
	for place, i := range order {
		if i >= len(members) {
			above = append(above, place-len(above))
		}
	}
	passing := distuv.Binomial{N: float64(len(others)), P: falsePositiveRate} // How many others pass the true threshold.
	fewest, most := 0, 0
	for ; passing.CDF(float64(most)) < 0.975; most++ {
		if passing.CDF(float64(most)) < 0.025 {
			fewest++
		}
	}
	low := 0.0
	if fewest > 0 {
		low, _ = proportion(above[fewest-1], len(members)).Bounds()
	}
	_, high := proportion(above[most], len(members)).Bounds()
	return result.Bounded(float64(above[int(falsePositiveRate*float64(len(others)))])/float64(len(members)), low, high)
}

// proportion returns a share with Clopper and Pearson's 95% interval.
func proportion(hits, trials int) result.Value {
	if trials == 0 {
		return result.Undefined("there is no such record")
	}
	k, n, low, high := float64(hits), float64(trials), 0.0, 1.0
	if hits > 0 {
		low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(0.025)
	}
	if hits < trials {
		high = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(0.975)
	}
	return result.Bounded(k/n, low, high)
}

// meanGap returns the members' mean less the others', with a normal 95% interval.
func meanGap(records []record, values []float64) result.Value {
	var sides [2][]float64
	for i, r := range records {
		if r.typical && r.member {
			sides[0] = append(sides[0], values[i])
		} else if r.typical {
			sides[1] = append(sides[1], values[i])
		}
	}
	if min(len(sides[0]), len(sides[1])) < fewestRecords {
		return result.Undefined("there are under 5 such records on one side")
	}
	gap := stat.Mean(sides[0], nil) - stat.Mean(sides[1], nil)
	margin := 1.959964 * math.Sqrt(stat.Variance(sides[0], nil)/float64(len(sides[0]))+stat.Variance(sides[1], nil)/float64(len(sides[1])))
	return result.Bounded(gap, gap-margin, gap+margin)
}

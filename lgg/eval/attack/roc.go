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
	fewestRecords     = 5        // On each side, for an AUC.
	z95               = 1.959964 // Standard errors on each side of a 95% interval.
)

var tooFewRecords = result.Undefined("there are under 5 such records on one side")

// rocValues says how well the scores tell members, which should score higher, from held-out records.
// It returns the values of [method.rocMetrics].
func rocValues(records []record, scores []float64, rng *rand.Rand) []result.Value {
	members, others := split(records, scores, sampled)
	return []result.Value{
		auc(members, others),
		truePositiveRate(members, others, rng),
		auc(split(records, scores, func(r record) bool { return r.hub })),
		auc(split(records, scores, func(r record) bool { return r.rare && r.sampled })),
	}
}

func sampled(r record) bool { return r.sampled }

// split returns the values of the members and of the others, among the records that keep accepts.
func split(records []record, values []float64, keep func(record) bool) (members, others []float64) {
	for i, r := range records {
		if keep(r) && r.member {
			members = append(members, values[i])
		} else if keep(r) {
			others = append(others, values[i])
		}
	}
	return members, others
}

// auc returns the chance that a member outscores another record, with the 95% interval
// of the true values from which it lies within 1.96 standard errors.
//
// Reference: Newcombe, Statistics in Medicine 25(4), 2006, method 5.
func auc(members, others []float64) result.Value {
	if min(len(members), len(others)) < fewestRecords {
		return tooFewRecords
	}
	m, n := float64(len(members)), float64(len(others))
	area := min(1, pairs.AUC(members, others))
	limit := func(far float64) float64 {
		near := area
		for range 50 {
			x := (near + far) / 2
			variance := x * (1 - x) * (1 + ((m+n)/2-1)*((1-x)/(2-x)+x/(1+x))) / (m * n)
			if math.Abs(x-area) < z95*math.Sqrt(variance) {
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
	scores := slices.Concat(members, others)
	order := rng.Perm(len(scores))
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	var above []int // How many members come before each of the others.
	for place, i := range order {
		if i >= len(members) {
			above = append(above, place-len(above))
		}
	}
	// How many others pass the true threshold.
	passing := distuv.Binomial{N: float64(len(others)), P: falsePositiveRate}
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
	hits := above[int(falsePositiveRate*passing.N)]
	return result.Bounded(float64(hits)/float64(len(members)), low, high)
}

// proportion returns a share with Clopper and Pearson's 95% interval.
func proportion(hits, trials int) result.Value {
	if trials == 0 {
		return result.Undefined("there is no such record")
	}
	k, n := float64(hits), float64(trials)
	low, high := 0.0, 1.0
	if hits > 0 {
		low = distuv.Beta{Alpha: k, Beta: n - k + 1}.Quantile(0.025)
	}
	if hits < trials {
		high = distuv.Beta{Alpha: k + 1, Beta: n - k}.Quantile(0.975)
	}
	return result.Bounded(k/n, low, high)
}

// A tally counts hits among trials.
type tally struct{ hits, trials int }

func (t *tally) add(hit bool) {
	t.hits += indicator(hit)
	t.trials++
}

func (t tally) share() result.Value { return proportion(t.hits, t.trials) }

func indicator(condition bool) int {
	if condition {
		return 1
	}
	return 0
}

// meanGap returns the members' mean less the others', with a normal 95% interval.
func meanGap(records []record, values []float64) result.Value {
	members, others := split(records, values, sampled)
	if min(len(members), len(others)) < fewestRecords {
		return tooFewRecords
	}
	varianceOfMean := func(x []float64) float64 { return stat.Variance(x, nil) / float64(len(x)) }
	gap := stat.Mean(members, nil) - stat.Mean(others, nil)
	margin := z95 * math.Sqrt(varianceOfMean(members)+varianceOfMean(others))
	return result.Bounded(gap, gap-margin, gap+margin)
}

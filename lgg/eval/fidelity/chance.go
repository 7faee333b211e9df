package fidelity

import (
	"math"

	"gonum.org/v1/gonum/mathext"
	"gonum.org/v1/gonum/stat/combin"
)

// An Outcome says whether the synthetic graph has something of the original's.
type Outcome int

// The outcomes, from the best to the worst.
const (
	Kept   Outcome = iota // The difference is too small to matter, or is modest and well within chance.
	Unsure                // It matters, and chance might explain it.
	Lost                  // It matters, and chance does not explain it.
)

// The differences that are too small to matter.
const (
	StatisticMargin = 0.1 // As a share of a statistic, or of a standard deviation.
	distanceMargin  = 0.05
	relationMargin  = 0.1
	missingMargin   = 0.02
	rateMargin      = 1.5 // As a factor in how often one value occurs.
)

// How often each family of tests may find a loss in a second draw from the original's population. Together, that is
// once in twenty reports. A family divides its share among its tests, but each rule has the whole of that of rules:
// few rules that hold in every row are so near to failing that they use any of it.
const columnsLevel, vanishedLevel, pairsLevel, rulesLevel, statisticsLevel = 0.02, 0.01, 0.005, 0.005, 0.01

// typedLevel is that of each test of a typed graph's links and statistics, of which a relation has about ten.
const typedLevel = statisticsLevel / 10

// A gap is what one test found.
type gap struct {
	matters bool    // It is beyond its margin.
	wide    bool    // It is too far beyond it to count as kept, however few the rows.
	chance  float64 // Of so wide a gap between two draws from one population.
}

func gapOf(size, margin, chance float64) gap {
	return gap{size > margin, size > 4*margin || size > 2*margin && chance < 0.02, chance}
}

func (g gap) outcome(level float64) Outcome {
	switch {
	case !g.matters:
		return Kept
	case g.chance <= level:
		return Lost
	case g.chance <= 5*level || g.wide:
		return Unsure
	}
	return Kept
}

// normalChance is two-sided.
func normalChance(difference, variance float64) float64 {
	if difference == 0 {
		return 1
	}
	return math.Erfc(math.Abs(difference) / math.Sqrt(2*variance))
}

// kolmogorovChance is the leading term of Smirnov's limit for samples of n and m. With ties it is too high.
func kolmogorovChance(distance float64, n, m int) float64 {
	return min(1, 2*math.Exp(-2*distance*distance/(1/float64(n)+1/float64(m))))
}

// shareChance is Fisher's exact test of two counts among so many rows, as twice the nearer tail.
func shareChance(counts, rows [2]int) float64 {
	a, b, n, m := float64(counts[0]), float64(counts[1]), float64(rows[0]), float64(rows[1])
	if a/n > b/m {
		a, b, n, m = b, a, m, n
	}
	choose := combin.LogGeneralizedBinomial
	term, tail := math.Exp(choose(n, a)+choose(m, b)-choose(n+m, a+b)), 0.0
	for ; term > 1e-9*tail; a, b = a-1, b+1 {
		tail += term
		term *= a * (m - b) / ((n - a + 1) * (b + 1))
	}
	return min(1, 2*tail)
}

// A frequency is a value, and how many rows of the original and of the synthetic table have it.
type frequency struct {
	value  float64
	counts [2]int
}

func (t frequency) total() int { return t.counts[0] + t.counts[1] }

// allOnOneSide bounds the chance that so many given rows all fall to one side, were the rows dealt out at random.
func allOnOneSide(count, side int, rows [2]int) float64 {
	return math.Pow(float64(rows[side])/float64(rows[0]+rows[1]), float64(count))
}

// beyondChance bounds the chance that so many of one side's numbers lie beyond the two ends of the other's.
func beyondChance(count, side int, rows [2]int) float64 {
	return allOnOneSide(count, side, rows) * (1 + float64(count)*allOnOneSide(1, 1-side, rows))
}

// noveltyChance is Chernoff's bound on the chance that so many synthetic rows have a value that the original lacks,
// where no value counts for more than most rows.
func noveltyChance(found, most int, frequencies []frequency, rows [2]int) float64 {
	valuesOfSize := make([]float64, rows[1]+1)
	for _, t := range frequencies {
		if t.total() <= rows[1] {
			valuesOfSize[t.total()]++
		}
	}
	best, logShare := 0.0, math.Log(allOnOneSide(1, 1, rows))
	for tilt := 1.0 / 256; tilt < 32; tilt *= 1.25 {
		exponent := -tilt * float64(found)
		for size, values := range valuesOfSize {
			if values == 0 {
				continue
			}
			isNew := logShare * float64(size)
			tilted, old := isNew+tilt*float64(min(size, most)), math.Log1p(-math.Exp(isNew))
			exponent += values * (max(tilted, old) + math.Log1p(math.Exp(-math.Abs(tilted-old))))
		}
		best = min(best, exponent)
	}
	return math.Exp(best)
}

// homogeneityChance is Pearson's χ² test. Values of which the smaller side should have under 5 count as one.
func homogeneityChance(frequencies []frequency, rows [2]int) float64 {
	var common []frequency
	var rare frequency
	isCommon := func(t frequency) bool { return t.total()*min(rows[0], rows[1]) >= 5*(rows[0]+rows[1]) }
	for _, t := range frequencies {
		if isCommon(t) {
			common = append(common, t)
		} else {
			rare.counts = [2]int{rare.counts[0] + t.counts[0], rare.counts[1] + t.counts[1]}
		}
	}
	if isCommon(rare) {
		common = append(common, rare)
	}
	if len(common) < 2 {
		return 1
	}
	n, m, chiSquared := float64(rows[0]), float64(rows[1]), 0.0
	for _, t := range common {
		difference := float64(t.counts[0])/n - float64(t.counts[1])/m
		chiSquared += n * m * difference * difference / float64(t.total())
	}
	return mathext.GammaIncRegComp(float64(len(common)-1)/2, chiSquared/2)
}

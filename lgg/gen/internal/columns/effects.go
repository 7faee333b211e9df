package columns

// Rows that belong together are alike beyond what their predictors say: a harsh rater's ratings, a good film's, and a
// rating and its answer. A Gaussian copula with random effects decides which rows of a leaf get its greater values.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
)

// An effect is a share of the variance that the rows of each group have in common, or the correlation with the
// answered row. One that drifts has the correlation persistence between one row of a group and the next.
type effect struct {
	Chain  string  `json:"chain"`
	Drifts bool    `json:"drifts,omitempty"`
	Share  float64 `json:"share"`
}

// isCorrelation reports whether it is that with the answered row, or what a reply adds to that.
func (e effect) isCorrelation() bool { return e.Chain == answerChain || e.Chain == replyChain }

const persistence, mostShare = 0.9, 0.99

// latent returns a standard normal score for each of the first n rows.
func latent(effects []effect, all chains, n int, rng *rand.Rand) []float64 {
	scores, own, left := make([]float64, n), make([]float64, n), 1.0
	for _, e := range effects {
		if c := all.named(e.Chain); c != nil && c.grouped() && e.Share > 0 {
			e.draw(c, own, rng)
			floats.AddScaled(scores, math.Sqrt(e.Share), own)
			left -= e.Share
		}
	}
	shareOf := func(name string) float64 {
		if i := slices.IndexFunc(effects, func(e effect) bool { return e.Chain == name }); i >= 0 {
			return effects[i].Share
		}
		return 0
	}
	answers, ofAnswers := all.named(answerChain), shareOf(answerChain)
	replies, ofReplies := all.named(replyChain), max(-mostShare, min(ofAnswers+shareOf(replyChain), mostShare))
	noise := math.Sqrt(max(0, left))
	for row := range scores {
		scores[row] += noise * rng.NormFloat64()
		if other := answers.earlier(row, false, nil); other != given.None {
			correlation := ofAnswers
			if replies.earlier(row, false, nil) != given.None {
				correlation = ofReplies
			}
			scores[row] = correlation*scores[other] + math.Sqrt(1-correlation*correlation)*scores[row]
		}
	}
	return scores
}

// unexplained returns about the share of a score's variance that some effects leave to chance.
func unexplained(effects []effect) float64 {
	left := 1.0
	for _, e := range effects {
		left -= math.Abs(e.Share)
	}
	return max(0, left)
}

// draw fills in the effect on each row, with a variance of 1.
func (e effect) draw(c *chain, own []float64, rng *rand.Rand) {
	for row := range own {
		switch before := c.earlier(row, false, nil); {
		case before == given.None:
			own[row] = rng.NormFloat64()
		case e.Drifts:
			own[row] = persistence*own[before] + math.Sqrt(1-persistence*persistence)*rng.NormFloat64()
		default:
			own[row] = own[before]
		}
	}
	standardize(own, 1)
}

// between returns what a share of 1 adds to the covariance of a row and an earlier one.
func (e effect) between(c *chain, row, earlier int32) float64 {
	switch {
	case !c.grouped() && c.previous[row] == earlier:
		return 1
	case !c.grouped() || c.Of[row] == given.None || c.Of[row] != c.Of[earlier]:
		return 0
	case e.Drifts:
		return math.Pow(persistence, float64(c.place[row]-c.place[earlier]))
	}
	return 1
}

// kin are pairs of rows that belong together, among the first of a table. Regressing the products of their residuals
// on how they are related gives the effects' shares.
//
// Reference: Haseman and Elston, Behavior Genetics 2, 1972.
type kin struct {
	rows    int
	pairs   [][2]int32
	ways    map[way][2]int // The bounds of the pairs that each way gave.
	effects []effect       // All that the chains allow.
	design  [][]float64    // For each effect and pair.
	gram    [][]float64
}

// A way is that of a [repeat].
type way struct {
	chain  string
	anyRow bool
}

const kinRows, kinPairs = 100_000, 30_000

func newKin(all chains, n int, rng *rand.Rand) *kin {
	k := &kin{rows: min(n, kinRows), ways: map[way][2]int{}}
	for _, c := range all {
		for _, anyRow := range c.ways() {
			var pairs [][2]int32
			for row := range k.rows {
				if other := c.earlier(row, anyRow, rng); other != given.None {
					pairs = append(pairs, [2]int32{int32(row), int32(other)})
				}
			}
			first := len(k.pairs)
			for _, i := range sampleOf(len(pairs), kinPairs) {
				k.pairs = append(k.pairs, pairs[i])
			}
			k.ways[way{c.Name, anyRow}] = [2]int{first, len(k.pairs)}
			// A lasting effect of a few large groups would be a chance correlation with all that those have.
			if anyRow && c.grouped() || !anyRow && c.hasManyGroups() {
				k.effects = append(k.effects, effect{Chain: c.Name, Drifts: anyRow})
			}
		}
	}
	for _, e := range k.effects {
		c, column := all.named(e.Chain), make([]float64, len(k.pairs))
		for i, pair := range k.pairs {
			column[i] = e.between(c, pair[0], pair[1])
		}
		k.design = append(k.design, column)
	}
	for _, column := range k.design {
		k.gram = append(k.gram, k.project(column))
	}
	return k
}

func (k *kin) project(products []float64) (sums []float64) {
	for _, column := range k.design {
		sums = append(sums, floats.Dot(column, products))
	}
	return sums
}

// likeness returns the right-hand side of the regression, in units of a variance.
func (k *kin) likeness(deviations []float64, variance float64) []float64 {
	products := make([]float64, len(k.pairs))
	for i, pair := range k.pairs {
		products[i] = deviations[pair[0]] * deviations[pair[1]] / variance
	}
	return k.project(products)
}

// equality returns the share of a repeat's pairs that have one value, and how many pairs it has.
func (k *kin) equality(r repeat, values []float64) (share float64, pairs int) {
	bounds := k.ways[way{r.Chain, r.Any}]
	for _, pair := range k.pairs[bounds[0]:bounds[1]] {
		if math.Float64bits(values[pair[0]]) == math.Float64bits(values[pair[1]]) {
			share += 1 / float64(bounds[1]-bounds[0])
		}
	}
	return share, bounds[1] - bounds[0]
}

// adjust moves the shares by the least squares of the likeness that is lacking, keeping those of groups from 0 to a
// sum of mostShare. A share that chance would explain becomes 0. It reports whether any moved by much.
func (k *kin) adjust(effects []effect, wanted, got []float64) (moved bool) {
	steps := make([]float64, len(effects))
	for range 50 {
		for j, e := range effects {
			if k.gram[j][j] < 10 {
				continue
			}
			least := map[bool]float64{true: -mostShare}[e.isCorrelation()]
			step := steps[j] + (wanted[j]-got[j]-floats.Dot(k.gram[j], steps))/k.gram[j][j]
			steps[j] = max(least, min(e.Share+step, mostShare)) - e.Share
		}
	}
	sum := 0.0
	for j := range effects {
		e, before := &effects[j], effects[j].Share
		if e.Share += steps[j]; math.Abs(e.Share) < max(0.005, 2/math.Sqrt(k.gram[j][j])) {
			e.Share = 0
		}
		moved = moved || math.Abs(e.Share-before) > 0.01
		if !e.isCorrelation() {
			sum += e.Share
		}
	}
	for j, e := range effects {
		if !e.isCorrelation() {
			effects[j].Share /= max(1, sum/mostShare)
		}
	}
	return moved
}

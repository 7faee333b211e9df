package graphmaker

import "math"

// A schedule holds ᾱ for t = 0 to T: the chance that a value has not been redrawn
// in the first t steps. A value is redrawn from π, its overall frequencies, so
//
//	q(xₜ | x₀) = ᾱₜ·[xₜ = x₀] + (1 − ᾱₜ)·π(xₜ).
type schedule []float64

// cosine is the schedule of Nichol and Dhariwal (ICML 2021). It falls from 1 to 0.
func cosine(steps int) schedule {
	const s = 0.008
	f := func(t int) float64 { return math.Cos((float64(t)/float64(steps) + s) / (1 + s) * math.Pi / 2) }
	kept := make(schedule, steps+1)
	for t := range steps {
		kept[t] = f(t) * f(t) / (f(0) * f(0))
	}
	return kept
}

func (s schedule) steps() int { return len(s) - 1 }

// at returns the step from t − 1 to t.
func (s schedule) at(t int) step {
	return step{time: float64(t) / float64(s.steps()), before: s[t-1], after: s[t], kept: s[t] / s[t-1]}
}

// A step is one of a schedule's.
type step struct {
	time          float64 // t/T.
	before, after float64 // ᾱₜ₋₁ and ᾱₜ.
	kept          float64 // αₜ: the chance that this step does not redraw.
}

// evidence returns ln q(xₜ | x₀ = xₜ) − ln q(xₜ | x₀ ≠ xₜ), for an xₜ of the given frequency.
func (s step) evidence(frequency float64) float64 {
	return math.Log1p(s.after / ((1 - s.after) * frequency))
}

// posterior turns a belief about x₀, which does not yet take in xₜ, into weights
// proportional to p(xₜ₋₁ | xₜ), in place, and returns their sum.
//
// With p̂(x₀) ∝ belief(x₀)·q(xₜ | x₀), the mixture Σ q(xₜ₋₁ | xₜ, x₀)·p̂(x₀) is
// proportional to q(xₜ | xₜ₋₁)·Σ q(xₜ₋₁ | x₀)·belief(x₀).
func (s step) posterior(belief, frequencies []float64, now int) (total float64) {
	redrawn := (1 - s.kept) * frequencies[now]
	for c, frequency := range frequencies {
		forward := redrawn
		if c == now {
			forward += s.kept
		}
		belief[c] = forward * (s.before*belief[c] + (1-s.before)*frequency)
		total += belief[c]
	}
	return total
}

// A density is π for pairs: the share that are edges, kept clear of 0 and 1.
type density float64

// densityOf returns that of n nodes with the given mean degree.
func densityOf(degree float64, n int) density {
	return density(min(max(degree/float64(max(1, n-1)), 1e-15), 1-1e-9))
}

func (d density) logOdds() float64 { return math.Log(float64(d / (1 - d))) }

// logOddsGiven returns those of a clean edge, from whether the pair is joined after step s.
func (d density) logOddsGiven(s step, joined bool) float64 {
	if joined {
		return d.logOdds() + s.evidence(float64(d))
	}
	return d.logOdds() - s.evidence(float64(1-d))
}

// chanceBefore returns the function from the denoiser's score of a pair, plus
// shift, to the chance that it was an edge before step s. It rises with the score.
func (d density) chanceBefore(s step, joined bool, shift float32) func(score float32) float64 {
	prior, frequencies := d.logOdds(), []float64{float64(1 - d), float64(d)}
	now := 0
	if joined {
		now = 1
	}
	return func(score float32) float64 {
		edge := sigmoid(prior + float64(score+shift))
		weights := [2]float64{1 - edge, edge}
		total := s.posterior(weights[:], frequencies, now)
		return weights[1] / total
	}
}

func sigmoid(x float64) float64 { return 1 / (1 + math.Exp(-x)) }

package graphmaker

import (
	"math"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// maxCorrection limits the shift of the log odds, either way.
const maxCorrection = 4

// correction returns the one number to add to every score so that the expected
// number of clean edges is the original's, at this size. A denoiser learns its one
// graph partly by heart, and misjudges how many edges new nodes should have.
//
// It is given the scores of the present edges, and estimates the rest from random pairs.
func (s *sampler) correction(at step, present []float32, rng *rand.Rand) float32 {
	n := len(s.labels)
	all := float64(n) * float64(n-1) / 2
	var apart []graph.Edge
	for range int(min(4*all, max(1<<16, 4*float64(n)))) {
		if u, v := rng.IntN(n), rng.IntN(n); u != v && !s.g.HasEdge(u, v) {
			apart = append(apart, edge(u, v))
		}
	}
	absent := s.scores(apart)
	weight := (all - float64(len(present))) / float64(max(1, len(apart)))
	shift := 0.0
	for range 8 { // Newton's method, on the logarithm of the expected number.
		joined, joinedSlope := expectedEdges(present, shift+s.density.logOddsGiven(at, true))
		others, othersSlope := expectedEdges(absent, shift+s.density.logOddsGiven(at, false))
		expected, slope := joined+weight*others, joinedSlope+weight*othersSlope
		if !(slope > 0) {
			break
		}
		move := max(-1, min(1, math.Log(float64(s.density)*all/expected)*expected/slope))
		shift = max(-maxCorrection, min(maxCorrection, shift+move))
		if math.Abs(move) < 0.01 {
			break
		}
	}
	return float32(shift)
}

// expectedEdges returns the sum of the pairs' chances, and its derivative by the offset.
func expectedEdges(scores []float32, offset float64) (sum, slope float64) {
	for _, score := range scores {
		chance := sigmoid(float64(score) + offset)
		sum += chance
		slope += chance * (1 - chance)
	}
	return sum, slope
}

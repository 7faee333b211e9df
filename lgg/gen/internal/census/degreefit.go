package census

// The law of the degrees is the one that best explains the noisy counts, as cavity.go predicts them, under
// a prior that its density is smooth on logarithmic axes. So the tail follows the ladder of caps as far as that
// stands above the noise, and beyond bends as a lognormal's does.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// degreeEvidence is what has been measured of the degrees.
type degreeEvidence struct {
	nodes  float64
	ladder []rung
	ends   []int // Of the blocks, if those have been measured.
	blocks noisy
}

// A rung is the number of edges under a cap.
type rung struct {
	theta int
	edges noisy
}

// A degreeFit has as its parameters each band's log density, and then the assortativity's inverse tanh.
type degreeFit struct {
	degreeEvidence
	cavity
	slack float64 // It widens the prior.
}

// fit starts with a narrow prior, and widens it while the noise cannot explain what is left.
func (e degreeEvidence) fit() degreeLaw {
	bands := newBands(int(min(e.nodes/2, 1<<20)))
	f := degreeFit{degreeEvidence: e, cavity: newCavity(bands)}
	x := f.start()
	for f.slack = 1; f.slack <= 64; f.slack *= 4 {
		x = leastSquares(x, func(x []float64) []float64 { return append(f.misfit(x), f.prior(x)...) })
		misfit := f.misfit(x)
		if count := float64(len(misfit)); floats.Dot(misfit, misfit) < count+3*math.Sqrt(2*count) {
			break
		}
	}
	shares, assortativity := f.unpack(x)
	law := degreeLaw{slices.Clone(bands), assortativity}
	for i, share := range shares {
		law.Bands[i].Share = share
	}
	return law
}

// start returns a lognormal law whose median is the largest mean degree that the ladder is sure of.
func (f degreeFit) start() []float64 {
	median := 2.0
	for _, r := range f.ladder {
		median = max(median, 2*(r.edges.Values[0]-3*r.edges.Deviation)/f.nodes/1.5)
	}
	x := make([]float64, len(f.bands)+1)
	for i, b := range f.bands[1:] {
		z := math.Log(b.middle() / median)
		x[i+1] = -math.Log(b.middle()) - z*z/2
	}
	x[0] = x[1] - 2
	return x
}

func (f degreeFit) unpack(x []float64) (shares []float64, assortativity float64) {
	shares = make([]float64, len(f.bands))
	top := floats.Max(x[:len(shares)])
	for i, b := range f.bands {
		shares[i] = float64(b.width()) * math.Exp(x[i]-top)
	}
	floats.Scale(1/floats.Sum(shares), shares)
	return shares, 0.7 * math.Tanh(x[len(shares)])
}

// misfit returns each count's distance from its prediction, in standard deviations. Those allow a little for the
// prediction's own error, since no real graph is a tree.
func (f degreeFit) misfit(x []float64) (misfit []float64) {
	shares, assortativity := f.unpack(x)
	s := f.stubsOf(shares)
	add := func(predicted, measured, deviation float64) {
		misfit = append(misfit, (predicted-measured)/math.Hypot(deviation, 0.01*measured))
	}
	for _, r := range f.ladder {
		q := f.solve(s, assortativity, r.theta)
		add(f.nodes/2*f.meanUpTo(r.theta, shares, q), r.edges.Values[0], r.edges.Deviation)
	}
	if f.ends == nil {
		return misfit
	}
	q, below := f.solve(s, assortativity, slices.Max(f.ends)), 0.0
	for i, end := range f.ends {
		upTo := f.nodes * f.meanUpTo(end, shares, q)
		add(upTo-below, f.blocks.Values[i], f.blocks.Deviation)
		below = upTo
	}
	return misfit
}

// prior returns how unlikely the parameters are, in standard deviations. The curvature of the log density against the
// log degree is an Ornstein-Uhlenbeck process, and far in the tail the density falls at least as the inverse square.
func (f degreeFit) prior(x []float64) []float64 {
	const (
		curvature, spread, memory = -0.5, 0.6, 2.0
		isolated, isolatedSpread  = -4.0, 2.0 // Of the log odds of having no edge.
	)
	shares, _ := f.unpack(x)
	odds := x[0] - floats.Max(x[:len(shares)]) + math.Log(floats.Max(f.densities(shares))/max(1-shares[0], 1e-9))
	prior := []float64{x[1] / 100, x[len(shares)] / 0.25, (odds - isolated) / isolatedSpread}
	above, lastSlope, lastCurvature := 1-shares[0], 0.0, 0.0
	for i := 2; i < len(f.bands); i++ {
		step := math.Log(f.bands[i].middle() / f.bands[i-1].middle())
		slope := (x[i] - x[i-1]) / step
		above -= shares[i-1]
		inTail := 1 / (1 + math.Pow(max(above, 0)/0.02, 2))
		prior = append(prior, inTail*max(0, slope+2)/0.5)
		if i == 2 {
			prior = append(prior, slope/(2*f.slack))
		} else {
			bend := (slope-lastSlope)/(math.Log(f.bands[i].middle()/f.bands[i-2].middle())/2) - curvature
			kept := math.Exp(-step / memory)
			if i == 3 {
				kept = 0
			}
			prior = append(prior, (bend-kept*lastCurvature)/(spread*f.slack*math.Sqrt(1-kept*kept)))
			lastCurvature = bend
		}
		lastSlope = slope
	}
	return prior
}

func (f degreeFit) densities(shares []float64) []float64 {
	densities := make([]float64, len(shares))
	for i, b := range f.bands {
		densities[i] = shares[i] / float64(b.width())
	}
	return densities
}

// leastSquares lowers the sum of the squared residuals from a start, by the method of Levenberg and Marquardt.
func leastSquares(x []float64, residuals func([]float64) []float64) []float64 {
	const nudge, enough, mostSteps = 1e-5, 0.02, 60
	r, damping := residuals(x), 1.0
	transposed := mat.NewDense(len(x), len(r), nil)
	for range mostSteps {
		for i := range x {
			nudged := slices.Clone(x)
			nudged[i] += nudge
			row := floats.SubTo(transposed.RawRowView(i), residuals(nudged), r)
			floats.Scale(1/nudge, row)
		}
		before, gain := floats.Dot(r, r), 0.0
		for ; gain <= 0 && damping < 1e12; damping *= 5 {
			moved := floats.SubTo(make([]float64, len(x)), x, dampedStep(transposed, r, damping))
			if then := residuals(moved); floats.Dot(then, then) < before {
				x, r, gain = moved, then, before-floats.Dot(then, then)
				damping /= 25
			}
		}
		if gain < enough && damping < 1e-2 || gain <= 0 {
			break
		}
	}
	return x
}

// dampedStep solves (JᵀJ + damping·I)·step = Jᵀr. The step is 0 if rounding leaves that without a solution.
func dampedStep(transposed *mat.Dense, r []float64, damping float64) []float64 {
	size, _ := transposed.Dims()
	var normal mat.SymDense
	normal.SymOuterK(1, transposed)
	for i := range size {
		normal.SetSym(i, i, normal.At(i, i)+damping)
	}
	var gradient mat.VecDense
	gradient.MulVec(transposed, mat.NewVecDense(len(r), r))
	step := make([]float64, size)
	var factors mat.Cholesky
	if factors.Factorize(&normal) {
		_ = factors.SolveVecTo(mat.NewVecDense(size, step), &gradient) // A poor step is refused by its residuals.
	}
	return step
}

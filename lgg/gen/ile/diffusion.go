package ile

import (
	"math"
	"math/rand/v2"

	ops "github.com/gomlx/gomlx/core/graph"

	"github.com/lgg-go/lggbench/lgg/internal/neural"
)

// A diffusion adds Gaussian noise of deviation σ to decisions of ±1, and removes it again.
//
// Reference: Karras, Aittala, Aila and Laine, "Elucidating the Design Space of
// Diffusion-Based Generative Models" (EDM), NeurIPS 2022, whose notation this follows.
type diffusion struct {
	binary                bool    // Whether the denoiser knows that a clean value is ±1.
	logMean, logDeviation float64 // Of ln σ in training.
	sigmaMin, sigmaMax    float64 // Of σ in sampling.
}

// EDM's constants, as ILE's authors set them.
const (
	sigmaData            = 0.5
	rho                  = 7
	churn, churnNoise    = 40, 1.003
	churnFrom, churnUpTo = 0.05, 50
)

// The names of the arrays with a number for each decision.
const (
	inNoisy    = "noisy"
	inSigma    = "sigma"
	inEstimate = "guess" // An earlier estimate of the clean value, or 0: self-conditioning.
	inTruth    = "truth"
	inWeights  = "loss weights"
)

// signals is how many numbers the GNN gets from the diffusion for each decision.
const signals = 3

// denoised returns the estimate of each clean value. EDM's is c_skip·x + c_out·F, with F
// the GNN's score. The binary one is tanh(x/σ² + F), which is the exact mean
// of a value of ±1 if F is half the log odds that all the other values give.
func (net *denoiser) denoised(n *neural.Net, embedding tensor, dropout float64) tensor {
	x, sigma := n.Input(inNoisy), n.Input(inSigma)
	sigma = ops.MaxScalar(sigma, 1e-6) // For padding.
	cIn := ops.Reciprocal(ops.Sqrt(ops.AddScalar(ops.Square(sigma), sigmaData*sigmaData)))
	seen := ops.Mul(cIn, x)
	evidence := ops.Div(x, ops.Square(sigma))
	if net.binary {
		seen = ops.DivScalar(ops.Tanh(evidence), sigmaData)
	}
	earlier := ops.DivScalar(n.Input(inEstimate), sigmaData)
	signal := ops.Concatenate([]tensor{seen, earlier, ops.DivScalar(ops.Log(sigma), 4)}, 1)
	f := net.scores(n, signal, embedding, dropout)
	if net.binary {
		return ops.Tanh(ops.Add(evidence, f))
	}
	cSkip := ops.Square(ops.MulScalar(cIn, sigmaData))
	cOut := ops.MulScalar(ops.Mul(sigma, cIn), sigmaData)
	return ops.Add(ops.Mul(cSkip, x), ops.Mul(cOut, f))
}

// loss is the weighted squared error of the estimates.
func (net *denoiser) loss(n *neural.Net) tensor {
	errors := ops.Sub(net.denoised(n, net.signNet.embed(n), net.dropout), n.Input(inTruth))
	return ops.ReduceAllSum(ops.Mul(n.Input(inWeights), ops.Square(errors)))
}

// lossWeight is EDM's λ(σ).
func lossWeight(sigma float64) float64 { return 1/(sigma*sigma) + 1/(sigmaData*sigmaData) }

// drawSigma returns a level of noise to train at.
func (d diffusion) drawSigma(rng *rand.Rand) float64 {
	return math.Exp(d.logMean + d.logDeviation*rng.NormFloat64())
}

// sigma returns the level of noise before a step of sampling, and 0 after the last.
func (d diffusion) sigma(step, steps int) float64 {
	if step == steps {
		return 0
	}
	from, to := math.Pow(d.sigmaMax, 1.0/rho), math.Pow(d.sigmaMin, 1.0/rho)
	return math.Pow(from+(to-from)*float64(step)/float64(steps-1), rho)
}

// sample is EDM's stochastic sampler: at each step it adds a little noise, and takes
// more away by Heun's method. It calls noise for standard normal values, and denoise with x and σ.
func (d diffusion) sample(steps int, noise func() []float32, denoise func([]float32, float64) []float32) []float32 {
	x := noise()
	for i := range x {
		x[i] *= float32(d.sigmaMax)
	}
	for step := range steps {
		sigma, next := d.sigma(step, steps), d.sigma(step+1, steps)
		if churnFrom <= sigma && sigma <= churnUpTo {
			raised := sigma * min(1+churn/float64(steps), math.Sqrt2)
			for i, z := range noise() {
				x[i] += z * float32(churnNoise*math.Sqrt(raised*raised-sigma*sigma))
			}
			sigma = raised
		}
		clean := denoise(x, sigma)
		if next == 0 {
			return clean
		}
		euler := make([]float32, len(x))
		length := float32(next - sigma)
		for i := range x {
			euler[i] = x[i] + length*(x[i]-clean[i])/float32(sigma)
		}
		for i, clean := range denoise(euler, next) {
			x[i] = (x[i] + euler[i] + length*(euler[i]-clean)/float32(next)) / 2
		}
	}
	return x
}

package dp

import (
	"cmp"
	"fmt"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Unit is what two neighbouring graphs differ by, and so what is hidden.
type Unit string

// The units.
const (
	// Edge neighbours have the same nodes, and one pair is joined in only one of
	// them. The nodes, and so their number, are public.
	Edge Unit = "edge"
	// Node neighbours differ by one node with all its edges. The number of nodes
	// is secret. Replacing a node's edges takes two such steps, and costs 2ε.
	Node Unit = "node"
)

// Check returns an error unless u is [Edge] or [Node].
func (u Unit) Check() error {
	if u != Edge && u != Node {
		return prose.Unknown("unit of privacy", string(u), []string{string(Edge), string(Node)})
	}
	return nil
}

// A Guarantee says that for any neighbouring graphs G and G′ and any set S of
// answers, P(S | G) ≤ e^ε·P(S | G′) + δ. Both numbers stand for their shortest
// decimals, so 0.1 and 0.2 make exactly 0.3.
type Guarantee struct {
	Unit    Unit    `json:"unit"`
	Epsilon float64 `json:"epsilon"`
	Delta   float64 `json:"delta"`
}

// Check returns an error unless the unit is known, ε is accepted by [CheckEpsilon] and 0 ≤ δ < 1.
func (g Guarantee) Check() error {
	if !(0 <= g.Delta && g.Delta < 1) {
		return fmt.Errorf("δ must be at least 0 and less than 1, not %v", g.Delta)
	}
	return cmp.Or(g.Unit.Check(), CheckEpsilon(g.Epsilon))
}

// String gives the guarantee as in "edge DP with ε = 0.5".
func (g Guarantee) String() string { return fmt.Sprintf("%s DP with %s", g.Unit, g.amounts()) }

func (g Guarantee) amounts() string {
	if g.Delta == 0 {
		return fmt.Sprintf("ε = %v", g.Epsilon)
	}
	return fmt.Sprintf("ε = %v and δ = %v", g.Epsilon, g.Delta)
}

// The range of ε. Below it no answer is of any use, and above it none is private.
const (
	MinEpsilon = 1e-6
	MaxEpsilon = 1e6
)

// CheckEpsilon returns an error unless ε is a number from [MinEpsilon] to [MaxEpsilon].
func CheckEpsilon(epsilon float64) error {
	if !(MinEpsilon <= epsilon && epsilon <= MaxEpsilon) { // Written so that NaN fails.
		return fmt.Errorf("ε must be a positive number, from 0.000001 to 1000000, not %v", epsilon)
	}
	return nil
}

// percent returns that many hundredths of ε, exactly.
func percent(share int64, epsilon float64) *big.Rat {
	part := big.NewRat(share, 100)
	return part.Mul(part, noise.Decimal(epsilon))
}

// over returns the scale of noise Δ/ε.
func over(sensitivity int, epsilon *big.Rat) *big.Rat {
	return bigOver(big.NewInt(int64(sensitivity)), epsilon)
}

func bigOver(sensitivity *big.Int, epsilon *big.Rat) *big.Rat {
	scale := new(big.Rat).SetInt(sensitivity)
	return scale.Quo(scale, epsilon)
}

// approximately returns the float64 nearest to x, for uses that privacy does not rest on.
func approximately(x *big.Rat) float64 {
	f, _ := x.Float64()
	return f
}

// plus returns count + z, leaving count as it was.
func plus(count, z *big.Int) *big.Int { return new(big.Int).Add(count, z) }

// noisy returns count + z. It rounds only after adding, so the rounding reveals nothing.
func noisy(count int, z *big.Int) float64 {
	sum, _ := z.Add(z, big.NewInt(int64(count))).Float64()
	return sum
}

// perturb adds independent Laplace noise to each count.
func perturb(counts []int, scale *big.Rat, src *noise.Source) []float64 {
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = noisy(count, src.Laplace(scale))
	}
	return values
}

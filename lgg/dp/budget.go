package dp

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/big"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/dp/renyi"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// An Accountant is the way in which the steps of one release add up.
type Accountant int

// The accountants.
const (
	// Pure is basic composition, which adds the ε of the steps, and their δ.
	Pure Accountant = iota
	// Concentrated adds their ρ, under zero-concentrated DP, which suits Gaussian noise. Half of δ
	// turns the whole ρ into ε, and the steps share the other half.
	Concentrated
)

// Curve returns the Rényi curve of a release that spends a [Budget] for the guarantee.
func (a Accountant) Curve(g Guarantee) renyi.Curve {
	if a == Concentrated {
		return renyi.Curve{Rho: renyi.Rho(g.Epsilon, g.Delta/2), Delta: g.Delta / 2}
	}
	return renyi.Curve{Pure: []float64{g.Epsilon}, Delta: g.Delta}
}

// ErrOverspent means that a mechanism tried to spend more than its [Budget], or one part of it twice.
var ErrOverspent = errors.New("it would spend more than its budget")

// A Budget divides the guarantee of one release among its steps. It is either spent, once, or cut into
// parts that are budgets in their turn. The shares are exact fractions, and cannot add up to more
// than the whole: a part that is not covered is an [ErrOverspent] when it is spent.
//
// It is not safe for concurrent use.
type Budget struct {
	accountant Accountant
	src        *noise.Source
	amount     *big.Rat // ε, or ρ.
	delta      float64
	step       string
	taken      *big.Rat // The share that has been spent, or given to parts.
	uncovered  bool
}

// NewBudget returns the whole budget for a guarantee, whose steps draw their noise from src.
// The accountant [Concentrated] needs a δ above 0.
func NewBudget(g Guarantee, a Accountant, src *noise.Source) *Budget {
	b := &Budget{accountant: a, src: src, step: "the release", taken: new(big.Rat)}
	b.amount, b.delta = noise.Decimal(g.Epsilon), g.Delta
	if a == Concentrated {
		curve := a.Curve(g)
		b.amount, b.delta = noise.Decimal(curve.Rho), curve.Delta
	}
	return b
}

// pureBudget is the budget of a mechanism that has no δ.
func pureBudget(epsilon float64, src *noise.Source) *Budget {
	return NewBudget(Guarantee{Epsilon: epsilon}, Pure, src)
}

// Take sets aside a percentage of the whole of b for a step.
func (b *Budget) Take(step string, percent int) *Budget {
	return b.Fraction(step, percent, 100)
}

// Rest sets aside all that is left.
func (b *Budget) Rest(step string) *Budget { return b.part(step, b.left()) }

// Split sets aside all that is left, in count equal parts.
func (b *Budget) Split(step string, count int) []*Budget {
	share := b.left()
	share.Quo(share, fraction(count, 1))
	parts := make([]*Budget, count)
	for i := range parts {
		parts[i] = b.part(step, share)
	}
	return parts
}

// Disjoint is parallel composition: it gives the whole of what is left to each of count steps.
// Neighbouring graphs must differ in what at most one of those steps reads.
func (b *Budget) Disjoint(step string, count int) []*Budget {
	whole := b.Rest(step)
	parts := make([]*Budget, count)
	for i := range parts {
		parts[i] = new(*whole)
		parts[i].taken = new(big.Rat)
	}
	return parts
}

func (b *Budget) left() *big.Rat { return new(big.Rat).Sub(fraction(1, 1), b.taken) }

func (b *Budget) part(step string, share *big.Rat) *Budget {
	part := &Budget{accountant: b.accountant, src: b.src, step: step, taken: new(big.Rat), amount: b.amount}
	if b.uncovered || share.Sign() <= 0 || share.Cmp(b.left()) > 0 {
		part.uncovered = true
		return part
	}
	b.taken.Add(b.taken, share)
	part.amount = new(big.Rat).Mul(b.amount, share)
	part.delta = b.delta * approximately(share) * (1 - roundingRoom)
	return part
}

// Source returns the source of the budget's noise, for shuffles and for steps that [Budget.Spend] has paid for.
func (b *Budget) Source() *noise.Source { return b.src }

// Epsilon returns about what a pure step on this budget may spend. It is public, and fit for
// choosing parameters; noise is scaled to what [Budget.Spend] returns.
func (b *Budget) Epsilon() float64 { return approximately(b.epsilon()) }

func (b *Budget) epsilon() *big.Rat {
	if b.accountant == Concentrated { // A pure step costs ρ = ε²/2.
		return noise.Decimal(math.Sqrt(2*approximately(b.amount)) * (1 - roundingRoom))
	}
	return new(big.Rat).Set(b.amount)
}

// Spend uses the budget up, for a pure step that has its own privacy argument, and returns that step's ε.
func (b *Budget) Spend() (*big.Rat, error) {
	if b.uncovered || b.taken.Sign() > 0 {
		return nil, fmt.Errorf("on %s, %w", prose.Quote(b.step), ErrOverspent)
	}
	b.taken.SetInt64(1)
	return b.epsilon(), nil
}

// scale spends the budget, and returns the scale Δ/ε of Laplace noise.
func (b *Budget) scale(sensitivity *big.Int) (*big.Rat, error) {
	epsilon, err := b.Spend()
	if err != nil {
		return nil, err
	}
	return epsilon.Quo(new(big.Rat).SetInt(sensitivity), epsilon), nil
}

// Laplace spends the budget on counts that neighbours move by at most the
// sensitivity, in L1 distance. It returns them with Laplace noise.
func (b *Budget) Laplace(counts []int, sensitivity int) ([]float64, error) {
	scale, err := b.scale(integer(sensitivity))
	if err != nil {
		return nil, err
	}
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = noisy(count, b.src.Laplace(scale))
	}
	return values, nil
}

// Count is [Budget.Laplace] for one count.
func (b *Budget) Count(count, sensitivity int) (float64, error) {
	values, err := b.Laplace([]int{count}, sensitivity)
	if err != nil {
		return 0, err
	}
	return values[0], nil
}

// Coin spends the budget as [Budget.Laplace] does, and returns the coin with which
// [noise.Source.Difference] draws that noise. It is for millions of counts.
func (b *Budget) Coin(sensitivity int) (noise.Coin, error) {
	scale, err := b.scale(integer(sensitivity))
	if err != nil {
		return noise.Coin{}, err
	}
	return noise.LaplaceCoin(approximately(scale)), nil
}

// Perturb is [Budget.Laplace] by a [Budget.Coin], and adds the noise to the counts themselves.
func (b *Budget) Perturb(counts []int, sensitivity int) error {
	coin, err := b.Coin(sensitivity)
	if err != nil {
		return err
	}
	for i := range counts {
		counts[i] += b.src.Difference(coin)
	}
	return nil
}

// Gaussian spends a [Concentrated] budget on counts that neighbours move by at most the
// sensitivity, in L2 distance. It returns them with Gaussian noise, and the law of that noise.
func (b *Budget) Gaussian(counts []int, sensitivity float64) ([]float64, noise.Normal, error) {
	if b.accountant != Concentrated {
		return nil, noise.Normal{}, fmt.Errorf("the Gaussian noise on %s needs a δ", prose.Quote(b.step))
	}
	if _, err := b.Spend(); err != nil {
		return nil, noise.Normal{}, err
	}
	variance := sensitivity * sensitivity / (2 * approximately(b.amount)) * (1 + roundingRoom)
	if variance > noise.MaxVariance {
		return nil, noise.Normal{}, fmt.Errorf("ε and δ are too small for the noise on %s", prose.Quote(b.step))
	}
	law := noise.NewNormal(variance)
	values := make([]float64, len(counts))
	for i, count := range counts {
		values[i] = noisy(count, integer(b.src.Gaussian(law)))
	}
	return values, law, nil
}

// Choose spends the budget on the exponential mechanism: see [noise.Source.Choose].
func (b *Budget) Choose(costs []*big.Rat, sensitivity int) (int, error) {
	epsilon, err := b.Spend()
	if err != nil {
		return 0, err
	}
	return b.src.Choose(costs, sensitivity, epsilon), nil
}

// Answer spends the budget on the whole of a mechanism that has no δ.
func (b *Budget) Answer(ctx context.Context, g *graph.Graph, q Query, m Mechanism) (Value, error) {
	epsilon, err := b.Spend()
	if err != nil {
		return Value{}, err
	}
	draw, err := m.Prepare(ctx, g, q, b.src)
	if err != nil {
		return Value{}, err
	}
	return draw(rounded(epsilon, -1))
}

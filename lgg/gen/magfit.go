package gen

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A magFit maximises a variational lower bound on the log-likelihood of a [BitModel]. With φ_ul
// the belief that node u's bit l is 1, and with ln(1−P) ≈ −P − P²/2, the bound is
//
//	−Σ_pairs E[P + P²/2] + Σ_edges E[ln P + P + P²/2] − KL(φ ‖ μ).
//
// The sum over all pairs sets each node against an average partner, whose bits are
// independent. That holds only while the beliefs keep the bits independent too, so
// the E-step also pays for the mutual information between them.
type magFit struct {
	g       *graph.Graph
	depth   int          // L.
	theta   [][3]float64 // Each bit's A, B and D.
	phi     []float64    // A row for each node.
	joint   []float64    // L by L: the mean of φ_ul·φ_uk, and on the diagonal that of φ_ul, which is μ_l.
	penalty float64      // λ, for each node.
}

const (
	innerSteps = 5    // Gradient steps in each E-step and each M-step.
	minBelief  = 1e-4 // Beliefs stay this far from 0 and from 1.
)

func (m MAG) magFit(ctx context.Context, g *graph.Graph, src random.Source) (*magFit, error) {
	rounds := cmp.Or(m.Rounds, 15)
	ctx, task := progress.Start(ctx, "MagFit", rounds)
	defer task.End()
	f, err := m.newMagFit(ctx, g, src)
	for round := 0; round < rounds && err == nil; round++ {
		task.Report(round, fmt.Sprintf("round %d of %d", round+1, rounds))
		err = f.round(ctx, src.For("order").At(round))
	}
	return f, err
}

func (f *magFit) round(ctx context.Context, src random.Source) (err error) {
	for step := 0; step < innerSteps && err == nil; step++ {
		err = f.eStep(ctx, src.At(step).Shuffled(f.g.NumNodes()))
	}
	for step := 0; step < innerSteps && err == nil; step++ {
		err = f.mStep(ctx)
	}
	return err
}

func (f *magFit) beliefs(u int) []float64 { return f.phi[u*f.depth:][:f.depth] }

func (f *magFit) mu(l int) float64 { return f.joint[l*f.depth+l] }

// addToJoint counts one node's beliefs in the lower triangle of joint, or with a sign of −1 takes them out.
func (f *magFit) addToJoint(joint, phi []float64, sign float64) {
	for l, p := range phi {
		p *= sign / float64(f.g.NumNodes())
		row := joint[l*f.depth:][:l+1]
		for k, q := range phi[:l] {
			row[k] += p * q
		}
		row[l] += p
	}
}

// A line is the function a + b·x of one node's belief x.
type line struct{ a, b float64 }

func (l line) at(x float64) float64 { return l.a + l.b*x }

// expectedEntry returns the expected entry of theta when the partner's belief is x.
func expectedEntry(theta [3]float64, x float64) line {
	zero, one := theta[0]+(theta[1]-theta[0])*x, theta[1]+(theta[2]-theta[1])*x
	return line{zero, one - zero}
}

func squares(t [3]float64) [3]float64 { return [3]float64{t[0] * t[0], t[1] * t[1], t[2] * t[2]} }

// A partnerSums holds the expected entries of each Θ_l and of its square between one node
// and any partner, and the sums over the partners that have been added.
type partnerSums struct {
	entry  [maxBits][2]line
	shares [maxBits][2]line // Σ E[P^power]/entry, and the same times the partner's belief.
	ones   [maxBits]float64 // Σ of the neighbours' beliefs.

	inverses [maxBits][2]float64 // Scratch space.
}

// sumNeighbors sums over the neighbours of u from the given node up.
func (f *magFit) sumNeighbors(v *partnerSums, u int, from int32) (degree float64) {
	for l, p := range f.beliefs(u) {
		v.entry[l] = [2]line{expectedEntry(f.theta[l], p), expectedEntry(squares(f.theta[l]), p)}
		v.shares[l] = [2]line{}
		v.ones[l] = 0
	}
	neighbors := f.g.Neighbors(u)
	start, _ := slices.BinarySearch(neighbors, from)
	for _, w := range neighbors[start:] { // The cheap sum goes first, so that the loads overlap.
		for l, p := range f.beliefs(int(w)) {
			v.ones[l] += p
		}
	}
	for _, w := range neighbors[start:] {
		v.add(f.beliefs(int(w)), 1)
	}
	return float64(len(neighbors) - start)
}

// add counts a partner several times. Dividing by a bit's entry leaves the product over the others.
func (v *partnerSums) add(phi []float64, times float64) {
	first := times
	second := times / 2
	inverses := &v.inverses
	for l, p := range phi {
		x, y := v.entry[l][0].at(p), v.entry[l][1].at(p)
		both := 1 / (x * y)
		first *= x
		second *= y
		inverses[l] = [2]float64{y * both, x * both}
	}
	for l, p := range phi {
		x := first * inverses[l][0]
		y := second * inverses[l][1]
		s := &v.shares[l]
		s[0].a += x
		s[0].b += x * p
		s[1].a += y
		s[1].b += y * p
	}
}

// slope returns the derivative by the node's belief of a weighted sum of expected
// entries of theta, given the sum of the weights and that times the partners' beliefs.
func slope(theta [3]float64, weights line) float64 {
	return (theta[1]-theta[0])*(weights.a-weights.b) + (theta[2]-theta[1])*weights.b
}

// edgeShortfall returns g's edges over the number that the model would draw.
func (f *magFit) edgeShortfall() float64 {
	shortfall := float64(f.g.NumEdges()) / float64(num.Pairs(f.g.NumNodes()))
	for l, t := range f.theta {
		shortfall /= expectedEntry(t, f.mu(l)).at(f.mu(l))
	}
	return shortfall
}

// rebalance multiplies every P by scale, and gives all bits the same largest entry,
// which changes no P. Then it holds the entries to their range.
func (f *magFit) rebalance(scale float64) {
	for _, t := range f.theta {
		scale *= slices.Max(t[:])
	}
	largest := math.Pow(scale, 1/float64(f.depth))
	for l, t := range f.theta {
		for i := range t {
			f.theta[l][i] = min(max(t[i]/slices.Max(t[:])*largest, minEntry), maxEntry)
		}
	}
}

// bits returns the fitted bits, scaled to g's number of edges.
func (f *magFit) bits() (bits []Bit) {
	for range 20 { // Entries at the top of their range leave the rest to the others.
		f.rebalance(f.edgeShortfall())
	}
	for l, t := range f.theta {
		bits = append(bits, Bit{f.mu(l), Initiator{t[0], t[1], t[2]}})
	}
	return bits
}

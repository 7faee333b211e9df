package gen

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/memory"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A magFit climbs a lower bound on the log-likelihood of a [BitModel]. With φ_ul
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
	innerSteps  = 5    // Of each E-step and each M-step.
	leastBelief = 1e-4 // And 1 less this is the greatest.
)

func (m MAG) magFit(ctx context.Context, g *graph.Graph, src random.Source) (*magFit, error) {
	rounds := cmp.Or(m.Rounds, 15)
	ctx, task := progress.Start(ctx, "MagFit", rounds)
	defer task.End()
	f, err := m.newMagFit(g, src)
	for round := 0; round < rounds && err == nil; round++ {
		task.Report(round, fmt.Sprintf("round %d of %d", round+1, rounds))
		err = f.round(ctx, src.For("order").At(round))
	}
	return f, err
}

// newMagFit starts as the authors' program does, from random beliefs and with about
// three bits in four making a core and the others communities.
func (m MAG) newMagFit(g *graph.Graph, src random.Source) (*magFit, error) {
	n, rng := g.NumNodes(), src.For("beliefs").Rand()
	f := &magFit{g: g, depth: cmp.Or(m.Bits, min(levels(n), 20)), penalty: cmp.Or(m.Penalty, 2) * edgesPerNode(g)}
	if err := memory.Check(fmt.Sprintf("fitting %d bits of %d nodes", f.depth, n), 9*float64(f.depth*n)); err != nil {
		return nil, err
	}
	for l := range f.depth {
		theta := [3]float64{0.2, 0.4, 0.8}
		if l%4 == 1 {
			theta = [3]float64{0.9, 0.2, 0.9}
		}
		f.theta = append(f.theta, theta)
	}
	f.phi, f.joint = make([]float64, n*f.depth), make([]float64, f.depth*f.depth)
	for i := range f.phi {
		f.phi[i] = 0.1 + 0.6*rng.Float64()
	}
	for u := range n {
		f.addToJoint(f.joint, f.beliefs(u), 1)
	}
	f.rebalance(f.edgeShortfall())
	return f, nil
}

func (f *magFit) round(ctx context.Context, src random.Source) (err error) {
	for step := 0; step < innerSteps && err == nil; step++ {
		err = f.expect(ctx, src.At(step).Shuffled(f.g.NumNodes()))
	}
	for step := 0; step < innerSteps && err == nil; step++ {
		err = f.maximize(ctx)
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

// A line is a + b·x: what a bit contributes, as a function of one node's belief x.
type line struct{ a, b float64 }

func (l line) at(x float64) float64 { return l.a + l.b*x }

// against returns the expected entry of theta when the partner's belief is x.
func against(theta [3]float64, x float64) line {
	zero, one := theta[0]+(theta[1]-theta[0])*x, theta[1]+(theta[2]-theta[1])*x
	return line{zero, one - zero}
}

func squares(t [3]float64) [3]float64 { return [3]float64{t[0] * t[0], t[1] * t[1], t[2] * t[2]} }

// A view is the expected entries of each Θ_l and of its square between one node
// and any partner, and what has been summed over its partners so far.
type view struct {
	depth  int
	entry  [mostBits][2]line
	shares [mostBits][2]line // Σ E[P^power]/entry, and the same times the partner's belief.
	ones   [mostBits]float64 // Σ of the neighbours' beliefs.
}

// look sums over the neighbours of u from the given node up.
func (f *magFit) look(v *view, u int, from int32) (degree float64) {
	for l, p := range f.beliefs(u) {
		v.entry[l] = [2]line{against(f.theta[l], p), against(squares(f.theta[l]), p)}
		v.shares[l], v.ones[l] = [2]line{}, 0
	}
	neighbors := f.g.Neighbors(u)
	start, _ := slices.BinarySearch(neighbors, from)
	for _, w := range neighbors[start:] {
		phi := f.beliefs(int(w))
		v.add(phi, 1)
		for l, p := range phi {
			v.ones[l] += p
		}
	}
	return float64(len(neighbors) - start)
}

// add counts a partner so many times. Dividing by a bit's entry leaves the product over the others.
func (v *view) add(phi []float64, times float64) {
	var inverses [mostBits][2]float64
	first, second := times, times/2
	for l, p := range phi[:v.depth] {
		x, y := v.entry[l][0].at(p), v.entry[l][1].at(p)
		both := 1 / (x * y)
		first, second, inverses[l] = first*x, second*y, [2]float64{y * both, x * both}
	}
	for l, p := range phi[:v.depth] {
		x, y, s := first*inverses[l][0], second*inverses[l][1], &v.shares[l]
		s[0].a, s[0].b, s[1].a, s[1].b = s[0].a+x, s[0].b+x*p, s[1].a+y, s[1].b+y*p
	}
}

// slope returns the derivative by the node's belief of a weighted sum of expected
// entries of theta, given the sum of the weights and that times the partners' beliefs.
func slope(theta [3]float64, weights line) float64 {
	return (theta[1]-theta[0])*(weights.a-weights.b) + (theta[2]-theta[1])*weights.b
}

// expect moves each node's beliefs up the gradient. It takes the nodes in batches,
// each of which sees the last one's moves, or they would all overshoot together.
func (f *magFit) expect(ctx context.Context, order []int32) error {
	const batches, nodesAtOnce = 64, 128
	size := parallel.Count(len(order), batches)
	moved, changes := make([]float64, size*f.depth), make([]float64, parallel.Count(size, nodesAtOnce)*len(f.joint))
	for batch := range slices.Chunk(order, size) {
		c := f.crowd()
		clear(changes)
		err := parallel.For(ctx, len(batch), nodesAtOnce, func(b parallel.Block) {
			v, change := view{depth: f.depth}, changes[b.Index*len(f.joint):]
			for i := b.Lo; i < b.Hi; i++ {
				f.believe(moved[i*f.depth:][:f.depth], int(batch[i]), &v, c)
				f.addToJoint(change, f.beliefs(int(batch[i])), -1)
				f.addToJoint(change, moved[i*f.depth:][:f.depth], 1)
			}
		})
		if err != nil {
			return err
		}
		for i, u := range batch {
			copy(f.beliefs(int(u)), moved[i*f.depth:])
		}
		for change := range slices.Chunk(changes, len(f.joint)) {
			for i := range change {
				f.joint[i] += change[i]
			}
		}
	}
	return nil
}

// A crowd is what the E-step needs to know of all the nodes.
type crowd struct {
	logTheta [mostBits][3]float64
	average  [mostBits][2]line           // The expected entry, and square, against an average partner.
	bias     [mostBits]float64           // With pull, the slope of the prior and of the penalty:
	pull     [mostBits][mostBits]float64 // bias_l + Σ_k pull_lk·φ_uk.
}

func (f *magFit) crowd() *crowd {
	c := &crowd{}
	for l, t := range f.theta {
		c.logTheta[l] = [3]float64{math.Log(t[0]), math.Log(t[1]), math.Log(t[2])}
		c.average[l] = [2]line{against(t, f.mu(l)), against(squares(t), f.mu(l))}
		c.bias[l] = logit(f.mu(l))
		for k := range l {
			both := f.joint[l*f.depth+k]
			onlyL, onlyK := f.mu(l)-both, f.mu(k)-both
			neither := 1 - both - onlyL - onlyK
			c.pull[l][k] = -f.penalty * math.Log(both*neither/(onlyL*onlyK))
			c.pull[k][l] = c.pull[l][k]
			c.bias[l] -= f.penalty * math.Log(onlyL*(1-f.mu(l))/(neither*f.mu(l)))
			c.bias[k] -= f.penalty * math.Log(onlyK*(1-f.mu(k))/(neither*f.mu(k)))
		}
	}
	return c
}

func logit(p float64) float64 { return math.Log(p / (1 - p)) }

// believe stores u's next beliefs in phi: each a capped step towards where the gradient is zero.
func (f *magFit) believe(phi []float64, u int, v *view, c *crowd) {
	const rate, longest = 0.5, 0.15
	copy(phi, f.beliefs(u))
	degree, others := f.look(v, u, 0), float64(f.g.NumNodes()-1)
	first, second := others, others/2 // Σ E[P] and Σ E[P²]/2 over all partners.
	for l, p := range phi {
		first, second = first*c.average[l][0].at(p), second*c.average[l][1].at(p)
	}
	for l, p := range phi {
		first, second = first/c.average[l][0].at(p), second/c.average[l][1].at(p)
		field := c.bias[l] + slope(c.logTheta[l], line{degree, v.ones[l]}) +
			slope(f.theta[l], v.shares[l][0]) + slope(squares(f.theta[l]), v.shares[l][1]) -
			first*c.average[l][0].b - second*c.average[l][1].b
		for k, q := range phi {
			field += c.pull[l][k] * q
		}
		p += min(max(rate*(1/(1+math.Exp(-field))-p), -longest), longest)
		phi[l] = min(max(p, leastBelief), 1-leastBelief)
		first, second = first*c.average[l][0].at(phi[l]), second*c.average[l][1].at(phi[l])
	}
}

// entryCounts hold a number for each entry of each initiator.
type entryCounts [mostBits][3]float64

// add shares out weights among a bit's entries, given a node's belief p and, as for [slope], its partners'.
func (c *entryCounts) add(l int, p float64, weights line, scale [3]float64) {
	c[l][0] += scale[0] * (1 - p) * (weights.a - weights.b)
	c[l][1] += scale[1] * ((1-p)*weights.b + p*(weights.a-weights.b))
	c[l][2] += scale[2] * p * weights.b
}

// derivatives returns the two parts of the bound's derivative by the logarithm of
// each entry: what the edges add, and what all pairs take away.
func (f *magFit) derivatives(ctx context.Context) (edges, pairs entryCounts, err error) {
	const nodesAtOnce = 512
	n, mu := f.g.NumNodes(), make([]float64, f.depth)
	for l := range mu {
		mu[l] = f.mu(l)
	}
	parts := make([][2]entryCounts, parallel.Count(n, nodesAtOnce))
	err = parallel.For(ctx, n, nodesAtOnce, func(b parallel.Block) {
		v := view{depth: f.depth}
		flush := func(into *entryCounts, u int) {
			for l, p := range f.beliefs(u) {
				into.add(l, p, v.shares[l][0], f.theta[l])
				into.add(l, p, line{2 * v.shares[l][1].a, 2 * v.shares[l][1].b}, squares(f.theta[l]))
				v.shares[l] = [2]line{}
			}
		}
		for u := b.Lo; u < b.Hi; u++ {
			degree := f.look(&v, u, int32(u))
			for l, p := range f.beliefs(u) {
				parts[b.Index][0].add(l, p, line{degree, v.ones[l]}, [3]float64{1, 1, 1})
			}
			flush(&parts[b.Index][0], u)
			v.add(mu, float64(n-1)/2)
			flush(&parts[b.Index][1], u)
		}
	})
	for _, part := range parts {
		for l := range f.depth {
			for i := range 3 {
				edges[l][i] += part[0][l][i]
				pairs[l][i] += part[1][l][i]
			}
		}
	}
	return edges, pairs, err
}

// maximize moves the logarithm of each entry up the gradient, by a capped step. All bits
// share one scale, which they would overshoot together, so that moves on its own.
func (f *magFit) maximize(ctx context.Context) error {
	const rate, longest = 0.3, 0.05
	edges, pairs, err := f.derivatives(ctx)
	if err != nil {
		return err
	}
	scale := (edges[0][0] + edges[0][1] + edges[0][2]) / (pairs[0][0] + pairs[0][1] + pairs[0][2])
	for l := range f.theta {
		for i := range 3 {
			f.theta[l][i] *= math.Exp(min(max(rate*math.Log(edges[l][i]/pairs[l][i]/scale), -longest), longest))
		}
	}
	f.rebalance(math.Sqrt(scale))
	return nil
}

// edgeShortfall returns g's edges over the number that the model would draw.
func (f *magFit) edgeShortfall() float64 {
	shortfall := float64(f.g.NumEdges()) / float64(pairs(f.g.NumNodes()))
	for l, t := range f.theta {
		shortfall /= against(t, f.mu(l)).at(f.mu(l))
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
			f.theta[l][i] = min(max(t[i]/slices.Max(t[:])*largest, leastEntry), greatestEntry)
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

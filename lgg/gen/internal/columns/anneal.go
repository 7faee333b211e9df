package columns

import (
	"cmp"
	"context"
	"maps"
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// An association is a column's covariances with the degree, the label or a column that is drawn before it.
type association struct {
	To          int       `json:"to"` // A column, or one of the constants below.
	Covariances []float64 `json:"covariances"`
}

// The given columns count down from toGiven.
const toDegreeRank, toLabel, toDegree, toGiven = -1, -2, -3, -4

// These bound the work for each value of a wide table. A typed graph's smaller tables have the second bound.
const usualAssociations, mostAssociations = 12, 64

// fitAssociations relates each column that was observed to the covariates and to those before it.
func (m *Model) fitAssociations(ctx context.Context, g *graph.Graph, seen []*observed, known map[int]*variable) error {
	most := usualAssociations
	if m.Given != nil {
		most = max(most+most/2, min(mostAssociations, 50_000/g.NumNodes()))
	}
	for i := range seen {
		c := &m.Columns[i]
		if seen[i] != nil && ctx.Err() == nil {
			own := c.variable(seen[i].values)
			c.Associations = own.strongestAssociations(known, seen[i].k, most)
			c.Autocorrelation = rounded(own.autocorrelation(g))
			known[i] = own
			m.Sequence = append(m.Sequence, i)
		}
	}
	return ctx.Err()
}

// strongestAssociations returns those with the degree and the label, and the strongest of those with known columns.
func (v *variable) strongestAssociations(known map[int]*variable, k, most int) (all []association) {
	strength := map[int]float64{}
	for _, to := range slices.Sorted(maps.Keys(known)) {
		covariances := v.covariances(known[to], k)
		byChance := float64(len(covariances)) / float64(len(v.cells))
		strength[to] = floats.Dot(covariances, covariances) - byChance
		if to < 0 && to > toGiven {
			strength[to] = math.Inf(1)
		}
		for i, x := range covariances {
			covariances[i] = rounded(x)
		}
		all = append(all, association{to, covariances})
	}
	slices.SortStableFunc(all, func(a, b association) int { return cmp.Compare(strength[b.To], strength[a.To]) })
	return all[:min(len(all), most)]
}

func rounded(x float64) float64 { return math.Round(x*1e3)/1e3 + 0 }

// An annealer swaps a variable's values between nodes until its associations and autocorrelation are the model's.
// Its loss is the sum of their squared errors. Simulated annealing ends near the most random arrangement
// that meets them, where a greedy search would sort some nodes and leave the rest.
//
// Reference: Kirkpatrick, Gelatt and Vecchi, Science 220, 1983.
type annealer struct {
	*variable
	g *graph.Graph

	edgeScores []score     // Each cell's, packed, since they are read at random.
	others     [][2]score  // For each node and association, with indices into a row of errs.
	stride     int         // The number of associations.
	errs       [][]float64 // In the covariances, for each of its own scores.
	edgeErr    float64     // In the autocorrelation.
	edgeWeight float64     // Of that error, which is a mean of more terms.
}

func newAnnealer(own *variable, c column, known map[int]*variable, g *graph.Graph) *annealer {
	n := len(own.cells)
	a := &annealer{variable: own, g: g, stride: len(c.Associations), errs: make([][]float64, own.width)}
	for _, c := range own.cells {
		a.edgeScores = append(a.edgeScores, c.edgeScore())
	}
	a.others = make([][2]score, n*a.stride)
	for t, wanted := range c.Associations {
		other, offset := known[wanted.To], int32(len(a.errs[0]))
		for i, now := range own.covariances(other, 1) {
			a.errs[i/other.width] = append(a.errs[i/other.width], now-wanted.Covariances[i])
		}
		for v, c := range other.cells {
			c.scores[0].index += offset
			c.scores[1].index += offset
			a.others[v*a.stride+t] = c.scores
		}
	}
	if g.NumEdges() > 0 {
		a.edgeErr = own.autocorrelation(g) - c.Autocorrelation
		a.edgeWeight = max(1, float64(g.NumEdges())/float64(n))
	}
	return a
}

func (a *annealer) loss() float64 {
	loss := a.edgeWeight * a.edgeErr * a.edgeErr
	for _, row := range a.errs {
		loss += floats.Dot(row, row)
	}
	return loss
}

// run takes time O(n + m) for each of up to 300 sweeps, and usually about 40.
func (a *annealer) run(ctx context.Context, temperature, cooling float64, rng *rand.Rand) {
	const mostSweeps, cold, closeEnough = 300, 0.004, 0.004
	const batch = 32 // So many nodes in a row are tried with as many others, which lie together in memory.
	n := len(a.cells)
	for range mostSweeps {
		before := a.loss()
		for first := 0; first < max(n, 2000) && ctx.Err() == nil; first += batch {
			apart := rng.IntN(n)
			for u := first; u < first+batch; u++ {
				a.try(u%n, (u+apart)%n, temperature*rng.ExpFloat64()/float64(n))
			}
		}
		after := a.loss()
		if after < closeEnough*closeEnough || temperature < cold && after > 0.97*before || ctx.Err() != nil {
			return
		}
		temperature *= cooling
	}
}

// try swaps the values of u and v, if that raises the loss by less than the allowance.
func (a *annealer) try(u, v int, allowance float64) {
	x, y := &a.cells[u], &a.cells[v]
	if x.scores == y.scores {
		return
	}
	var buffer [4]score
	gained := difference(buffer[:0], y.scores, x.scores)
	var rise, edges float64
	a.eachChange(u, v, gained, func(err *float64, change float64) { rise += change * (2**err + change) })
	if a.edgeWeight > 0 {
		edges = (a.edgeChange(u, v) + a.edgeChange(v, u)) / float64(a.g.NumEdges())
	}
	if rise+a.edgeWeight*edges*(2*a.edgeErr+edges) < allowance {
		a.eachChange(u, v, gained, func(err *float64, change float64) { *err += change })
		a.edgeErr += edges
		*x, *y = *y, *x
		a.edgeScores[u], a.edgeScores[v] = a.edgeScores[v], a.edgeScores[u]
	}
}

// eachChange visits the errors that change if u gains some scores and v loses them.
func (a *annealer) eachChange(u, v int, gained []score, visit func(err *float64, change float64)) {
	var buffer [4]score
	perNode := 1 / float64(len(a.cells))
	for t := range a.stride {
		for _, theirs := range difference(buffer[:0], a.others[u*a.stride+t], a.others[v*a.stride+t]) {
			for _, own := range gained {
				visit(&a.errs[own.index][theirs.index], float64(own.value*theirs.value)*perNode)
			}
		}
	}
}

// difference appends the scores of x − y that are not 0, each index once.
func difference(d []score, x, y [2]score) []score {
	for i := range x { // A score has the same place in every cell that has it.
		if x[i].index == y[i].index {
			x[i].value, y[i].value = x[i].value-y[i].value, 0
		}
		if x[i].value != 0 {
			d = append(d, x[i])
		}
		if y[i].value != 0 {
			d = append(d, score{y[i].index, -y[i].value})
		}
	}
	return d
}

// edgeChange returns what u's edges add to the autocorrelation's sum if it takes v's value.
func (a *annealer) edgeChange(u, v int) float64 {
	old, taken, change := a.edgeScores[u], a.edgeScores[v], float32(0)
	for _, w := range a.g.Neighbors(u) {
		if int(w) != v {
			change += taken.times(a.edgeScores[w]) - old.times(a.edgeScores[w])
		}
	}
	return float64(change)
}

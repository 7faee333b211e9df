package stats

import (
	"context"
	"errors"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/lapack/gonum"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/result"
)

const (
	eigenTolerance  = 1e-10 // On ‖Ax − λx‖ / λ.
	maxLanczosSteps = 5000
)

// ErrNotConverged means that the two largest eigenvalues are too close to tell
// their vectors apart, as in a path of tens of thousands of nodes.
var ErrNotConverged = errors.New("the leading eigenvector did not converge in 5000 steps")

// fromEigenvector returns the largest eigenvalue and the mean of [EigenvectorCentrality], which
// is 1/√n for a regular graph and smaller the more one core dominates.
func fromEigenvector(ctx context.Context, g *graph.Graph, o Options) (values, error) {
	const mean, eigenvalue = "mean_eigenvector_centrality", "largest_eigenvalue"
	if g.NumEdges() == 0 {
		return values{mean: noEdges, eigenvalue: noEdges}, nil
	}
	if o.Set == Paper {
		return values{mean: unconvergedEigenvector(ctx, g)}, ctx.Err()
	}
	x, err := EigenvectorCentrality(ctx, g)
	if errors.Is(err, ErrNotConverged) {
		none := result.Undefined(err.Error())
		return values{mean: none, eigenvalue: none}, nil
	}
	if err != nil {
		return nil, err
	}
	return values{
		mean:       result.Number(floats.Sum(x) / float64(len(x))),
		eigenvalue: result.Number(multiply(g, x, 0, make([]float64, len(x)))),
	}, nil
}

// unconvergedEigenvector returns LGGBench's GloEC: the mean of x after repeating
// x ← (A + I)x/‖(A + I)x‖ from x = 1/n until its entries move by under 0.001 on
// average. On a large graph they are all smaller than that, so it stops at once.
func unconvergedEigenvector(ctx context.Context, g *graph.Graph) result.Value {
	n := float64(g.NumNodes())
	x := slices.Repeat([]float64{1 / n}, g.NumNodes())
	for change := n; change >= n*1e-3 && ctx.Err() == nil; {
		next := slices.Clone(x)
		multiply(g, x, 1, next)
		floats.Scale(1/floats.Norm(next, 2), next)
		change = floats.Distance(next, x, 1)
		x = next
	}
	return result.Number(floats.Sum(x) / n)
}

// multiply sets y to Ax + keep·y, and returns x·y.
func multiply(g *graph.Graph, x []float64, keep float64, y []float64) float64 {
	return parallel.Sum(len(x), 4096, func(b parallel.Block) (dot float64) {
		for u := b.Lo; u < b.Hi; u++ {
			y[u] = keep*y[u] + sumOver(g.Neighbors(u), x)
			dot += x[u] * y[u]
		}
		return dot
	})
}

// EigenvectorCentrality returns the non-negative eigenvector, of length 1, for
// the largest eigenvalue of the adjacency matrix. Where components tie for that
// eigenvalue it returns the one nearest to the constant vector.
//
// It runs the Lanczos recurrence twice, first for the coefficients and then to
// add up the basis, so it stores no basis. Time O(m) a step, and tens of steps
// on a real graph; space O(n).
func EigenvectorCentrality(ctx context.Context, g *graph.Graph) ([]float64, error) {
	return keep(ctx, g, kept.Key{"eigenvector"}, eigenvectorCentrality)
}

func eigenvectorCentrality(ctx context.Context, g *graph.Graph) ([]float64, error) {
	if g.NumNodes() == 0 {
		return nil, nil
	}
	coefficients, err := lanczosCoefficients(ctx, g)
	if err != nil {
		return nil, err
	}
	x := make([]float64, g.NumNodes())
	l := newLanczos(g)
	for i, c := range coefficients {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i > 0 {
			l.step()
		}
		floats.AddScaled(x, c, l.q)
	}
	norm := floats.Norm(x, 2)
	for v := range x {
		x[v] = math.Abs(x[v]) / norm
	}
	return x, nil
}

// lanczosCoefficients returns the leading eigenvector in the Lanczos basis.
func lanczosCoefficients(ctx context.Context, g *graph.Graph) ([]float64, error) {
	l := newLanczos(g)
	var alphas, betas []float64
	for steps, nextCheck := 1, 1; steps <= maxLanczosSteps && ctx.Err() == nil; steps++ {
		alpha, beta := l.step()
		alphas = append(alphas, alpha)
		betas = append(betas, beta)
		if steps < nextCheck && beta > eigenTolerance*alphas[0] {
			continue
		}
		nextCheck = steps + 1 + steps/32
		value, vector := leadingTridiagonal(alphas, betas[:steps-1])
		if beta*math.Abs(vector[steps-1]) <= eigenTolerance*value {
			return vector, nil
		}
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	return nil, ErrNotConverged
}

// lanczos walks through an orthonormal basis of span(1, A1, A²1, …), in which A is tridiagonal.
type lanczos struct {
	g           *graph.Graph
	previous, q []float64
	beta        float64
}

func newLanczos(g *graph.Graph) *lanczos {
	n := g.NumNodes()
	return &lanczos{g: g, previous: make([]float64, n), q: slices.Repeat([]float64{1 / math.Sqrt(float64(n))}, n)}
}

// step moves q to the next basis vector, and returns the diagonal entry for the
// old one and the entry that links the two.
func (l *lanczos) step() (alpha, beta float64) {
	q, w := l.q, l.previous
	alpha = multiply(l.g, q, -l.beta, w)
	floats.AddScaled(w, -alpha, q)
	if beta = math.Sqrt(floats.Dot(w, w)); beta > 0 {
		floats.Scale(1/beta, w)
	}
	l.previous, l.q, l.beta = q, w, beta
	return alpha, beta
}

// leadingTridiagonal returns the largest eigenvalue of a symmetric tridiagonal
// matrix T and its unit vector, by inverse iteration with a shift just above it.
func leadingTridiagonal(diagonal, beside []float64) (value float64, vector []float64) {
	var lapack gonum.Implementation
	k := len(diagonal)
	value = largestEigenvalue(diagonal, beside)

	d, e := make([]float64, k), make([]float64, k-1) // shift·I − T, which is positive definite.
	floats.AddConst(value+1e-12*(1+value), floats.ScaleTo(d, -1, diagonal))
	floats.ScaleTo(e, -1, beside)
	lapack.Dpttrf(k, d, e)
	vector = make([]float64, k)
	vector[0] = 1
	for range 3 {
		lapack.Dpttrs(k, 1, d, e, vector, 1)
		floats.Scale(1/floats.Norm(vector, 2), vector)
	}
	return value, vector
}

// largestEigenvalue returns that of a symmetric tridiagonal matrix T of k rows. To find them all takes O(k²), so for a
// large k it bisects instead, in O(k) a step: x is above every eigenvalue just if x·I − T is positive definite.
func largestEigenvalue(diagonal, beside []float64) float64 {
	var lapack gonum.Implementation
	k := len(diagonal)
	d, e := slices.Clone(diagonal), slices.Clone(beside)
	if k <= 256 {
		lapack.Dsterf(k, d, e)
		return d[k-1]
	}
	low := floats.Max(diagonal)
	high := low + 2*floats.Norm(beside, math.Inf(1)) // By Gershgorin's theorem.
	for x := (low + high) / 2; low < x && x < high; x = (low + high) / 2 {
		floats.AddConst(x, floats.ScaleTo(d, -1, diagonal))
		copy(e, beside)
		if lapack.Dpttrf(k, d, e) {
			high = x
		} else {
			low = x
		}
	}
	return high
}

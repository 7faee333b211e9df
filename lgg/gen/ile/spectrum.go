package ile

import (
	"errors"
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// eigenvectors is the number of a coarse graph's eigenvectors that SignNet reads.
const eigenvectors = 2

// negligible is the size below which an eigenvalue counts as zero.
const negligible = 1e-8

// strengths returns the total weight of each node's edges.
func strengths(g *graph.Graph) []float64 {
	sums := make([]float64, g.NumNodes())
	for e, weight := range g.Edges() {
		sums[e.U] += weight
		sums[e.V] += weight
	}
	return sums
}

// laplacian returns D − W.
func laplacian(g *graph.Graph) *mat.SymDense {
	l := mat.NewSymDense(g.NumNodes(), nil)
	for v, strength := range strengths(g) {
		l.SetSym(v, v, strength)
	}
	for e, weight := range g.Edges() {
		l.SetSym(int(e.U), int(e.V), -weight)
	}
	return l
}

// normalizedLaplacian returns I − D^-½ A D^-½, whatever g's weights, with 0 for an isolated node.
func normalizedLaplacian(g *graph.Graph) *mat.SymDense {
	l := mat.NewSymDense(g.NumNodes(), nil)
	for e := range g.Edges() {
		u, v := int(e.U), int(e.V)
		l.SetSym(u, u, 1)
		l.SetSym(v, v, 1)
		l.SetSym(u, v, -1/math.Sqrt(float64(g.Degree(u)*g.Degree(v))))
	}
	return l
}

// eigen returns the eigenvalues in ascending order, and their vectors as columns. Time O(n³).
func eigen(m mat.Symmetric) (values []float64, vectors *mat.Dense, err error) {
	var decomposition mat.EigenSym
	if !decomposition.Factorize(m, true) {
		return nil, nil, errors.New("the eigenvalues of a Laplacian did not converge")
	}
	vectors = &mat.Dense{}
	decomposition.VectorsTo(vectors)
	return decomposition.Values(nil), vectors, nil
}

// whitened returns the first k eigenvectors of m, each over the root of its
// eigenvalue, or zero where that is zero.
func whitened(m mat.Symmetric, k int) *mat.Dense {
	values, vectors, err := eigen(m)
	abortOn(err)
	scaled := mat.NewDense(len(values), min(k, len(values)), nil)
	scaled.Apply(func(i, j int, _ float64) float64 {
		if values[j] < negligible {
			return 0
		}
		return vectors.At(i, j) / math.Sqrt(values[j])
	}, scaled)
	return scaled
}

// spectralFeatures returns, node after node, the value and the node's entry for k
// eigenvectors of the normalised Laplacian: the lowest after the first. A graph
// with too few has zeros in their place.
func spectralFeatures(g *graph.Graph, k int) ([]float32, error) {
	values, vectors, err := eigen(normalizedLaplacian(g))
	features := make([]float32, 2*k*g.NumNodes())
	for v := range g.NumNodes() {
		for j := range min(k, len(values)-1) {
			features[2*(v*k+j)] = float32(values[j+1])
			features[2*(v*k+j)+1] = float32(vectors.At(v, j+1))
		}
	}
	return features, err
}

package mosaic

import (
	"math"

	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// denoised returns the kinds' mean rows without most of their sampling error, which tells of the members and misleads a
// classifier. It keeps the contrasts between kinds that the columns together show beyond chance, so kinds that are
// alike share their means. Of the rest it keeps only what stands out in a single column. Time O(K²F + K³).
func (s standardized) denoised(means graph.Matrix, sizes []float64) graph.Matrix {
	// Contrasts are shrunk less than chance warrants: classes that lie closer than the original's train worse models.
	const shrinkage = 0.3
	standardError := func(k, j int) float64 { return math.Sqrt(s.variances[j] / max(1, sizes[k])) }
	scores := mat.NewDense(means.Rows, means.Cols, nil)
	scores.Apply(func(k, j int, _ float64) float64 {
		if sizes[k] == 0 {
			return 0
		}
		return (float64(means.Row(k)[j]) - s.means[j]) / max(1e-30, standardError(k, j))
	}, scores)
	shared, rank := aboveNoise(scores)
	scores.Sub(scores, shared)

	// In at most about one column, chance gives the rest a larger sum of squares than this.
	free, logColumns := float64(max(0, means.Rows-1-rank)), math.Log(float64(means.Cols))
	chance := free + 2*math.Sqrt(free*logColumns) + 2*logColumns
	trust := func(v mat.Vector, noise float64) float64 { return max(0, 1-noise/(mat.Dot(v, v)+1e-30)) }
	kept := graph.NewMatrix(means.Rows, means.Cols)
	for j, overall := range s.means {
		a, b := trust(shared.ColView(j), shrinkage*float64(rank)), trust(scores.ColView(j), chance)
		for k := range sizes {
			kept.Row(k)[j] = float32(overall + (a*shared.At(k, j)+b*scores.At(k, j))*standardError(k, j))
		}
	}
	return kept
}

// aboveNoise returns the part of z whose singular values exceed the largest that standard normal noise
// would have, and its rank.
func aboveNoise(z *mat.Dense) (part *mat.Dense, rank int) {
	rows, cols := z.Dims()
	part = mat.NewDense(rows, cols, nil)
	var gram mat.SymDense
	var eigen mat.EigenSym
	gram.SymOuterK(1, z)
	if !eigen.Factorize(&gram, true) {
		return part, 0
	}
	for _, value := range eigen.Values(nil) {
		if math.Sqrt(value) > math.Sqrt(float64(rows))+math.Sqrt(float64(cols)) {
			rank++
		}
	}
	if rank > 0 {
		var vectors mat.Dense
		eigen.VectorsTo(&vectors)
		leading := vectors.Slice(0, rows, rows-rank, rows) // The values ascend.
		part.Product(leading, leading.T(), z)
	}
	return part, rank
}

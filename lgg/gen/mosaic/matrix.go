package mosaic

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/blas/gonum"
	"gonum.org/v1/gonum/mat"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// edgeProducts returns for each column the mean product of its values at the two ends of an edge.
func edgeProducts(z graph.Matrix, edges []graph.Edge) []float64 {
	means := make([]float64, z.Cols)
	for _, e := range edges {
		for k, x := range z.Row(int(e.U)) {
			means[k] += float64(x*z.Row(int(e.V))[k]) / float64(len(edges))
		}
	}
	return means
}

func correlation(product, variance float64) float64 {
	return round(min(max(0, product/max(variance, 1e-9)), 1))
}

// covariance returns the mean outer product of some rows, or for nil of all. Of very many it takes an even sample.
func covariance(z graph.Matrix, rows []int32) *mat.Dense {
	const enough = 20_000
	n := len(rows)
	if rows == nil {
		n = z.Rows
	}
	sum, count := graph.NewMatrix(z.Cols, z.Cols), min(n, enough)
	for i := range count {
		v := i * n / count
		if rows != nil {
			v = int(rows[v])
		}
		for k, x := range z.Row(v) {
			addScaled(sum.Row(k), x, z.Row(v))
		}
	}
	c := mat.NewDense(z.Cols, z.Cols, nil)
	c.Apply(func(i, j int, _ float64) float64 { return float64(sum.Row(i)[j]) / float64(count) }, c)
	return c
}

// squareRoot returns the rows of the symmetric root of the covariance less the floor, without its negative part.
// Unlike other roots it is similar for similar covariances, so neighbours of two kinds stay correlated.
func squareRoot(covariance *mat.Dense, floor []float64) []numbers {
	r := len(floor)
	above := mat.NewSymDense(r, slices.Clone(covariance.RawMatrix().Data))
	for k, noise := range floor {
		above.SetSym(k, k, above.At(k, k)-noise)
	}
	var eigen mat.EigenSym
	var vectors, scaled mat.Dense
	root := mat.NewDense(r, r, nil)
	if eigen.Factorize(above, true) {
		eigen.VectorsTo(&vectors)
		values := eigen.Values(nil)
		scaled.Apply(func(_, k int, x float64) float64 { return x * math.Sqrt(max(0, values[k])) }, &vectors)
		root.Mul(&scaled, vectors.T())
	}
	rows := make([]numbers, r)
	for k := range rows {
		rows[k] = rounded(root.RawRowView(k))
	}
	return rows
}

// shrunkMeans returns each group's mean row, shrunk towards the overall mean as the James-Stein estimator does.
//
// Reference: Efron and Morris, Journal of the American Statistical Association 68(341), 1973.
func shrunkMeans(x graph.Matrix, of []int32) graph.Matrix {
	groups, n := numGroups(of), float64(x.Rows)
	means, sizes := meansBy(x, of, groups), sizesOf(of, groups)
	overall, variances := moments(x)
	typical := n
	for _, size := range sizes {
		typical -= size * size / n
	}
	for j, mean := range overall {
		between := 0.0
		for group, size := range sizes {
			between += size * math.Pow(float64(means.Row(group)[j])-mean, 2)
		}
		within := max(0, n*variances[j]-between) / max(1, n-float64(groups))
		signal := max(0, between-float64(groups-1)*within) / max(1, typical)
		for group, size := range sizes {
			trust := signal * size / (signal*size + within + 1e-30)
			means.Row(group)[j] = float32(mean + trust*(float64(means.Row(group)[j])-mean))
		}
	}
	return means
}

// moments returns each column's mean and variance.
func moments(x graph.Matrix) (means, variances []float64) {
	means, variances = make([]float64, x.Cols), make([]float64, x.Cols)
	for v := range x.Rows {
		for j, value := range x.Row(v) {
			if value != 0 {
				means[j] += float64(value)
				variances[j] += float64(value) * float64(value)
			}
		}
	}
	for j := range means {
		means[j] /= float64(x.Rows)
		variances[j] = max(0, variances[j]/float64(x.Rows)-means[j]*means[j])
	}
	return means, variances
}

func clone(x graph.Matrix) graph.Matrix {
	x.Data = slices.Clone(x.Data)
	return x
}

// addScaled adds a·x to y.
func addScaled(y []float32, a float32, x []float32) {
	gonum.Implementation{}.Saxpy(len(y), a, x, 1, y, 1)
}

// addProduct adds the product of the row x and the matrix m to y. It skips x's zeros.
func addProduct(y, x []float32, m graph.Matrix) {
	for i, a := range x {
		if a != 0 {
			addScaled(y, a, m.Row(i))
		}
	}
}

func dot(x, y []float32) float64 { return gonum.Implementation{}.Dsdot(len(x), x, 1, y, 1) }

func scale(x []float32, a float32) {
	for i := range x {
		x[i] *= a
	}
}

// meansBy returns the mean row of each group.
func meansBy(x graph.Matrix, of []int32, groups int) graph.Matrix {
	sums, means := grid[float64](groups, x.Cols), graph.NewMatrix(groups, x.Cols)
	for v, group := range of {
		sum := sums[group]
		for j, value := range x.Row(v) {
			sum[j] += float64(value)
		}
	}
	for group, size := range sizesOf(of, groups) {
		for j, sum := range sums[group] {
			means.Row(group)[j] = float32(sum / max(1, size))
		}
	}
	return means
}

// center takes from each row the mean of its group, and returns those means.
func center(x graph.Matrix, of []int32, groups int) graph.Matrix {
	means := meansBy(x, of, groups)
	for v, group := range of {
		addScaled(x.Row(v), -1, means.Row(int(group)))
	}
	return means
}

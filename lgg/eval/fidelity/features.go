package fidelity

import (
	"context"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/blas"
	"gonum.org/v1/gonum/blas/blas32"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const (
	sampledRows = 2000
	widthRows   = 500
)

// Features compares the nodes' rows of features by MMD², with a Gaussian kernel whose
// width is the median non-zero distance among up to 500 of the original's rows.
// Of a graph with over 2,000 nodes it takes that many, and gives an unbiased
// estimate with a 95% interval. Time O(k²d) for k rows of d features.
//
// Reference: Gretton et al., JMLR 13, 2012, section 2.2.
type Features struct {
	Exact bool `json:"exact,omitempty"` // Whether to take all rows.
}

// Name returns "features".
func (Features) Name() string { return "features" }

// Metrics returns the one distance.
func (Features) Metrics() []result.Metric {
	return []result.Metric{distanceMetric("feature_mmd2", "Feature MMD²", result.Lower)}
}

// Score returns the distance.
func (f Features) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	switch ours, theirs := original.Features(), synthetic.Features(); {
	case len(ours.Data) == 0 || len(theirs.Data) == 0:
		return eval.Undefined(f, "the graph has no features"), nil
	case ours.Cols != theirs.Cols:
		reason := fmt.Sprintf("the original has %d features and the synthetic graph %d", ours.Cols, theirs.Cols)
		return eval.Undefined(f, reason), nil
	}
	center, _ := original.Features().AllMoments()
	width := drawRows(original, widthRows, center, src.For("width")).medianDistance()
	if width == 0 {
		return eval.Undefined(f, "the sampled rows of the original are all alike, so the kernel has no width"), nil
	}
	if synthetic == original {
		return []result.Value{result.Number(0)}, nil
	}
	size := sampledRows
	if f.Exact {
		size = math.MaxInt
	}
	x := drawRows(original, size, center, src.For("original"))
	y := drawRows(synthetic, size, center, src.For("stand-in"))
	xTerm, xVariance := x.witness(ctx, y, width)
	yTerm, yVariance := y.witness(ctx, x, width)
	estimate := xTerm + yTerm
	margin := 1.96 * math.Sqrt(xVariance+yVariance)
	value := result.Bounded(max(0, estimate), max(0, estimate-margin), max(estimate, 0)+margin)
	return []result.Value{value}, ctx.Err()
}

// A sample is a uniform choice of a graph's rows of features.
type sample struct {
	graph.Matrix
	squares    []float32 // Of each row's length.
	population int
}

// drawRows subtracts center, which changes no distance but keeps single precision from losing it.
func drawRows(g *graph.Graph, size int, center []float32, src random.Source) sample {
	nodes := stats.SampleNodes(g, size, src)
	r := sample{graph.NewMatrix(len(nodes), len(center)), make([]float32, len(nodes)), g.NumNodes()}
	for i, v := range nodes {
		for j, value := range g.Features().Row(int(v)) {
			r.Row(i)[j] = value - center[j]
		}
		row := blas32.Vector{N: r.Cols, Inc: 1, Data: r.Row(i)}
		r.squares[i] = blas32.Dot(row, row)
	}
	return r
}

// eachDistance visits the squared distance of each row i from lo to hi to each of other's rows j.
func (r sample) eachDistance(lo, hi int, other sample, visit func(i, j int, squared float64)) {
	general := func(data []float32, cols int) blas32.General {
		return blas32.General{Rows: len(data) / cols, Cols: cols, Stride: cols, Data: data}
	}
	block := general(r.Data[lo*r.Cols:hi*r.Cols], r.Cols)
	dots := graph.NewMatrix(hi-lo, other.Rows)
	blas32.Gemm(blas.NoTrans, blas.Trans, 1, block, general(other.Data, r.Cols), 0, general(dots.Data, dots.Cols))
	for i := lo; i < hi; i++ {
		for j, dot := range dots.Row(i - lo) {
			visit(i, j, max(0, float64(r.squares[i])+float64(other.squares[j])-2*float64(dot)))
		}
	}
}

// medianDistance returns the median distance between rows that differ, or 0 if none do.
func (r sample) medianDistance() float64 {
	var squares []float64
	r.eachDistance(0, r.Rows, r, func(i, j int, squared float64) {
		if j < i && !slices.Equal(r.Row(i), r.Row(j)) {
			squares = append(squares, squared)
		}
	})
	if squares == nil {
		return 0
	}
	slices.Sort(squares)
	return math.Sqrt(stat.Quantile(0.5, stat.Empirical, squares, nil))
}

// witness estimates E k(x,x′) − E k(x,y), for x and x′ in r's population and y in
// other's. The variance is what the sampling of r adds to MMD², the sum of this both ways.
func (r sample) witness(ctx context.Context, other sample, width float64) (mean, variance float64) {
	k, n := float64(r.Rows), float64(r.population)
	values := slices.Repeat([]float64{1 / n}, r.Rows)          // A row's likeness to itself.
	_ = parallel.For(ctx, r.Rows, 64, func(b parallel.Block) { // The caller asks ctx.
		r.eachDistance(b.Lo, b.Hi, r, func(i, j int, squared float64) {
			if i != j {
				values[i] += gaussian(squared, width) * (1 - 1/n) / (k - 1)
			}
		})
		r.eachDistance(b.Lo, b.Hi, other, func(i, _ int, squared float64) {
			values[i] -= gaussian(squared, width) / float64(other.Rows)
		})
	})
	if r.Rows < r.population {
		variance = 4 * stat.Variance(values, nil) / k * (1 - k/n)
	}
	return floats.Sum(values) / k, variance
}

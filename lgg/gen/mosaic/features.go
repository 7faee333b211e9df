package mosaic

import (
	"context"
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/parallel"
	"github.com/lgg-go/lggbench/lgg/random"
)

// features are a Gaussian copula over a factor model. A node's latent value in a column is its factors times the
// column's loadings, plus noise. The latent values rank the nodes, and the column's marginal gives their values.
type features struct {
	Factors     factors  `json:"factors"`
	Correlation float64  `json:"neighbor_correlation"` // Of the columns' own noise, across an edge.
	Columns     []column `json:"columns"`
	OneHots     []oneHot `json:"one_hot,omitempty"`
}

// A column is binary unless it has a marginal. One without means is independent of everything.
type column struct {
	Rate     float64 `json:"rate,omitempty"`    // Of ones, in an independent binary column.
	Means    numbers `json:"by_kind,omitempty"` // The rate of ones, or a real column's shift in normal scores.
	Loadings numbers `json:"loadings,omitempty"`
	Noise    float64 `json:"noise,omitempty"`
	// Echo times the noise and the loadings is taken from the factors, which leaves no noise along them.
	Echo     float64   `json:"echo,omitempty"`
	Marginal *marginal `json:"distribution,omitempty"`
	Tiles    histogram `json:"per_mille_by_tile,omitempty"` // Of ones, in the tiles where they gather.
}

func (f *features) width() int {
	if f == nil {
		return 0
	}
	return len(f.Columns)
}

// draw returns features for the nodes of g. Time O((nR + m)F) for R factors and F columns.
func (f *features) draw(
	ctx context.Context, g *graph.Graph, at membership, related bool, src random.Source,
) (graph.Matrix, error) {
	x, err := f.drawLatent(ctx, g, at, related, src)
	if err != nil {
		return x, err
	}
	var counted headcount
	if len(f.Factors.Slope) > 0 {
		counted = headcount{at, sizesOf(at.tile, len(f.Factors.Tiles)), sizesOf(at.kind, len(f.Factors.Kinds))}
	}
	grouped := make([]bool, f.width())
	for i, group := range f.OneHots {
		group.observe(ctx, x, f.Columns, counted, src.For("one-hot").At(i).Rand())
		copy(grouped[group.First:], slices.Repeat([]bool{true}, group.Levels))
	}
	var single []int
	for j, c := range f.Columns {
		if c.Means != nil && !grouped[j] {
			single = append(single, j)
		}
	}
	err = eachColumn(ctx, x, single, x, single, func(j int, values []float32, s *sorter) {
		if !related {
			scale(values, float32(f.Columns[j].deviation(f.Factors)))
		}
		f.Columns[j].observe(values, counted, s, src.For("rounding").At(j).Rand())
	})
	if err != nil {
		return x, err
	}
	return x, ctx.Err()
}

// drawLatent returns the latent values of the columns that have them, and the final values of the others.
func (f *features) drawLatent(
	ctx context.Context, g *graph.Graph, at membership, related bool, src random.Source,
) (graph.Matrix, error) {
	const batch = 32 // Columns at once.
	n := g.NumNodes()
	x := graph.NewMatrix(n, f.width())
	rng := src.For("plain").Rand()
	var modelled []int
	for j, c := range f.Columns {
		if c.Means != nil {
			modelled = append(modelled, j)
		} else if ctx.Err() == nil {
			c.drawIndependent(x, j, rng)
		}
	}
	if modelled == nil {
		return x, ctx.Err()
	}
	overlap := measureOverlap(g, src.For("overlap").Rand())
	shares := make([]float64, batch)
	if related {
		shares = slices.Repeat([]float64{overlap.shareFor(f.Correlation)}, batch)
	}
	spaces := make([]graph.Matrix, parallel.Workers())
	err := parallel.For(ctx, len(modelled), batch, func(b parallel.Block) {
		if spaces[b.Worker].Data == nil {
			spaces[b.Worker] = graph.NewMatrix(n, batch)
		}
		rng := src.For("noise").At(b.Index).Rand()
		smoothNoise(ctx, g, spaces[b.Worker], shares, rng, func(v int, noise []float32) {
			for i, j := range modelled[b.Lo:b.Hi] {
				x.Row(v)[j] = noise[i]
			}
		})
	})
	if err == nil && related {
		err = f.addFactors(ctx, x, modelled, f.Factors.draw(ctx, g, at, overlap, src.For("factors")))
	}
	return x, err
}

// addFactors turns the standard noise in x's modelled columns into latent values. It overwrites z, the nodes' factors.
func (f *features) addFactors(ctx context.Context, x graph.Matrix, modelled []int, z graph.Matrix) error {
	loadings := graph.NewMatrix(z.Cols, len(modelled))
	for i, j := range modelled {
		for k, loading := range f.Columns[j].Loadings {
			loadings.Row(k)[i] = loading
		}
	}
	return parallel.For(ctx, x.Rows, 256, func(b parallel.Block) {
		common := make([]float32, len(modelled))
		for v := b.Lo; v < b.Hi; v++ {
			row := x.Row(v)
			for _, j := range modelled {
				if c := &f.Columns[j]; c.Echo != 0 {
					addScaled(z.Row(v), -float32(c.Echo)*row[j], c.Loadings)
				}
			}
			clear(common)
			addProduct(common, z.Row(v), loadings)
			for i, j := range modelled {
				row[j] = common[i] + float32(f.Columns[j].Noise)*row[j]
			}
		}
	})
}

// eachColumn lets change work on a copy of each of x's columns from[i], and stores that as y's column to[i].
func eachColumn(
	ctx context.Context, x graph.Matrix, from []int, y graph.Matrix, to []int,
	change func(j int, values []float32, s *sorter),
) error {
	const cacheLine = 16
	columns, sorters := make([][][]float32, parallel.Workers()), make([]*sorter, parallel.Workers())
	return parallel.For(ctx, len(from), cacheLine, func(b parallel.Block) {
		if sorters[b.Worker] == nil {
			columns[b.Worker] = grid[float32](min(cacheLine, len(from)), x.Rows)
			sorters[b.Worker] = newSorter(x.Rows)
		}
		own := columns[b.Worker][:b.Hi-b.Lo]
		for v := range x.Rows {
			for i, j := range from[b.Lo:b.Hi] {
				own[i][v] = x.Data[v*x.Cols+j]
			}
		}
		for i := 0; i < len(own) && ctx.Err() == nil; i++ {
			change(from[b.Lo+i], own[i], sorters[b.Worker])
		}
		for v := range x.Rows {
			for i, j := range to[b.Lo:b.Hi] {
				y.Data[v*y.Cols+j] = own[i][v]
			}
		}
	})
}

// deviation returns the standard deviation of the column's latent value within a kind.
func (c column) deviation(f factors) float64 {
	variance := c.Noise * c.Noise
	for k, loading := range c.Loadings {
		variance += float64(loading * loading * f.Variances[k])
	}
	return math.Sqrt(variance)
}

// observe turns a column's latent values into observed ones, in place. Each kind gets its mean as
// exactly as it can, since a classifier would learn a sampling error there as if it were signal.
func (c column) observe(values []float32, at headcount, s *sorter, rng *rand.Rand) {
	if c.Marginal == nil {
		c.observeBits(values, at, s, rng)
		return
	}
	sums := make([]float64, len(at.kinds))
	for v, x := range values {
		sums[at.kind[v]] += float64(x)
	}
	for v, k := range at.kind {
		values[v] += c.Means[k] - float32(sums[k]/(at.kinds[k]+1))
	}
	c.Marginal.observe(s.ascending(values), values)
}

// drawIndependent fills in a constant column, or a binary one whose ones or zeros are rare.
func (c column) drawIndependent(x graph.Matrix, j int, rng *rand.Rand) {
	usual := float32(math.Round(c.Rate))
	if c.Marginal != nil {
		usual = c.Marginal.Means[0]
	}
	for v := 0; v < x.Rows && usual != 0; v++ {
		x.Row(v)[j] = usual
	}
	if rate := min(c.Rate, 1-c.Rate); rate > 0 {
		gap := func() float64 { return math.Floor(rng.ExpFloat64() / -math.Log1p(-rate)) }
		for v := gap(); v < float64(x.Rows); v += 1 + gap() {
			x.Row(int(v))[j] = 1 - usual
		}
	}
}

func sizesOf(of []int32, groups int) []float64 {
	sizes := make([]float64, groups)
	for _, group := range of {
		sizes[group]++
	}
	return sizes
}

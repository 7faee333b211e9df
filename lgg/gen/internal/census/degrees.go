package census

import (
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// A degreeLaw is a distribution of degrees, in bands that widen by a fifth.
type degreeLaw struct {
	Bands []band `json:"bands"`
	// Assortativity is the rank correlation between the degrees at an edge's two ends.
	Assortativity float64 `json:"assortativity"`
}

// A band has the degrees From one To another, which are equally likely.
type band struct {
	From  int     `json:"from"`
	To    int     `json:"to"`
	Share float64 `json:"share"`
}

func (b band) middle() float64 { return float64(b.From+b.To) / 2 }

func (b band) width() int { return b.To - b.From + 1 }

// newBands returns bands from 0 to about the largest degree, and at least six.
func newBands(largest int) (bands []band) {
	for from := 0; from <= max(largest, 5); {
		next := from + max(1, from/5)
		bands = append(bands, band{From: from, To: next - 1})
		from = next
	}
	return bands
}

func (l degreeLaw) mean() (mean float64) {
	for _, b := range l.Bands {
		mean += b.Share * b.middle()
	}
	return mean
}

func (l degreeLaw) shares() []float64 {
	shares := make([]float64, len(l.Bands))
	for i, b := range l.Bands {
		shares[i] = b.Share
	}
	return shares
}

// quantiles returns the function from a share p to the degree at which p of the nodes are reached, and its band.
func (l degreeLaw) quantiles() func(p float64) (degree, band int) {
	upTo := num.Cumulative(l.shares())
	return func(p float64) (int, int) {
		i := min(sort.SearchFloat64s(upTo, p), len(upTo)-1)
		b := l.Bands[i]
		short := min(max(0, (upTo[i]-p)/max(b.Share, 1e-300)), 1)
		return max(b.From, b.To-int(short*float64(b.width()))), i
	}
}

func (l degreeLaw) quantile(p float64) int {
	degree, _ := l.quantiles()(p)
	return degree
}

// draw returns n degrees in ascending order, one from each n-th of the law, and their bands.
func (l degreeLaw) draw(n int, rng *rand.Rand) (degrees []int32, bands []int) {
	quantile := l.quantiles()
	degrees, bands = make([]int32, n), make([]int, n)
	for i := range n {
		degree, band := quantile((float64(i) + rng.Float64()) / float64(n))
		degrees[i], bands[i] = int32(min(degree, n-1)), band
	}
	return degrees, bands
}

// capped returns the mean degree that each band's nodes can expect in π_θ.
func (l degreeLaw) capped(theta int) []float64 {
	c := newCavity(l.Bands)
	kept := c.solve(c.stubsOf(l.shares()), l.Assortativity, theta)
	for i, q := range kept {
		kept[i] = c.curvesFor(theta).kept[i].at(q)
	}
	return kept
}

// cappedMean returns the mean degree of π_θ.
func (l degreeLaw) cappedMean(theta int) float64 { return floats.Dot(l.shares(), l.capped(theta)) }

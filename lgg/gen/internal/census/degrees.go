package census

import (
	"math"
	"math/rand/v2"
	"sort"

	"gonum.org/v1/gonum/floats"
)

// A degreeLaw is a distribution of degrees, in bands that widen by a quarter.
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
	// Capped is the mean degree that its nodes have in π_θ.
	Capped float64 `json:"capped"`
}

func (b band) middle() float64 { return float64(b.From+b.To) / 2 }

func (b band) width() int { return b.To - b.From + 1 }

// newBands returns bands from 0 to about the largest degree, and at least six.
func newBands(largest int) (bands []band) {
	for from := 0; from <= max(largest, 5); {
		next := max(from+1, int(math.Round(1.25*float64(from))))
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

func (l degreeLaw) cumulative() []float64 {
	shares := make([]float64, len(l.Bands))
	for i, b := range l.Bands {
		shares[i] = b.Share
	}
	return floats.CumSum(shares, shares)
}

// bandAt returns the band in which a share p of the nodes is reached, and how far into it that is, from 0 to 1.
func (l degreeLaw) bandAt(cumulative []float64, p float64) (b band, into float64) {
	i := min(sort.SearchFloat64s(cumulative, p), len(l.Bands)-1)
	b = l.Bands[i]
	return b, 1 - min(max(0, (cumulative[i]-p)/max(b.Share, 1e-300)), 1)
}

func (b band) at(into float64) int { return min(b.From+int(into*float64(b.width())), b.To) }

func (l degreeLaw) quantile(p float64) int {
	b, into := l.bandAt(l.cumulative(), p)
	return b.at(into)
}

// draw returns n degrees in ascending order, one from each n-th of the law, with what each can expect in π_θ.
func (l degreeLaw) draw(n int, rng *rand.Rand) (degrees []int32, capped []float64) {
	cumulative := l.cumulative()
	degrees, capped = make([]int32, n), make([]float64, n)
	for i := range n {
		b, into := l.bandAt(cumulative, (float64(i)+rng.Float64())/float64(n))
		degrees[i], capped[i] = int32(min(b.at(into), n-1)), b.Capped
	}
	return degrees, capped
}

package mosaic

import (
	"math"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// A band is the nodes whose degrees lie from its From up to the next band's. The last band holds the hubs.
type band struct {
	From      int       `json:"from"`
	Mean      float64   `json:"mean"`
	Deviation float64   `json:"deviation,omitempty"`
	Triangles int       `json:"triangles,omitempty"`     // Whose corner of least degree is here.
	Edges     histogram `json:"edges_by_band,omitempty"` // To itself and to later bands.
}

// bandStarts returns 0, 1, 2, 3, 4, 5, 7, 9, 12, …, up to most. The list depends on no graph.
func bandStarts(most int) (starts []int) {
	for d := 0; d <= most; d += max(1, (d+1)/3) {
		starts = append(starts, d)
	}
	return starts
}

func bandOf(bands []band, degree int) int {
	return sort.Search(len(bands), func(b int) bool { return bands[b].From > degree }) - 1
}

// fitBands merges bands, from the top down, until each has k of the nodes. A band of one
// degree may have fewer, since its mean reveals nothing.
func fitBands(degreeOf func(v int) int, nodes []int32, k int) (bands []band) {
	if len(nodes) == 0 {
		return nil
	}
	degrees := make([]float64, len(nodes))
	for i, v := range nodes {
		degrees[i] = float64(degreeOf(int(v)))
	}
	slices.Sort(degrees)
	starts := bandStarts(int(degrees[len(degrees)-1]))
	end := len(degrees)
	isolated := sort.SearchFloat64s(degrees, 1)
	for _, from := range slices.Backward(starts) {
		first := sort.SearchFloat64s(degrees, float64(from))
		below := first - isolated
		enough := end-first >= k && (below >= k || below <= 0 || degrees[first-1] < 5)
		if first < end && (enough || from <= 1 || from < 5 && degrees[end-1] == float64(from)) {
			mean, deviation := stat.PopMeanStdDev(degrees[first:end], nil)
			bands = append(bands, band{From: from, Mean: round(mean), Deviation: round(deviation)})
			end = first
		}
	}
	slices.Reverse(bands)
	return bands
}

// even returns n degrees, spread evenly, with the band's mean and deviation.
func (b band) even(n int) []float64 {
	degrees := make([]float64, n)
	for i := range degrees {
		degrees[i] = b.Mean + b.Deviation*math.Sqrt(3)*(1-(2*float64(i)+1)/float64(n))
	}
	return degrees
}

// skewed returns n falling degrees with the band's mean and deviation. They fall as a power of their rank, unless that
// would leave the band's start empty, as it does where one band holds all of a few nodes. They then exceed From by a
// Weibull variable.
func (b band) skewed(n int) []float64 {
	if b.Deviation == 0 {
		return b.even(n)
	}
	degrees := b.powers(n, 0, func(i int) float64 { return 1 / float64(i+1) })
	if from := float64(b.From); n > 1 && degrees[n-1] > 1.5*from+1 {
		return b.powers(n, from, func(i int) float64 { return -math.Log((float64(i) + 0.5) / float64(n)) })
	}
	return degrees
}

// powers returns n degrees that exceed a floor by a multiple of a power of some bases, which give the band's mean
// and deviation.
func (b band) powers(n int, floor float64, base func(i int) float64) []float64 {
	degrees := make([]float64, n)
	low, high := 0.0, 4.0
	for range 20 {
		power := (low + high) / 2
		for i := range degrees {
			degrees[i] = math.Pow(base(i), power)
		}
		floats.Scale((b.Mean-floor)*float64(n)/floats.Sum(degrees), degrees)
		if stat.PopStdDev(degrees, nil) < b.Deviation {
			low = power
		} else {
			high = power
		}
	}
	floats.AddConst(floor, degrees)
	return degrees
}

// blurHubs returns for each of n nodes the factor that moves its degree to what the model tells of it.
// It is 1 but for the hubs, whose degrees could otherwise be read off their tiles' edges.
func blurHubs(degreeOf func(v int) int, n int, nodes []int32, bands []band) []float64 {
	if len(bands) == 0 || bands[len(bands)-1].Deviation == 0 {
		return nil
	}
	top := bands[len(bands)-1]
	hubs := slices.DeleteFunc(slices.Clone(nodes), func(v int32) bool { return degreeOf(int(v)) < top.From })
	slices.SortStableFunc(hubs, func(u, v int32) int { return degreeOf(int(v)) - degreeOf(int(u)) })
	weights := slices.Repeat([]float64{1}, n)
	for rank, degree := range top.skewed(len(hubs)) {
		weights[hubs[rank]] = degree / float64(degreeOf(int(hubs[rank])))
	}
	return weights
}

// tradeHubs changes the weights of [blurHubs] so that hubs of similar degrees trade places at random.
// Otherwise the class of a sample's i-th largest hub would tell that of the original's.
func tradeHubs(g *graph.Graph, nodes []int32, bands []band, weights []float64, rng *rand.Rand) {
	const spread = 0.3 // Of the logarithms by which the hubs are ranked afresh.
	if weights == nil {
		return
	}
	from := bands[len(bands)-1].From
	hubs := slices.DeleteFunc(slices.Clone(nodes), func(v int32) bool { return g.Degree(int(v)) < from })
	sortByDegree(g, hubs)
	degrees, keys := make([]float64, len(hubs)), make([]float64, len(hubs))
	for rank, v := range hubs {
		degrees[rank] = weights[v] * float64(g.Degree(int(v)))
		keys[rank] = spread*rng.NormFloat64() - math.Log(float64(g.Degree(int(v))))
	}
	order := make([]int, len(hubs))
	floats.Argsort(keys, order)
	for rank, i := range order {
		weights[hubs[i]] = degrees[rank] / float64(g.Degree(int(hubs[i])))
	}
}

// sortByDegree puts the highest degree first, and keeps the order of ties.
func sortByDegree(g *graph.Graph, nodes []int32) {
	slices.SortStableFunc(nodes, func(u, v int32) int { return g.Degree(int(v)) - g.Degree(int(u)) })
}

package private

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// maxModelNodes bounds the lists of degrees in a model, whose noisy sizes could be huge.
const maxModelNodes = 1 << 22

// classDegrees returns the degrees of each class's nodes. A class's degree distribution is
// shrunk towards that of all nodes, the more so the noisier it is.
func classDegrees(g *graph.Graph, sizes []float64, theta int, budget *dp.Budget) ([][]int, error) {
	total := floats.Sum(sizes)
	epsilon := math.Sqrt2 * budget.Epsilon() // Laplace noise at this ε would be as wide.
	blocks := num.NewDegreeBlocks(theta, total*epsilon/float64(len(sizes)))
	noisy, err := noisyDegreeSums(g, theta, blocks, budget)
	if err != nil {
		return nil, err
	}
	sums, pooled := byClass(noisy, sizes)
	degrees := make([][]int, len(sizes))
	scale := min(1, maxModelNodes/total)
	for class, own := range sums {
		floats.AddScaled(own, -sizes[class], pooled)
		shrink(own, 0, noisy.deviation)
		floats.AddScaled(own, sizes[class], pooled)
		own[len(own)-1] = sizes[class] // The last total is the size, which is known with far less noise.
		degrees[class] = apportion(blocks.Histogram(own), int(math.Ceil(sizes[class]*scale)))
	}
	return degrees, nil
}

func noisyDegreeSums(g *graph.Graph, theta int, blocks num.DegreeBlocks, budget *dp.Budget) (noisy, error) {
	projected := dp.Project(g, theta, budget.Source())
	return perturb(budget, degreeSums(g, projected, theta, blocks), float64(theta+1))
}

// degreeSums returns the blocks' sums for each class, one after another, of the degrees in g's projection.
func degreeSums(g, projected *graph.Graph, theta int, blocks num.DegreeBlocks) (sums []int) {
	histograms := make([]int, (len(g.Labels().Classes)+1)*(theta+1))
	for v := range g.NumNodes() {
		histograms[strata.Of(g, v)*(theta+1)+projected.Degree(v)]++
	}
	for histogram := range slices.Chunk(histograms, theta+1) {
		sums = append(sums, blocks.Sums(histogram)...)
	}
	return sums
}

// apportion returns n degrees in the proportions of a histogram, or n ones if it is empty.
func apportion(histogram []float64, n int) []int {
	total := floats.Sum(histogram)
	if !(total > 0) {
		return slices.Repeat([]int{1}, n)
	}
	degrees := make([]int, 0, n)
	upTo := 0.0
	for d, count := range histogram {
		upTo += count
		for len(degrees) < min(n, int(math.Round(upTo/total*float64(n)))) {
			degrees = append(degrees, d)
		}
	}
	return degrees
}

// classEdges returns the edges between each two classes, in the proportions of the noisy counts and scaled to the
// degrees.
func classEdges(g *graph.Graph, degrees [][]int, theta int, budget *dp.Budget) ([][]int, error) {
	counts, err := noisyPairCounts(g, theta, budget)
	if err != nil {
		return nil, err
	}
	stubs := make([]float64, len(degrees))
	for class, own := range degrees {
		stubs[class] = float64(num.Sum(own))
	}
	return sinkhorn(mixing(counts, stubs), stubs), nil
}

func noisyPairCounts(g *graph.Graph, theta int, budget *dp.Budget) (noisy, error) {
	k := len(g.Labels().Classes) + 1
	inside := max(1, theta/2)
	across := max(1, int(float64(inside)/math.Sqrt(float64(k))))
	order := dp.ShuffledEdges(g, budget.Source())
	sensitivity := math.Sqrt(float64(inside*inside + (k-1)*across*across))
	return perturb(budget, pairCounts(g, order, inside, across), sensitivity)
}

// pairIndex is where the classes a and b are in a list of all pairs, equal ones included.
func pairIndex(a, b int) int { return num.Pairs(max(a, b)+1) + min(a, b) }

// pairCounts counts the edges of each pair of classes that a projection in the given order keeps.
func pairCounts(g *graph.Graph, order []graph.Edge, inside, across int) []int {
	classes := len(g.Labels().Classes) + 1
	caps := slices.Repeat([]int{across}, num.Pairs(classes+1))
	for class := range classes {
		caps[pairIndex(class, class)] = inside
	}
	pairOf := func(i int) int { return pairIndex(strata.Of(g, int(order[i].U)), strata.Of(g, int(order[i].V))) }
	return dp.CappedCounts(g.NumNodes(), order, pairOf, caps)
}

// mixing returns the mixing matrix, which counts stubs. Inside classes, and again between
// them, it shrinks the noisy counts towards those that the classes' numbers of stubs would give.
func mixing(counts noisy, stubs []float64) [][]float64 {
	matrix := make([][]float64, len(stubs))
	for a := range matrix {
		matrix[a] = make([]float64, len(stubs))
	}
	for _, same := range []bool{true, false} {
		var cells [][2]int
		var values, expected []float64
		for b := range stubs {
			for a := 0; a <= b; a++ {
				if weight := stubs[a] * stubs[b]; weight > 0 && same == (a == b) {
					if same {
						weight = stubs[a]
					}
					cells = append(cells, [2]int{a, b})
					values = append(values, counts.values[pairIndex(a, b)])
					expected = append(expected, weight)
				}
			}
		}
		floats.Scale(max(0, floats.Dot(values, expected))/cmp.Or(floats.Dot(expected, expected), 1), expected)
		floats.Sub(values, expected)
		shrink(values, 0, counts.deviation)
		for i, cell := range cells {
			count := max(0, values[i]+expected[i]) + 0.01 // So that a class with stubs has somewhere to put them.
			matrix[cell[0]][cell[1]] += count
			matrix[cell[1]][cell[0]] += count
		}
	}
	return matrix
}

// sinkhorn scales a symmetric matrix of stubs until its rows add up to the given totals, and returns it as whole edges.
//
// Reference: Knight, Ruiz and Uçar, SIAM Journal on Matrix Analysis 35(3), 2014.
func sinkhorn(matrix [][]float64, totals []float64) [][]int {
	factors := make([]float64, len(totals))
	for range 30 {
		for a, row := range matrix {
			factors[a] = math.Sqrt(totals[a] / cmp.Or(floats.Sum(row), 1))
		}
		for a, row := range matrix {
			for b := range row {
				row[b] *= factors[a] * factors[b]
			}
		}
	}
	edges := make([][]int, len(matrix))
	for a, row := range matrix {
		row[a] /= 2
		for _, count := range row {
			edges[a] = append(edges[a], int(min(math.MaxInt32, math.Round(count))))
		}
	}
	return edges
}

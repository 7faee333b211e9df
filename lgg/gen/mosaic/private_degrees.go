package mosaic

// Neighbours: Edge.
//
// Draw the sorted degrees as a Young diagram: row i has a box for each edge of the node of rank i. The arm of row i is
// its boxes from the diagonal on, and the leg of column k is its boxes below the diagonal. Each box is in one arm or in
// one leg. A new edge raises two degrees by 1, and each of those adds one box. So the L1 sensitivity of all arms and
// legs together is 2. There are n of each, and all get noise.
//
// The arms give each hub's degree, and the legs how many nodes exceed each low degree, for the price of either.

import (
	"math"
	"slices"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const degreeSensitivity = 2

// frobenius returns the n arms and then the n legs of g's degrees, which are their Frobenius coordinates.
func frobenius(g *graph.Graph) []int {
	n := g.NumNodes()
	boxes, above := make([]int, 2*n), 0
	for degree, count := range slices.Backward(stats.DegreeCounts(g)) {
		boxes[n+degree] = max(0, above-degree-1)
		for range count {
			boxes[above] = max(0, degree-above)
			above++
		}
	}
	return boxes
}

// noisyDegrees spends the budget on g's degrees, and returns them from the highest down.
func noisyDegrees(g *graph.Graph, budget *dp.Budget) ([]int, error) {
	boxes := frobenius(g)
	if err := budget.Perturb(boxes, degreeSensitivity); err != nil {
		return nil, err
	}
	return degreesFrom(boxes, degreeSensitivity/budget.Epsilon()), nil
}

// degreesFrom undoes [frobenius], given Laplace noise of that scale. The diagonal ends where arms and legs sink into
// the noise, since keeping all that is positive beyond would invent edges.
func degreesFrom(boxes []int, noise float64) []int {
	n := len(boxes) / 2
	hooks, rows, columns := make([]int, n), make([]int, n), make([]int, n)
	for i := range n {
		hooks[i], rows[i], columns[i] = boxes[i]+boxes[n+i], boxes[i]+i, boxes[n+i]+i+1
	}
	sunk := func(hook int) bool { return float64(hook) <= 2*noise }
	side := slices.IndexFunc(descending(hooks[:n-1], math.MaxInt), sunk)
	if side < 0 {
		side = n - 1
	}
	degrees := make([]int, n)
	for _, above := range descending(columns[:side], n) {
		for i := range max(above, side) {
			degrees[i]++
		}
	}
	for i, degree := range descending(rows[:side], n-1) {
		degrees[i] = max(degree, side)
	}
	return smoothed(degrees, side, noise)
}

// smoothed returns the moving average of falling degrees, over about as many ranks as the noise has blurred. Isotonic
// regression leaves steps, at which some degrees are heaped and the others missing. The first degrees, up to
// the side of the diagonal, were measured one by one, and move by no more than their noise.
func smoothed(degrees []int, side int, noise float64) []int {
	sums, changes := num.Cumulative(slices.Concat([]int{0}, degrees)), make([]float64, len(degrees))
	for i, degree := range degrees {
		reach := min(int(3*noise), i/3, len(degrees)-1-i)
		change := float64(sums[i+reach+1]-sums[i-reach])/float64(2*reach+1) - float64(degree)
		if i < side {
			change = min(max(-noise, change), noise)
		}
		changes[i] = change
	}
	// An average lies above a convex curve, so this takes back the edges that it adds.
	bias, smooth := floats.Sum(changes)/max(1e-9, floats.Norm(changes, 1)), make([]int, len(degrees))
	for i, change := range changes {
		smooth[i] = min(max(0, degrees[i]+int(math.Round(change-bias*math.Abs(change)))), len(degrees)-1)
	}
	slices.SortFunc(smooth, func(a, b int) int { return b - a })
	return smooth
}

// descending returns the isotonic regression of the counts that never rises, in whole numbers from 0 to most.
func descending(counts []int, most int) (fitted []int) {
	negated := make([]float64, len(counts))
	for i, count := range counts {
		negated[i] = -float64(count)
	}
	for _, x := range num.Isotonic(negated, nil) {
		fitted = append(fitted, min(max(0, int(math.Round(1e-6-x))), most)) // An inexact half rounds up too.
	}
	return fitted
}

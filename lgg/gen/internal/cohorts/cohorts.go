// Package cohorts divides points into small groups of near ones, as microaggregation does.
package cohorts

import (
	"cmp"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
)

// A Division says how points are to be divided.
type Division struct {
	Points graph.Matrix
	// Leading is how many of the coordinates count while a part has more than Coarse points.
	Leading, Coarse int

	Size     int // The fewest points in a group.
	MinGroup int // The fewest people.
	People   *given.Crowd
}

// Divide halves some points by two-means, again and again, while both halves are large enough. Groups that parted
// late come next to each other. It reorders the points. Time O(nd log n) for d coordinates.
func (d Division) Divide(points []int32, rng *rand.Rand) [][]int32 {
	if len(points) < 2*d.Size {
		return [][]int32{points}
	}
	width := d.Points.Cols
	if len(points) > d.Coarse && d.Leading > 0 {
		width = d.Leading
	}
	rng.Shuffle(len(points), func(i, j int) { points[i], points[j] = points[j], points[i] })
	cut := d.sort(points, width, rng)
	least := max(d.Size, len(points)/10) // That bounds the depth.
	cut = min(max(least, cut), len(points)-least)
	for _, at := range []int{cut, (2*cut + len(points)) / 4, len(points) / 2} {
		if d.People.Reaches(d.MinGroup, points[:at]) && d.People.Reaches(d.MinGroup, points[at:]) {
			return append(d.Divide(points[:at], rng), d.Divide(points[at:], rng)...)
		}
	}
	return [][]int32{points}
}

// sort orders some shuffled points along the line between their two means, and returns how many are nearer the first.
func (d Division) sort(points []int32, width int, rng *rand.Rand) int {
	const sampled = 400
	direction, middle := d.twoMeans(points[:min(sampled, len(points))], width, rng)
	type placed struct {
		point int32
		place float32
	}
	line, cut := make([]placed, len(points)), 0
	for i, v := range points {
		line[i] = placed{v, dot(direction, d.Points.Row(int(v)))}
		if line[i].place < middle {
			cut++
		}
	}
	slices.SortFunc(line, func(a, b placed) int { return cmp.Compare(a.place, b.place) })
	for i, p := range line {
		points[i] = p.point
	}
	if cut == 0 || cut == len(points) {
		return len(points) / 2
	}
	return cut
}

// twoMeans returns the difference of two means, and the place on it that is half way between them. It starts from the
// first principal component.
func (d Division) twoMeans(points []int32, width int, rng *rand.Rand) (direction []float32, middle float32) {
	const powerRounds, lloydRounds = 8, 6
	mean := d.weightedMean(points, width, func([]float32) float32 { return 1 })
	direction = make([]float32, width)
	for j := range direction {
		direction[j] = float32(rng.NormFloat64())
	}
	for range powerRounds {
		middle = dot(direction, mean)
		next := make([]float32, width)
		for _, v := range points {
			x := d.Points.Row(int(v))
			place := dot(direction, x) - middle
			for j := range next {
				next[j] += place * (x[j] - mean[j])
			}
		}
		largest := max(slices.Max(next), -slices.Min(next), 1e-20)
		for j := range next {
			direction[j] = next[j] / largest
		}
	}
	middle = dot(direction, mean)
	for range lloydRounds {
		below := func(x []float32) float32 {
			if dot(direction, x) < middle {
				return 1
			}
			return 0
		}
		low := d.weightedMean(points, width, below)
		high := d.weightedMean(points, width, func(x []float32) float32 { return 1 - below(x) })
		for j := range direction {
			direction[j] = high[j] - low[j]
		}
		middle = (dot(direction, low) + dot(direction, high)) / 2
	}
	return direction, middle
}

// weightedMean returns zeros if all weights are 0.
func (d Division) weightedMean(points []int32, width int, weigh func([]float32) float32) []float32 {
	mean, total := make([]float32, width), float32(1e-20)
	for _, v := range points {
		x := d.Points.Row(int(v))
		weight := weigh(x)
		total += weight
		for j := range mean {
			mean[j] += weight * x[j]
		}
	}
	for j := range mean {
		mean[j] /= total
	}
	return mean
}

// dot reads as much of x as the direction is long.
func dot(direction, x []float32) (sum float32) {
	for j, d := range direction {
		sum += d * x[j]
	}
	return sum
}

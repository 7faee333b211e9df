package graphvae

import (
	"math"
	"slices"
)

// hungarian gives each row of a matrix its own column, so that the sum of those
// entries is greatest. The entries must be finite, and the rows no more than the
// columns. It adds a row at a time along a shortest augmenting path, in time
// O(rows² × columns).
//
// Reference: Kuhn, "The Hungarian Method for the Assignment Problem", 1955.
func hungarian(gains []float32, rows, columns int) (columnOf []int) {
	const free = -1
	columnOf, rowOf := slices.Repeat([]int{free}, rows), slices.Repeat([]int{free}, columns)
	rowPrice, columnPrice := make([]float64, rows), make([]float64, columns)
	slack := make([]float64, columns)
	from := make([]int, columns)
	reached := make([]bool, columns)
	for start := range rows {
		for c := range slack {
			slack[c] = math.Inf(1)
			reached[c] = false
		}
		nearest := free
		for row := start; row != free; row = rowOf[nearest] {
			nearest = free
			for c, gain := range gains[row*columns:][:columns] {
				if reached[c] {
					continue
				}
				if gap := rowPrice[row] + columnPrice[c] - float64(gain); gap < slack[c] {
					slack[c] = gap
					from[c] = row
				}
				if nearest == free || slack[c] < slack[nearest] {
					nearest = c
				}
			}
			step := slack[nearest]
			rowPrice[start] -= step
			for c := range slack {
				if reached[c] {
					rowPrice[rowOf[c]] -= step
					columnPrice[c] += step
				} else {
					slack[c] -= step
				}
			}
			reached[nearest] = true
		}
		for c := nearest; c != free; {
			row := from[c]
			rowOf[c] = row
			columnOf[row], c = c, columnOf[row]
		}
	}
	return columnOf
}

package private

import "math"

// The number of steps in a norm. The squares of the coarse grid add up within 64 bits for any graph.
const (
	fineGrid   = 1 << 20
	coarseGrid = 1 << 15
)

// clip shrinks a row to at most the given L1 or L2 norm, for a power of 1 or 2, and stores
// it in steps of norm/grid, rounded towards 0. It checks the bound in whole numbers.
func clip(row []float32, power int, norm float64, grid int, steps []int) []int {
	bound := grid
	if power == 2 {
		bound *= grid
	}
	for scale := float64(grid) / max(norm, rowNorm(row, power)); ; scale *= 0.999 {
		total := 0
		for j, value := range row {
			step := int(float64(value) * scale)
			steps[j] = step
			if power == 2 {
				total += step * step
			} else {
				total += max(step, -step)
			}
		}
		if total <= bound {
			return steps
		}
	}
}

func rowNorm(row []float32, power int) (total float64) {
	for _, value := range row {
		if power == 2 {
			total += float64(value) * float64(value)
		} else {
			total += math.Abs(float64(value))
		}
	}
	if power == 2 {
		return math.Sqrt(total)
	}
	return total
}

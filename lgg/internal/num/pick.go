package num

// Pick returns the values at the given positions, and blank for a negative one.
func Pick[T any](values []T, positions []int, blank T) []T {
	picked := make([]T, len(positions))
	for i, at := range positions {
		picked[i] = blank
		if at >= 0 {
			picked[i] = values[at]
		}
	}
	return picked
}

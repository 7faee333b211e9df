package table

import (
	"cmp"
	"math"
	"math/bits"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Sorted returns the given rows in the order of their values. Ties keep their order, and missing values come last.
// Words are in the order of their bytes, but categories that all start with a number, such as "2" and "10 to 19",
// are in the order of those numbers. Time O(n), after sorting the different words.
func (c Column) Sorted(rows []int, descending bool) []int {
	keys := c.keys()
	items := make([]keyed, 0, len(rows))
	var missing []int
	for _, row := range rows {
		switch {
		case c.Missing != nil && c.Missing[row]:
			missing = append(missing, row)
		case descending:
			items = append(items, keyed{^keys[row], row})
		default:
			items = append(items, keyed{keys[row], row})
		}
	}
	sorted := make([]int, len(items), len(rows))
	for i, item := range radixSort(items) {
		sorted[i] = item.row
	}
	return append(sorted, missing...)
}

// keys returns a number for each row, in the order of its value.
func (c Column) keys() []uint64 {
	const sign = 1 << 63
	keys := make([]uint64, c.Len())
	switch c.Kind {
	case Real:
		for row, x := range c.Reals {
			keys[row] = math.Float64bits(x) | sign
			if x < 0 {
				keys[row] = ^keys[row]
			}
		}
	case Text:
		words, of := c.Distinct()
		places := placesOf(len(words), func(a, b int) int { return strings.Compare(words[a], words[b]) })
		for row, word := range of {
			if word >= 0 {
				keys[row] = places[word]
			}
		}
	case Category:
		places := placesOfLevels(c.Levels)
		for row, level := range c.Integers {
			if uint64(level) < uint64(len(places)) { // A missing value may have no level.
				keys[row] = places[level]
			}
		}
	default:
		for row, x := range c.Integers {
			keys[row] = uint64(x) ^ sign
		}
	}
	return keys
}

func placesOfLevels(levels []string) []uint64 {
	leadingNumber := regexp.MustCompile(`^-?\d+(\.\d+)?(e[-+]\d+)?`)
	numbers := make([]float64, len(levels))
	for i, level := range levels {
		var err error
		if numbers[i], err = strconv.ParseFloat(leadingNumber.FindString(level), 64); err != nil {
			clear(numbers)
			break
		}
	}
	return placesOf(len(levels), func(a, b int) int {
		return cmp.Or(cmp.Compare(numbers[a], numbers[b]), strings.Compare(levels[a], levels[b]))
	})
}

// placesOf returns the place of each of n things in their order.
func placesOf(n int, compare func(a, b int) int) []uint64 {
	order := AllRows(n)
	slices.SortFunc(order, compare)
	places := make([]uint64, n)
	for place, i := range order {
		places[i] = uint64(place)
	}
	return places
}

type keyed struct {
	key uint64
	row int
}

// radixSort is stable. It passes only over the digits in which keys differ, and so once over a few categories.
func radixSort(items []keyed) []keyed {
	const width, mask = 11, 1<<11 - 1
	var differing uint64
	for _, item := range items {
		differing |= item.key ^ items[0].key
	}
	spare := make([]keyed, len(items))
	for shift := bits.TrailingZeros64(differing); shift < bits.Len64(differing); shift += width {
		var next [mask + 2]int
		for _, item := range items {
			next[item.key>>shift&mask+1]++
		}
		for digit := range mask {
			next[digit+1] += next[digit]
		}
		for _, item := range items {
			digit := item.key >> shift & mask
			spare[next[digit]] = item
			next[digit]++
		}
		items, spare = spare, items
	}
	return items
}

// AllRows returns the numbers from 0 to n-1.
func AllRows(n int) []int {
	rows := make([]int, n)
	for i := range rows {
		rows[i] = i
	}
	return rows
}

// Groups returns the rows that share each combination of values of one or more columns. Groups are in the
// order of [Column.Sorted], and a group's rows ascend. Missing values are alike. The cost is that of sorting.
func Groups(columns ...Column) (groups [][]int) {
	if c := columns[0]; len(columns) == 1 && c.Kind == Category {
		return c.groupsOfLevels()
	}
	rows := AllRows(columns[0].Len())
	for _, c := range slices.Backward(columns) {
		rows = c.Sorted(rows, false)
	}
	differs := make([]bool, len(rows)) // From the row before.
	for _, c := range columns {
		markChanges(differs, rows, c.Missing)
		markChanges(differs, rows, c.Integers)
		markChanges(differs, rows, c.Reals)
		markChanges(differs, rows, c.Texts)
	}
	start := 0
	for end := 1; end <= len(rows); end++ {
		if end == len(rows) || differs[end] {
			groups = append(groups, rows[start:end:end])
			start = end
		}
	}
	return groups
}

// groupsOfLevels is the usual case of [Groups], by counting.
func (c Column) groupsOfLevels() [][]int {
	places := placesOfLevels(c.Levels)
	placeOf := func(row int) int {
		if c.Missing != nil && c.Missing[row] {
			return len(places)
		}
		return int(places[c.Integers[row]])
	}
	sizes := make([]int, len(places)+1)
	for row := range c.Integers {
		sizes[placeOf(row)]++
	}
	groups, room := make([][]int, len(sizes)), make([]int, len(c.Integers))
	for place, size := range sizes {
		groups[place], room = room[:0:size], room[size:]
	}
	for row := range c.Integers {
		place := placeOf(row)
		groups[place] = append(groups[place], row)
	}
	return slices.DeleteFunc(groups, func(rows []int) bool { return len(rows) == 0 })
}

func markChanges[T comparable](differs []bool, rows []int, values []T) {
	for i := 1; i < len(rows) && len(values) > 0; i++ {
		differs[i] = differs[i] || values[rows[i]] != values[rows[i-1]]
	}
}

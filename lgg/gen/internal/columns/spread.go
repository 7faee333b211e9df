package columns

// A program that reads a typed graph's files accepts only the levels that it knows, and "other" is none of them.

import (
	"maps"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/num"
)

// manyLevels is how many common levels can stand in for any share of rare ones.
const manyLevels = 20

// spreads reports whether the pooled level, if there is one, is to be shared among the others.
func (l *levels) spreads() bool {
	if l == nil || !l.pooled {
		return false
	}
	kept := len(l.Counts) - 1
	return kept > 0 && (kept >= manyLevels || 10*l.Counts[kept] <= num.Sum(l.Counts))
}

// spreadPool shares each leaf's count of the pooled level evenly among the levels that stand in for it.
func (c *column) spreadPool() {
	pool, turn := c.missingCell()-1, 0
	for i, l := range c.Tree.Leaves {
		at, found := slices.BinarySearch(l.Cells, pool)
		if !found {
			continue
		}
		counts, takers := map[int32]int{}, l.standIns(at)
		for j, cell := range l.Cells {
			counts[cell] = l.Counts[j]
		}
		for range l.Counts[at] {
			counts[takers[turn%len(takers)]]++
			turn++
		}
		delete(counts, pool)
		l.Cells, l.Counts = slices.Sorted(maps.Keys(counts)), nil
		for _, cell := range l.Cells {
			l.Counts = append(l.Counts, counts[cell])
		}
		c.Tree.Leaves[i] = l
	}
}

// standIns takes the place of the pool among the leaf's cells. It returns the leaf's other levels, which fit its rows,
// or the column's if they have under a tenth as many rows. The column's commonest few keep their shares if they can.
func (l leaf) standIns(at int) []int32 {
	const commonest = 10
	pool, takers := l.Cells[at], []int32(l.Cells[:at])
	if 10*num.Sum(l.Counts[:at]) < l.Counts[at] {
		takers = nil
		for level := range pool {
			takers = append(takers, level)
		}
	}
	first, _ := slices.BinarySearch(takers, min(commonest, pool/2))
	return takers[min(first, len(takers)-1):]
}

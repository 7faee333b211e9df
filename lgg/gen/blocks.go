package gen

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/lgg-go/lggbench/lgg/gen/internal/strata"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/num"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A span is the half-open range [lo, hi) of nodes or edges.
type span struct{ lo, hi int }

func (s span) size() int { return s.hi - s.lo }

// blockEdges counts the edges between each two of g's classes, and inside each.
// Unlabelled nodes form a last block.
func blockEdges(g *graph.Graph) ([][]int, error) {
	k := len(g.Labels().Classes) + 1
	if err := sys.CheckMemory(fmt.Sprintf("a block model of %d classes", k-1), 16*float64(k*k)); err != nil {
		return nil, err
	}
	counts := make([][]int, k)
	for r := range counts {
		counts[r] = make([]int, k)
	}
	for u := range g.NumNodes() {
		row := counts[strata.Of(g, u)]
		for _, v := range g.Neighbors(u) {
			row[strata.Of(g, int(v))]++
		}
	}
	for r := range counts {
		counts[r][r] /= 2
	}
	return counts, nil
}

// checkSymmetric refuses a matrix that is not k by k and symmetric, with entries from 0 to most.
func checkSymmetric[T int | float64](name string, matrix [][]T, k int, most T) error {
	if len(matrix) != k || slices.ContainsFunc(matrix, func(row []T) bool { return len(row) != k }) {
		return fmt.Errorf("with %d blocks, %s must be a matrix of %[1]d by %[1]d", k, name)
	}
	for r, row := range matrix {
		for s, entry := range row {
			if entry < 0 || entry > most || entry != matrix[s][r] { // NaN equals nothing.
				return fmt.Errorf("%s is %v for blocks %d and %d; it must be symmetric and between 0 and %v",
					name, entry, r, s, most)
			}
		}
	}
	return nil
}

// orBlockNames returns the attributes or, if there are none for several blocks, a class for each: "0", "1" and so on.
func (a *Attributes) orBlockNames(blocks int) *Attributes {
	if a != nil || blocks < 2 {
		return a
	}
	a = &Attributes{}
	for r := range blocks {
		a.Classes = append(a.Classes, strconv.Itoa(r))
	}
	return a
}

// scaleBlocks shares n nodes among blocks in proportion to their sizes, and labels them.
// Block r is class r of the attributes; a block beyond their classes is unlabelled.
func scaleBlocks(sizes []int, n int, attributes *Attributes) (blocks []span, labels []int32) {
	labels = make([]int32, 0, n)
	total := num.Sum(sizes)
	before := 0
	for r, size := range sizes {
		before += size
		block := span{len(labels), int(float64(before)/float64(total)*float64(n) + 0.5)}
		blocks = append(blocks, block)
		label := int32(graph.Unlabeled)
		if attributes != nil && r < len(attributes.Classes) {
			label = int32(r)
		}
		labels = append(labels, slices.Repeat([]int32{label}, block.size())...)
	}
	return blocks, labels
}

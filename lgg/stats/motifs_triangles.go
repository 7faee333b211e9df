package stats

import (
	"context"

	"github.com/lgg-go/lggbench/lgg/internal/parallel"
)

// triangleMotifs gives the place in the grid of three arrows on different sides of a triangle. Arrow 2s is side s
// of ab, ac and bc, and arrow 2s + 1 is its reverse.
var triangleMotifs = func() (motifs [6][6][6]uint8) {
	arrows := [6]arrow{"ab", "ba", "ac", "ca", "bc", "cb"}
	for code := range 6 * 6 * 6 {
		if i, j, k := code%6, code/6%6, code/36; i/2 != j/2 && j/2 != k/2 && i/2 != k/2 {
			motifs[i][j][k] = uint8(motifOf(arrows[i], arrows[j], arrows[k]))
		}
	}
	return motifs
}()

// countTimedTriangles adds the motifs whose rows are on the three sides of a triangle to each worker's counts.
// As in the paper, no triangle walks through the rows of its busiest side. The paper takes together all the
// triangles that share that side, whereas here each searches it.
func (r *Relation) countTimedTriangles(ctx context.Context, window int64, counts []motifCounts) error {
	if r.of.TwoMode() {
		return nil
	}
	var higher lists[int32]
	higher.offsets, higher.items = orient(r.simple())
	t, p := r.timeline(), r.pairs()
	pairsOf := make([][2]int32, len(higher.items)) // Along each arc, and against it.
	parallel.Each(r.n, 1024, func(b parallel.Block) {
		for u := b.Lo; u < b.Hi; u++ {
			for i, v := range higher.at(u) {
				pairsOf[higher.offsets[u]+i] = [2]int32{int32(p.find(u, int(v))), int32(p.find(int(v), u))}
			}
		}
	})
	return eachTriangle(ctx, higher, func(worker, uv, uw, vw int) {
		var times [6][]int64
		for side, arc := range [3]int{uv, uw, vw} {
			times[2*side], times[2*side+1] = t.on(int(pairsOf[arc][0])), t.on(int(pairsOf[arc][1]))
		}
		counts[worker].addTriangle(&times, window)
	})
}

// addTriangle takes the times of a triangle's six arrows.
func (m *motifCounts) addTriangle(times *[6][]int64, window int64) {
	busiest, most := 0, 0
	for side := range 3 {
		if rows := len(times[2*side]) + len(times[2*side+1]); rows > most {
			busiest, most = side, rows
		}
	}
	for x := range 6 {
		if x/2 == busiest || len(times[x]) == 0 {
			continue
		}
		other := 3 - busiest - x/2
		for y := 2 * other; y < 2*other+2; y++ {
			for z := 2 * busiest; z < 2*busiest+2; z++ {
				if len(times[y]) > 0 && len(times[z]) > 0 {
					first, second, third := placeThird(times[x], times[y], times[z], window)
					m[triangleMotifs[z][x][y]].merge(first)
					m[triangleMotifs[x][z][y]].merge(second)
					m[triangleMotifs[x][y][z]].merge(third)
				}
			}
		}
	}
}

// placeThird counts the ways to take a time from each of three ascending lists, all different and within a window,
// with x before y. It counts apart those in which z is first, second and third. For one x and one y, each count is a
// difference of two ranks in zs, one of which depends on x alone and one on y alone, so sums over the window suffice.
func placeThird(xs, ys, zs []int64, window int64) (first, second, third wide) {
	var entering, leaving, atY ranks
	var below, upTo, reach int64 // Sums of ranks over xs[oldest:next].
	oldest, next := 0, 0
	for _, y := range ys {
		for ; oldest < len(xs) && xs[oldest] < y-window; oldest++ {
			if oldest < next {
				leaving.advance(zs, xs[oldest], xs[oldest]+window+1)
				below, upTo, reach = below-leaving.below, upTo-leaving.upTo, reach-leaving.edge
			}
		}
		for next = max(next, oldest); next < len(xs) && xs[next] < y; next++ {
			entering.advance(zs, xs[next], xs[next]+window+1)
			below, upTo, reach = below+entering.below, upTo+entering.upTo, reach+entering.edge
		}
		if count := int64(next - oldest); count > 0 {
			atY.advance(zs, y, y-window)
			first.add(below - count*atY.edge)
			second.add(count*atY.below - upTo)
			third.add(reach - count*atY.upTo)
		}
	}
	return first, second, third
}

// ranks say how many of some ascending times are below a time, up to it, and below an edge of its window.
type ranks struct{ below, upTo, edge int64 }

// advance takes a time and an edge that are no earlier than the last.
func (r *ranks) advance(times []int64, time, edge int64) {
	r.below = int64(countBefore(times, time, int(r.below)))
	r.upTo = int64(countBefore(times, time+1, int(max(r.below, r.upTo))))
	r.edge = int64(countBefore(times, edge, int(r.edge)))
}

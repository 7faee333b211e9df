package mosaic

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// errs are how far a web is above each aim: in shares of it, but for assortativity, which is a plain difference.
type errs [5]float64

const (
	inTriangles = iota
	inClustering
	inAssortativity
	inPaths
	inDiameter
)

func (e errs) plus(d errs) errs {
	return errs{e[0] + d[0], e[1] + d[1], e[2] + d[2], e[3] + d[3], e[4] + d[4]}
}

// How much the lengths of paths grow, as shares, with the mean over edges of rarity times the logarithm of an
// end's degree, and with the sum of 1/(degree × degree) over edges, for each node. Only their sizes matter.
const pathsByRarity, pathsByThinness, diameterByThinness = 0.03, 2, 50

// A gauge follows a web's errors through swaps. That is exact but for the paths, which it guesses: a rare
// kind of edge shortens them more, the higher the degrees at its ends, and edges between low degrees draw them out.
type gauge struct {
	now, unit errs // A unit is what the error gains from one triangle, and so on, or 0 without that aim.
	last      errs // As they were last measured.
	nodes     []gauged
	marks     []uint8
	rarity    [][]float32 // Of an edge between two blocks.
	edges     int
	chain     float32 // What an edge between two leaves adds to the paths, in units.
}

type gauged struct {
	worth             float32 // What one triangle adds to its clustering.
	degree, logDegree float32
}

// aimAt starts to follow all errors but those in the paths.
func (w *web) aimAt(ctx context.Context, a aims, bundles []bundle) error {
	n := float64(len(w.near))
	g, err := graph.New(len(w.near), w.list(nil))
	if err != nil {
		return err
	}
	counted, err := stats.CountTriangles(ctx, g)
	if err != nil {
		return err
	}
	w.gauge = &gauge{nodes: make([]gauged, len(w.near)), marks: make([]uint8, len(w.near)), rarity: rarities(bundles, len(w.blocks)), edges: g.NumEdges()}
	w.chain = float32(pathsByThinness / pathsByRarity * float64(w.edges) / n)
	var squares, cubes float64
	for v, near := range w.near {
		d := float64(len(near))
		w.nodes[v], squares, cubes = gauged{float32(1 / max(1, pairsOf(len(near)))), float32(d), float32(math.Log(max(1, d)))}, squares+d*d, cubes+d*d*d
	}
	relative := func(aim int, total, wanted float64) {
		w.unit[aim] = 1 / max(100, wanted) // Of very few, each would outweigh all other aims.
		w.now[aim] = (total - wanted) * w.unit[aim]
	}
	if a.Triangles != nil {
		relative(inTriangles, float64(counted.Total()), *a.Triangles*n)
	}
	if mean, _ := counted.AverageClustering().Float(); a.Clustering != nil {
		relative(inClustering, mean*n, *a.Clustering*n)
	}
	if r, ok := stats.Assortativity(g).Float(); ok && a.Assortativity != nil {
		w.now[inAssortativity], w.unit[inAssortativity] = r-*a.Assortativity, 2/(cubes-squares*squares/float64(2*w.edges))
	}
	return nil
}

// rarities returns for each bundle a number that grows as its edges get fewer than the ends of its blocks would make them.
// It is 0 for dense ones, whose edges are no short cuts.
func rarities(bundles []bundle, blocks int) [][]float32 {
	ends, total, rarity := make([]float64, blocks), 0.0, table[float32](blocks, blocks)
	for _, b := range bundles {
		ends[b.r] += float64(b.edges)
		ends[b.s] += float64(b.edges)
		total += 2 * float64(b.edges)
	}
	for _, b := range bundles {
		rarity[b.r][b.s] = float32(math.Pow(max(0, 2+math.Log(ends[b.r]*ends[b.s]/total/float64(b.edges))), 3))
		rarity[b.s][b.r] = rarity[b.r][b.s]
	}
	return rarity
}

// measurePaths replaces the guesses of the errors in the paths by a measurement.
func (w *web) measurePaths(ctx context.Context, a aims, src random.Source) error {
	g, err := graph.New(len(w.near), w.list(nil))
	if err != nil {
		return err
	}
	mean, longest, err := pathLengths(ctx, g, src)
	correct := func(aim int, value, wanted *float64, unit float64) {
		if value == nil || wanted == nil {
			return
		}
		measured := *value / *wanted - 1
		if w.unit[aim] > 0 { // Where a few edges decide the paths, swaps do more than was guessed, and would swing to and fro.
			guessed := w.now[aim] - w.last[aim]
			unit = w.unit[aim] * min(max(1, (measured-w.last[aim])/(guessed+math.Copysign(tolerance[aim]/2, guessed))), 4)
		}
		w.now[aim], w.last[aim], w.unit[aim] = measured, measured, unit
	}
	correct(inPaths, mean, a.PathLength, pathsByRarity/float64(g.NumEdges()))
	correct(inDiameter, longest, a.Diameter, diameterByThinness/float64(g.NumNodes()))
	return err
}

// byDegrees returns what a swap would add to the errors that depend on its four nodes alone.
func (w *web) byDegrees(s swap) (change errs) {
	a, b, c, d, rarity := w.nodes[s.a], w.nodes[s.b], w.nodes[s.c], w.nodes[s.d], w.rarity[w.block[s.b]]
	change[inAssortativity] = w.unit[inAssortativity] * float64(a.degree-c.degree) * float64(d.degree-b.degree)
	thin := (1/a.degree - 1/c.degree) * (1/d.degree - 1/b.degree)
	change[inPaths] = w.unit[inPaths] * float64((rarity[w.block[s.a]]-rarity[w.block[s.c]])*(b.logDegree-d.logDegree)+w.chain*thin)
	change[inDiameter] = w.unit[inDiameter] * float64(thin)
	return change
}

// effect returns what a swap would add to the errors. Time O(the four degrees).
func (w *web) effect(s swap) errs {
	const ofB, ofD = 1, 2
	change := w.byDegrees(s)
	for _, x := range w.near[s.b] {
		w.marks[x] = ofB
	}
	for _, x := range w.near[s.d] {
		w.marks[x] |= ofD
	}
	w.marks[s.a], w.marks[s.c] = 0, 0
	move := func(u, from, to int32, lost uint8) {
		var count [4]int
		var worth [4]float32
		for _, x := range w.near[u] {
			if mark := w.marks[x] & 3; mark != 0 && x != from {
				count[mark]++
				worth[mark] += w.nodes[x].worth
			}
		}
		gained, own := ofB+ofD-lost, w.nodes[u].worth
		before, after := float32(count[lost]+count[3]), float32(count[gained]+count[3])
		change[inTriangles] += w.unit[inTriangles] * float64(after-before)
		change[inClustering] += w.unit[inClustering] * float64(after*(own+w.nodes[to].worth)-before*(own+w.nodes[from].worth)+worth[gained]-worth[lost])
	}
	move(s.a, s.b, s.d, ofB)
	move(s.c, s.d, s.b, ofD)
	for _, v := range [2]int32{s.b, s.d} {
		for _, x := range w.near[v] {
			w.marks[x] = 0
		}
	}
	return change
}

package mosaic

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// residuals say how far a graph is above each target: relatively, except that assortativity's is a difference.
type residuals [5]float64

const (
	inTriangles = iota
	inClustering
	inAssortativity
	inPaths
	inDiameter
)

func (r residuals) plus(d residuals) residuals {
	return residuals{r[0] + d[0], r[1] + d[1], r[2] + d[2], r[3] + d[3], r[4] + d[4]}
}

// Heuristic rates at which paths lengthen: with the mean over edges of rarity times the log degree of an end,
// and with thinness, which is Σ 1/(dᵤdᵥ) over edges, divided by n. Only their orders of magnitude matter.
const pathsByRarity, pathsByThinness, diameterByThinness = 0.03, 2, 50

// An objective tracks the residuals through swaps. That is exact except for the paths, which it guesses: edges between
// blocks that are rarely joined shorten them, the more so at hubs, and edges between low degrees lengthen them.
type objective struct {
	now    residuals
	unit   residuals // What each gains from one triangle, and so on, or 0 without that target.
	last   residuals // As they were last measured.
	terms  []nodeTerms
	marks  []uint8
	rarity [][]float32 // Of an edge between two blocks.
	wired  int         // The number of edges.
	chain  float32     // What an edge between two leaves adds to the paths, in units.
}

type nodeTerms struct {
	worth             float32 // What one triangle adds to the node's clustering coefficient.
	degree, logDegree float32
}

// setObjective starts to track all residuals but those of the paths.
func (g *mutableGraph) setObjective(ctx context.Context, wanted targets) error {
	frozen, err := g.freeze(nil)
	if err != nil {
		return err
	}
	triangles, err := stats.CountTriangles(ctx, frozen)
	if err != nil {
		return err
	}
	n, m := float64(len(g.adj)), frozen.NumEdges()
	g.objective = &objective{
		terms: make([]nodeTerms, len(g.adj)), marks: make([]uint8, len(g.adj)), rarity: g.rarities(), wired: m,
		chain: float32(pathsByThinness / pathsByRarity * float64(m) / n),
	}
	var squares, cubes float64
	for v, adj := range g.adj {
		d := float64(len(adj))
		g.terms[v] = nodeTerms{float32(1 / max(1, pairsOf(len(adj)))), float32(d), float32(math.Log(max(1, d)))}
		squares += d * d
		cubes += d * d * d
	}
	relative := func(target int, total, wanted float64) {
		g.unit[target] = 1 / max(100, wanted) // Of very few triangles, each would outweigh all other targets.
		g.now[target] = (total - wanted) * g.unit[target]
	}
	if wanted.Triangles != nil {
		relative(inTriangles, float64(triangles.Total()), *wanted.Triangles*n)
	}
	if mean, ok := triangles.AverageClustering().Float(); ok && wanted.Clustering != nil {
		relative(inClustering, mean*n, *wanted.Clustering*n)
	}
	if r, ok := stats.Assortativity(frozen).Float(); ok && wanted.Assortativity != nil {
		g.now[inAssortativity] = r - *wanted.Assortativity
		g.unit[inAssortativity] = 2 / (cubes - squares*squares/float64(2*m))
	}
	return nil
}

// rarities returns for each pair of blocks a number that grows as its edges fall short of the configuration model's.
// It is 0 for dense pairs, whose edges are no short cuts.
func (p *plan) rarities() [][]float32 {
	stubs, total := make([]float64, len(p.blocks)), 0.0
	for _, b := range p.blockPairs {
		stubs[b.r] += float64(b.edges)
		stubs[b.s] += float64(b.edges)
		total += 2 * float64(b.edges)
	}
	rarity := grid[float32](len(stubs), len(stubs))
	for _, b := range p.blockPairs {
		expected := stubs[b.r] * stubs[b.s] / total
		rarity[b.r][b.s] = float32(math.Pow(max(0, 2+math.Log(expected/float64(b.edges))), 3))
		rarity[b.s][b.r] = rarity[b.r][b.s]
	}
	return rarity
}

// measurePaths replaces the guessed residuals of the paths by measured ones.
func (g *mutableGraph) measurePaths(ctx context.Context, wanted targets, src random.Source) error {
	frozen, err := g.freeze(nil)
	if err != nil {
		return err
	}
	mean, longest, err := pathLengths(ctx, frozen, src)
	if err != nil {
		return err
	}
	g.correct(inPaths, mean, wanted.PathLength, pathsByRarity/float64(frozen.NumEdges()))
	g.correct(inDiameter, longest, wanted.Diameter, diameterByThinness/float64(len(g.adj)))
	return nil
}

// correct records a measurement. If swaps did more than was guessed it raises the unit, or they would oscillate.
func (o *objective) correct(target int, value, wanted *float64, unit float64) {
	if value == nil || wanted == nil {
		return
	}
	measured := *value / *wanted - 1
	if o.unit[target] > 0 {
		guessed := o.now[target] - o.last[target]
		guessed += math.Copysign(tolerance[target]/2, guessed)
		unit = o.unit[target] * min(max(1, (measured-o.last[target])/guessed), 4)
	}
	o.now[target], o.last[target], o.unit[target] = measured, measured, unit
}

// degreeEffect returns what a swap would add to the residuals that depend on its four nodes alone.
func (g *mutableGraph) degreeEffect(s swap) (change residuals) {
	a, b, c, d := g.terms[s.a], g.terms[s.b], g.terms[s.c], g.terms[s.d]
	change[inAssortativity] = g.unit[inAssortativity] * float64(a.degree-c.degree) * float64(d.degree-b.degree)
	rarity := g.rarity[g.block[s.b]]
	rarer := rarity[g.block[s.a]] - rarity[g.block[s.c]]
	thinner := (1/a.degree - 1/c.degree) * (1/d.degree - 1/b.degree)
	change[inPaths] = g.unit[inPaths] * float64(rarer*(b.logDegree-d.logDegree)+g.chain*thinner)
	change[inDiameter] = g.unit[inDiameter] * float64(thinner)
	return change
}

// effect returns what a swap would add to the residuals. Time O(the four degrees).
func (g *mutableGraph) effect(s swap) residuals {
	const ofB, ofD = 1, 2
	change := g.degreeEffect(s)
	for _, x := range g.adj[s.b] {
		g.marks[x] = ofB
	}
	for _, x := range g.adj[s.d] {
		g.marks[x] |= ofD
	}
	g.marks[s.a], g.marks[s.c] = 0, 0
	move := func(u, from, to int32, lost uint8) {
		var count [4]int
		var worth [4]float32
		for _, x := range g.adj[u] {
			if mark := g.marks[x] & 3; mark != 0 && x != from {
				count[mark]++
				worth[mark] += g.terms[x].worth
			}
		}
		gained, own := ofB+ofD-lost, g.terms[u].worth
		before, after := float32(count[lost]+count[3]), float32(count[gained]+count[3])
		change[inTriangles] += g.unit[inTriangles] * float64(after-before)
		atEnds := after*(own+g.terms[to].worth) - before*(own+g.terms[from].worth)
		change[inClustering] += g.unit[inClustering] * float64(atEnds+worth[gained]-worth[lost])
	}
	move(s.a, s.b, s.d, ofB)
	move(s.c, s.d, s.b, ofD)
	for _, v := range [2]int32{s.b, s.d} {
		for _, x := range g.adj[v] {
			g.marks[x] = 0
		}
	}
	return change
}

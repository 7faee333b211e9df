package figure

import (
	"cmp"
	"fmt"
	"image/color"
	"math"
	"math/cmplx"
	"slices"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Strand is one line of a typed graph's drawing: all the rows, of any relation, that lead from one node to another,
// or that join the two without a direction.
type Strand struct {
	graph.Edge
	Rows     int
	Directed bool
	Bent     bool // Whether it shares its two nodes with another strand, and so must make way.
}

// Strands returns those of a graph, in order of their lesser and then their greater end. Time O(rows log rows).
func Strands(g *graph.Graph) (strands []Strand) {
	const undirected, upward, downward = 0, 1, 2
	var keys []uint64
	for _, r := range g.Relations() {
		keys = slices.Grow(keys, len(r.Edges))
		for _, e := range r.Edges {
			way := either[uint64](r.Directed, either[uint64](e.U <= e.V, upward, downward), undirected)
			keys = append(keys, uint64(min(e.U, e.V))<<33|uint64(max(e.U, e.V))<<2|way)
		}
	}
	slices.Sort(keys)
	for i, key := range keys {
		if i > 0 && key == keys[i-1] {
			strands[len(strands)-1].Rows++
			continue
		}
		s := Strand{Edge: graph.Edge{U: int32(key >> 33), V: int32(key >> 2 & math.MaxInt32)}, Rows: 1}
		s.Directed = key&3 != undirected
		if key&3 == downward {
			s.U, s.V = s.V, s.U
		}
		if i > 0 && key>>2 == keys[i-1]>>2 {
			last := &strands[len(strands)-1]
			s.Bent, last.Bent = true, last.Directed
		}
		strands = append(strands, s)
	}
	return strands
}

// mostStrandEdges is the most edges of a skeleton whose strands are drawn.
const mostStrandEdges = 3000

// findStrands gives each typed graph its strands, unless there are too many to tell apart.
func (d *drawing) findStrands() {
	d.strands = make([][]Strand, len(d.graphs))
	if d.dense || slices.ContainsFunc(d.graphs, func(g *graph.Graph) bool { return g.NumEdges() > mostStrandEdges }) {
		return
	}
	for i, g := range d.graphs {
		d.strands[i], d.mostRows = Strands(g), max(d.mostRows, 1)
		for _, s := range d.strands[i] {
			d.mostRows, d.hasLoops = max(d.mostRows, s.Rows), d.hasLoops || s.U == s.V
		}
	}
}

// strandNote says what widths mean, or else what the drawing misses.
func (d *drawing) strandNote() string {
	switch {
	case d.mostRows == 0:
		return skeletonNote(d.graphs...)
	case d.mostRows > 1:
		return fmt.Sprintf("Width: from 1 to %s.", prose.Count(d.mostRows, "row"))
	}
	return ""
}

// lackedElsewhere returns graph i's strands for which another typed version has no row that runs the same way.
func (d *drawing) lackedElsewhere(i int) map[Strand]bool {
	inUnion := func(j int, s Strand) Strand {
		u, v := d.numbers[j][s.U], d.numbers[j][s.V]
		edge := either(s.Directed, graph.Edge{U: u, V: v}, graph.Edge{U: min(u, v), V: max(u, v)})
		return Strand{Edge: edge, Directed: s.Directed}
	}
	lacked := map[Strand]bool{}
	for j, g := range d.graphs {
		if !d.Shared() || !g.Typed() {
			continue
		}
		held := map[Strand]bool{}
		for _, s := range d.strands[j] {
			held[inUnion(j, s)] = true
		}
		for _, s := range d.strands[i] {
			lacked[s] = lacked[s] || !held[inUnion(i, s)]
		}
	}
	return lacked
}

// drawStrands draws the thin ones first, and the highlighted last.
func (d *drawing) drawStrands(c draw.Canvas, i int, at func(int) vg.Point, radius func(int) vg.Length) {
	strands := slices.Clone(d.strands[i])
	lacked := d.lackedElsewhere(i)
	isMarked := func(s Strand) bool {
		return lacked[s] || d.marks[i].edges[graph.Edge{U: min(s.U, s.V), V: max(s.U, s.V)}]
	}
	rank := func(s Strand) int { return s.Rows + either(isMarked(s), d.mostRows, 0) }
	crowding := max(0, min(math.Log(float64(len(strands))/60)/math.Log(25), 1)) // From 60 strands to 1,500.
	thinnest, palest := 0.7-0.5*crowding, 0x77+0x58*crowding
	widest := min(3-1.4*crowding, thinnest*(1+0.6*float64(d.mostRows-1)))
	slices.SortStableFunc(strands, func(a, b Strand) int { return cmp.Compare(rank(a), rank(b)) })
	for _, s := range strands {
		share := float64(s.Rows-1) / float64(max(1, d.mostRows-1))
		level := uint8(palest - 0x88*crowding*math.Sqrt(share))
		pen := solid(color.RGBA{level, level, level, 0xff}, vg.Length(thinnest+share*(widest-thinnest)))
		if isMarked(s) {
			pen = solid(highlight, max(pen.Width, 1))
		}
		head := either(s.Directed, vg.Length(3.6-1.4*crowding)+2*pen.Width, 0)
		u, v := int(s.U), int(s.V)
		if u == v {
			drawCurve(c, pen, loopAt(at(u), d.widestGap(i, u, at), radius(u)), head)
		} else {
			drawCurve(c, pen, curveBetween(at(u), at(v), radius(u), radius(v), s.Bent), head)
		}
	}
}

func asComplex(p vg.Point) complex128 { return complex(float64(p.X), float64(p.Y)) }

func asPoint(z complex128) vg.Point { return vg.Point{X: vg.Length(real(z)), Y: vg.Length(imag(z))} }

// towards returns a step of some length in a direction.
func towards(direction complex128, length vg.Length) complex128 {
	return cmplx.Rect(float64(length), cmplx.Phase(direction))
}

// widestGap returns the direction in which a node has most room between its edges.
func (d *drawing) widestGap(i, u int, at func(int) vg.Point) complex128 {
	angles := mapped(d.graphs[i].Neighbors(u), func(v int32) float64 {
		return cmplx.Phase(asComplex(at(int(v)).Sub(at(u))))
	})
	slices.Sort(angles)
	best, widest := math.Pi/2, 0.0
	for j, angle := range angles {
		if gap := either(j+1 < len(angles), 0, 2*math.Pi) + angles[(j+1)%len(angles)] - angle; gap > widest {
			best, widest = angle+gap/2, gap
		}
	}
	return cmplx.Rect(1, best)
}

// cornerBeside returns the lower left corner for a name that hides none of a node's arrows, and stands beyond its loop.
func (d *drawing) cornerBeside(i, u int, at func(int) vg.Point, radius, width vg.Length) vg.Point {
	distance, way := radius+1.5, asPoint(d.widestGap(i, u, at))
	if slices.ContainsFunc(d.strands[i], func(s Strand) bool { return int(s.U) == u && s.V == s.U }) {
		distance = 0.75 * loopReach(radius)
	}
	outward := way.Scale(1 / max(way.X, -way.X, way.Y, -way.Y)) // On the rim of a square.
	shift := vg.Point{X: (outward.X - 1) * width / 2, Y: (outward.Y - 1) * tickSize / 2}
	return at(u).Add(way.Scale(distance)).Add(shift)
}

func loopReach(radius vg.Length) vg.Length { return min(2.5*radius+8, radius+16) }

// A curve is cubic: its start, two points that pull it, and its end.
type curve [4]complex128

// curveBetween joins the rims of two nodes. If it is bent, it keeps to its right.
func curveBetween(from, to vg.Point, fromRadius, toRadius vg.Length, bent bool) curve {
	a, b := asComplex(from), asComplex(to)
	length := vg.Length(cmplx.Abs(b - a))
	middle := (a+b)/2 + towards((b-a)*-1i, either(bent, min(0.2*length, 10), 0))
	start, end := a+towards(middle-a, min(fromRadius, length/2)), b+towards(middle-b, min(toRadius+0.8, length/2))
	return curve{start, (start + 2*middle) / 3, (end + 2*middle) / 3, end}
}

func loopAt(node vg.Point, direction complex128, radius vg.Length) curve {
	at := func(angle float64, distance vg.Length) complex128 {
		return asComplex(node) + towards(direction*cmplx.Rect(1, angle), distance)
	}
	reach := loopReach(radius)
	return curve{at(-0.6, radius), at(-0.7, reach), at(0.7, reach), at(0.6, radius+0.8)}
}

// drawCurve ends it in an arrowhead of some length, unless that is 0.
func drawCurve(c draw.Canvas, pen draw.LineStyle, k curve, head vg.Length) {
	end := asPoint(k[3])
	if head > 0 {
		end = drawArrowhead(c, pen.Color, asPoint(k[2]), end, head)
	}
	var path vg.Path
	path.Move(asPoint(k[0]))
	path.CubeTo(asPoint(k[1]), asPoint(k[2]), end)
	c.SetLineStyle(pen)
	c.Stroke(path)
}

// drawArrowhead draws one that points from a place to its tip, and returns where its shaft should end.
func drawArrowhead(c draw.Canvas, paint color.Color, from, tip vg.Point, length vg.Length) vg.Point {
	back := towards(asComplex(from.Sub(tip)), length)
	c.FillPolygon(paint, []vg.Point{tip, tip.Add(asPoint(back * (1 + 0.38i))), tip.Add(asPoint(back * (1 - 0.38i)))})
	return tip.Add(asPoint(0.9 * back))
}

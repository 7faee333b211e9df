package figure

import (
	"cmp"
	"image"
	"image/color"
	"math"
	"slices"
	"sync"

	"gonum.org/v1/plot/vg"

	"github.com/lgg-go/lggbench/lgg/random"
)

// A raster is the latest picture of a dense graph, which the next format can use again.
type raster struct {
	mutex   sync.Mutex
	picture *image.Paletted
}

// A picture has few colours, so that it packs well: shades of edges, the highlight, and each colour with its rim.
const (
	edgeShades     = 8
	highlightIndex = edgeShades
	firstNodeIndex = highlightIndex + 1
)

// rasterOf returns graph i as a picture that fills a frame. Time O(dots + the length of the edges).
func (d *drawing) rasterOf(i int, frame vg.Rectangle, at func(int) vg.Point, radius func(int) vg.Length) image.Image {
	const mostDots = 3000
	dots := min(300/vg.Inch, mostDots/max(frame.Size().X, frame.Size().Y)) // In a point.
	bounds := image.Rect(0, 0, int(frame.Size().X*dots+0.5), int(frame.Size().Y*dots+0.5))
	r := &d.rasters[i]
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.picture != nil && r.picture.Rect == bounds {
		return r.picture
	}
	g, marks := d.graphs[i], d.marks[i]
	places := make([]complex128, g.NumNodes())
	for v := range places {
		places[v] = complex(float64((at(v).X-frame.Min.X)*dots), float64((frame.Max.Y-at(v).Y)*dots))
	}
	picture := image.NewPaletted(bounds, d.rasterPalette())
	crossings := make([]uint16, len(picture.Pix))
	for e := range g.Edges() {
		trace(places[e.U], places[e.V], func(x, y int) {
			if dot := y*picture.Stride + x; crossings[dot] < math.MaxUint16 {
				crossings[dot]++
			}
		})
	}
	shade(picture, crossings)
	// Nodes come in random order, so that no class covers another by its place in the file. Large ones are on top.
	nodes := random.Seed(0).Rand().Perm(len(places))
	slices.SortStableFunc(nodes, func(u, v int) int { return cmp.Compare(radius(u), radius(v)) })
	paintNode := func(v int, least float64) {
		size, index := max(least, float64(radius(v)*dots)), uint8(firstNodeIndex+2*d.colors.Of[i][v])
		paintDisc(picture, places[v], size, index+either[uint8](size >= 3, 1, 0))
		if size >= 3 {
			paintDisc(picture, places[v], size-1, index)
		}
	}
	bold := either(len(marks.edges) <= 100, 2.0, 0.5)
	for e := range marks.edges {
		trace(places[e.U], places[e.V], func(x, y int) {
			paintDisc(picture, complex(float64(x)+0.5, float64(y)+0.5), bold, highlightIndex)
		})
	}
	var marked []int
	for _, v := range nodes {
		paintNode(v, 0.8)
		if marks.nodes[v] {
			marked = append(marked, v)
		}
	}
	least := either(len(marked) <= 100, 6.0, 0.8)
	for _, v := range marked {
		paintDisc(picture, places[v], max(least, float64(radius(v)*dots))+max(1, least*0.7), highlightIndex)
		paintNode(v, least)
	}
	r.picture = picture
	return picture
}

func (d *drawing) rasterPalette() (colors color.Palette) {
	for i := range edgeShades {
		level := uint8(0xff - 14*i)
		colors = append(colors, color.RGBA{level, level, level, 0xff})
	}
	colors = append(colors, highlight)
	for _, paint := range d.colors.Colors {
		colors = append(colors, paint, darker(paint))
	}
	return colors
}

// trace visits the dots of a straight line.
func trace(from, to complex128, visit func(x, y int)) {
	steps := math.Ceil(max(math.Abs(real(to-from)), math.Abs(imag(to-from)), 1))
	step := complex(real(to-from)/steps, imag(to-from)/steps)
	for range int(steps) {
		visit(int(real(from)), int(imag(from)))
		from += step
	}
}

// shade darkens each dot by the edges that cross it, and the less for each, the more a typical dot has.
func shade(picture *image.Paletted, crossings []uint16) {
	var sum, crossed float64
	for _, count := range crossings {
		sum, crossed = sum+float64(count), crossed+float64(min(count, 1))
	}
	rate := min(0.5, 0.55*crossed/max(sum, 1))
	shades := make([]uint8, math.MaxUint16+1)
	for count := range shades {
		shades[count] = uint8(math.Ceil((edgeShades - 1) * (1 - math.Exp(-rate*float64(count)))))
	}
	for dot, count := range crossings {
		picture.Pix[dot] = shades[count]
	}
}

func paintDisc(picture *image.Paletted, center complex128, radius float64, index uint8) {
	for y := int(imag(center) - radius); y <= int(imag(center)+radius); y++ {
		for x := int(real(center) - radius); x <= int(real(center)+radius); x++ {
			if dx, dy := float64(x)+0.5-real(center), float64(y)+0.5-imag(center); dx*dx+dy*dy <= radius*radius {
				picture.SetColorIndex(x, y, index)
			}
		}
	}
}

package figure

// Every figure is drawn through this file, which corrects what gonum/plot's
// canvases get wrong without an error.

import (
	"bytes"
	"image"
	"image/color"
	"io"
	"regexp"
	"sync"
	"time"

	"codeberg.org/go-pdf/fpdf"
	xfont "golang.org/x/image/font"
	"golang.org/x/image/font/sfnt"
	"golang.org/x/image/math/fixed"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
	"gonum.org/v1/plot/vg/vgpdf"
	"gonum.org/v1/plot/vg/vgsvg"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

func render(format string, width, height vg.Length, dpi int, paint painter) ([]byte, error) {
	var canvas vg.Canvas
	var file io.WriterTo
	switch format {
	case "svg":
		svg := vgsvg.New(width, height)
		canvas, file = svg, svg
	case "png":
		png := vgimg.PngCanvas{Canvas: vgimg.NewWith(vgimg.UseWH(width, height), vgimg.UseDPI(dpi))}
		canvas, file = png, png
	case "pdf":
		makePDFsReproducible()
		pdf := vgpdf.New(width, height)
		canvas, file = pdfCanvas{pdf}, pdf
	default:
		return nil, prose.Unknown("figure format", format, []string{"svg", "png", "pdf"})
	}
	page := draw.NewCanvas(canvas, width, height)
	fill(page, page.Rectangle, color.White) // Or a dark theme would show through.
	const margin = margins / 2
	paint(draw.Crop(page, margin, -margin, margin, -margin))
	var out bytes.Buffer
	if _, err := file.WriteTo(&out); err != nil {
		return nil, err
	}
	if format == "svg" {
		return repairSVG(out.Bytes()), nil
	}
	return out.Bytes(), nil
}

var svgFont = regexp.MustCompile(`style="font-family:[^;]*;`)

// repairSVG lets images fill their frames, and names fonts of the same metrics for viewers that lack ours.
func repairSVG(svg []byte) []byte {
	svg = bytes.ReplaceAll(svg, []byte("<image "), []byte(`<image preserveAspectRatio="none" `))
	svg = bytes.ReplaceAll(svg, []byte(`"data:image/jpg;`), []byte(`"data:image/png;`))
	return svgFont.ReplaceAll(svg, []byte(`style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`))
}

var makePDFsReproducible = sync.OnceFunc(func() {
	fpdf.SetDefaultCreationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultModificationDate(time.Unix(0, 0).UTC())
	fpdf.SetDefaultCatalogSort(true)
})

// A pdfCanvas draws text as outlines, because vgpdf garbles all but ASCII, and
// draws images the right way up.
type pdfCanvas struct{ vg.Canvas }

func (c pdfCanvas) DrawImage(frame vg.Rectangle, picture image.Image) {
	bounds := picture.Bounds()
	flipped := image.NewNRGBA(bounds)
	for y := bounds.Min.Y; y < bounds.Max.Y; y++ {
		for x := bounds.Min.X; x < bounds.Max.X; x++ {
			flipped.Set(x, bounds.Max.Y-1-y+bounds.Min.Y, picture.At(x, y))
		}
	}
	c.Canvas.DrawImage(frame, flipped)
}

func (c pdfCanvas) FillString(face font.Face, pen vg.Point, text string) {
	units := fixed.Int26_6(face.Face.UnitsPerEm())
	scale := face.Font.Size / vg.Length(units)
	at := func(p fixed.Point26_6) vg.Point {
		return vg.Point{X: pen.X + scale*vg.Length(p.X), Y: pen.Y - scale*vg.Length(p.Y)}
	}
	var buffer sfnt.Buffer
	var path vg.Path
	var previous sfnt.GlyphIndex
	for _, r := range text { // The fonts are built in, so the only error is a missing glyph, which draws as a box.
		glyph, _ := face.Face.GlyphIndex(&buffer, r)
		kerning, _ := face.Face.Kern(&buffer, previous, glyph, units, xfont.HintingNone)
		pen.X += scale * vg.Length(kerning)
		segments, _ := face.Face.LoadGlyph(&buffer, glyph, units, nil)
		var from vg.Point
		for _, s := range segments {
			switch to := at(s.Args[0]); s.Op {
			case sfnt.SegmentOpMoveTo:
				path.Move(to)
				from = to
			case sfnt.SegmentOpLineTo:
				path.Line(to)
				from = to
			case sfnt.SegmentOpQuadTo: // PDF has only cubic curves.
				end := at(s.Args[1])
				path.CubeTo(from.Add(to.Scale(2)).Scale(1.0/3), end.Add(to.Scale(2)).Scale(1.0/3), end)
				from = end
			case sfnt.SegmentOpCubeTo:
				from = at(s.Args[2])
				path.CubeTo(to, at(s.Args[1]), from)
			}
		}
		advance, _ := face.Face.GlyphAdvance(&buffer, glyph, units, xfont.HintingNone)
		pen.X += scale * vg.Length(advance)
		previous = glyph
	}
	if path != nil {
		c.Fill(path)
	}
}

package figure

// Every figure is drawn through this file, which corrects what gonum/plot's
// canvases get wrong without an error.

import (
	"bytes"
	"image/color"
	"io"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"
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
		pdf := newPDFCanvas(width, height)
		canvas, file = pdf, pdf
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

var svgFonts = strings.NewReplacer(
	`style="font-family:Liberation Sans;`, `style="font-family:Liberation Sans,Arial,Helvetica,sans-serif;`,
	`style="font-family:Liberation Serif;`, `style="font-family:Liberation Serif,Times New Roman,Times,serif;`,
	`style="font-family:Liberation Mono;`, `style="font-family:Liberation Mono,Courier New,Courier,monospace;`,
)

// repairSVG lets images fill their frames, and names fonts of the same metrics for viewers that lack ours.
func repairSVG(svg []byte) []byte {
	svg = bytes.ReplaceAll(svg, []byte("<image "), []byte(`<image preserveAspectRatio="none" `))
	svg = bytes.ReplaceAll(svg, []byte(`"data:image/jpg;`), []byte(`"data:image/png;`))
	return []byte(svgFonts.Replace(string(svg)))
}

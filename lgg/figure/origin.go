package figure

import (
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/result"
)

// WithOrigin returns the table with notes that say where its rows come from: see [result.Rows.Origin].
func (t Table) WithOrigin(rows result.Rows) Table {
	t.Notes = slices.Concat(t.Notes, rows.Origin())
	return t
}

// WithOrigin returns the figure above small print that says where its rows come from: see [result.Rows.Origin].
func (f Figure) WithOrigin(rows result.Rows) Figure {
	return f.aboveSmallPrint(strings.Join(rows.Origin(), " "))
}

func (f Figure) aboveSmallPrint(note string) Figure {
	above := f.layout
	if above == nil {
		return f
	}
	style := newText(tickSize, draw.XLeft, draw.YBottom).in(noteText.Color)
	f.layout = func(width vg.Length) (vg.Length, painter) {
		text := style.wrap(note, width-margins)
		foot := style.extraHeight(text) + 2*tickSize
		height, drawAbove := above(width)
		return height + foot, func(c draw.Canvas) {
			drawAbove(draw.Crop(c, 0, 0, foot, 0))
			style.write(c, c.Min.X, c.Min.Y, text)
		}
	}
	return f
}

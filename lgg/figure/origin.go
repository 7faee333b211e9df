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
	above := f.layout
	if above == nil {
		return f
	}
	const size, pitch = 5, 6
	style := newText(size, draw.XLeft, draw.YBottom).in(grey)
	text := oneLine(strings.Join(rows.Origin(), " "))
	f.layout = func(width vg.Length) (vg.Length, painter) {
		var lines []string
		for word := range strings.FieldsSeq(text) {
			if last := len(lines) - 1; last >= 0 && style.Width(lines[last]+" "+word) <= width-margins {
				lines[last] += " " + word
			} else {
				lines = append(lines, style.shorten(word, width-margins))
			}
		}
		foot := pitch * vg.Length(len(lines)+1)
		height, drawAbove := above(width)
		return height + foot, func(c draw.Canvas) {
			drawAbove(draw.Crop(c, 0, 0, foot, 0))
			for i, line := range lines {
				style.write(c, c.Min.X, c.Min.Y+pitch*vg.Length(len(lines)-1-i), line)
			}
		}
	}
	return f
}

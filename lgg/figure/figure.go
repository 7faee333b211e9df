// Package figure turns graphs and results into figures and tables fit for a
// paper. Both are values: save one to a file, or show it with package nb.
//
// Start with [Picture] and [Overview] for a graph, and with [Metrics], [Ranks] and [Results]
// for the rows of an experiment. A [Report] saves all that apply to some rows.
//
// No function that makes a [Figure] or a [Table] returns an error. What cannot be
// drawn makes a value whose Save and Render return it.
//
// Figures are drawn at their printed size, with text of 7 and 8 points, and a
// method has the same colour-blind-safe colour and marker in all of them.
package figure

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"path/filepath"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/owned"
)

// The usual widths of a figure in a two-column paper, in inches.
const (
	Column = 3.3
	Page   = 6.9
)

// A Figure is a drawing that lays itself out for its width.
type Figure struct {
	Caption string // Describes it to those who cannot see it. It is not drawn.

	width  vg.Length
	dpi    int
	layout layout
	err    error

	prepare func(context.Context) error // Does layout's long work beforehand, if it has any.
}

// A layout returns a figure's height at a width, and what draws it inside the margins.
type layout func(width vg.Length) (vg.Length, painter)

type painter func(draw.Canvas)

// margins is the white space on both sides of a figure together, in points.
const margins = 4

func newFigure(caption string, inches vg.Length, l layout) Figure {
	return Figure{Caption: caption, width: inches * vg.Inch, layout: l}
}

func failed(format string, args ...any) Figure { return Figure{err: fmt.Errorf(format, args...)} }

var noGraph = failed("there is no graph to draw")

// WithWidth returns the figure at another width, in inches, from 2 to 40. Text
// keeps its size, and panels move to more rows or fewer.
func (f Figure) WithWidth(inches float64) Figure {
	if !(2 <= inches && inches <= 40) {
		return failed("a figure's width must be from 2 to 40 inches, not %v", inches)
	}
	f.width = vg.Length(inches) * vg.Inch
	return f
}

// WithResolution returns the figure with so many dots an inch as PNG, from 50 to 1200. The default is 300.
func (f Figure) WithResolution(dpi int) Figure {
	if dpi < 50 || dpi > 1200 {
		return failed("a figure's resolution must be from 50 to 1200 dots an inch, not %d", dpi)
	}
	f.dpi = dpi
	return f
}

// Save writes the figure in the format that path's extension names: .svg, .png
// or .pdf. The same figure always gives the same bytes. A file that lgg did not write, or that has been
// changed since, is not replaced.
func (f Figure) Save(path string) error { return save(path, f.Render) }

// Prepare does any long work that the figure needs, such as a large graph's layout, with progress and until ctx ends.
// Render and Save do it too, if it is not yet done.
func (f Figure) Prepare(ctx context.Context) error {
	if f.err != nil || f.prepare == nil {
		return f.err
	}
	return f.prepare(ctx)
}

// Render returns the figure as "svg", "png" or "pdf".
func (f Figure) Render(format string) (data []byte, err error) {
	if f.err != nil {
		return nil, f.err
	}
	if f.layout == nil {
		return nil, errors.New("the figure is empty")
	}
	height, paint := f.layout(f.width)
	return render(format, f.width, height, cmp.Or(f.dpi, 300), paint)
}

func save(path string, render func(format string) ([]byte, error)) error {
	data, err := render(strings.ToLower(strings.TrimPrefix(filepath.Ext(path), ".")))
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return owned.WriteBytes(path, 0o666, data)
}

// unplottable reports whether x is not a number, or too large for the arithmetic of an axis.
func unplottable(x float64) bool { return !(math.Abs(x) < 1e300) }

// sortedIndices returns the numbers below n in the order of compare, with ties in ascending order.
func sortedIndices(n int, compare func(a, b int) int) []int {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Or(compare(a, b), a-b) })
	return order
}

func either[T any](condition bool, yes, no T) T {
	if condition {
		return yes
	}
	return no
}

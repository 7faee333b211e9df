package census

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"sort"
	"strings"
	"time"

	"gonum.org/v1/gonum/floats"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rowColumn is a column of a relation. Its cells are its declared levels, or bins of its declared range, and then
// one for rows that have no value.
type rowColumn struct {
	Name    string      `json:"name"`
	Kind    table.Kind  `json:"kind"`
	Layout  string      `json:"layout,omitempty"`
	Known   table.Known `json:"known"`
	IsClock bool        `json:"is_clock,omitempty"`

	Theta  int   `json:"theta"`
	Counts noisy `json:"counts"`
}

func newRowColumn(c table.Column, isClock bool) (rowColumn, error) {
	column := rowColumn{Name: c.Name, Kind: c.Kind, Layout: c.Layout, IsClock: isClock}
	if c.Known != nil {
		column.Known = *c.Known
	}
	return column, column.checkDomain()
}

func (c rowColumn) checkDomain() error {
	bounds := c.Known.Range
	ranged := len(bounds) == 2 && bounds[0] <= bounds[1] && !math.IsInf(bounds[1]-bounds[0], 0)
	switch {
	case c.Kind == table.Category && len(c.Known.Levels) > 0 && !c.IsClock,
		c.Kind == table.Real && ranged,
		c.Kind == table.Integer && ranged && max(-bounds[0], bounds[1]) < 1<<62,
		c.Kind == table.Date && ranged && max(-bounds[0], bounds[1]) < 3e6:
		return nil
	}
	return fmt.Errorf("the column %s of the edges needs a declared range, or levels", prose.Quote(c.Name))
}

// bins returns the ends of a range's bins, each of which has its lower end. Few whole numbers have a bin each. A range
// of amounts, which runs from about 0 to over a thousand, is cut evenly on a logarithmic axis, and any other as it is.
func (c rowColumn) bins() []float64 {
	const bins, fewWholes = 16, 24
	low, high := c.Known.Range[0], c.Known.Range[1]
	if c.Kind == table.Integer {
		low, high = math.Ceil(low), math.Floor(high)+1
		if high-low <= fewWholes {
			return floats.Span(make([]float64, max(2, int(high-low)+1)), low, high)
		}
	}
	ends := floats.Span(make([]float64, bins+1), low, high)
	if !c.IsClock && c.Kind != table.Date && low >= 0 && high > 1000*max(1, low) {
		floats.AddConst(-1, floats.LogSpan(ends, low+1, high+1))
		ends[0], ends[bins] = low, high
	}
	if c.Kind == table.Integer {
		for i, end := range ends {
			ends[i] = math.Round(end)
		}
		ends = slices.Compact(ends)
	}
	return ends
}

func (c rowColumn) cells() int {
	if c.Kind == table.Category {
		return len(c.Known.Levels) + 1
	}
	return max(2, len(c.bins()))
}

// capFor returns the cap whose noise on a cell is about 1% of all the rows, given how many rows a node has and the
// number of nodes times the column's ε. It leaves an even share of a node's rows, and is at most four times them all.
func (c rowColumn) capFor(rowsOfNode, signal float64) int {
	cells := float64(c.cells())
	theta := min(max(0.01*signal/2/math.Sqrt(cells), 3/cells), 4) * rowsOfNode
	return int(math.Ceil(min(max(1, theta), 1<<20)))
}

// cellsOf returns the function from a row of the original's column to its cell. A number outside the range is clamped.
func (c rowColumn) cellsOf(original table.Column) func(row int) int {
	missing := c.cells() - 1
	if c.Kind == table.Category {
		return func(row int) int {
			if level := slices.Index(c.Known.Levels, original.Cell(row)); level >= 0 && original.Has(row) {
				return level
			}
			return missing
		}
	}
	ends := c.bins()
	return func(row int) int {
		x, ok := original.Number(row)
		if !ok {
			return missing
		}
		return sort.Search(missing-1, func(bin int) bool { return x < ends[bin+1] })
	}
}

// draw returns a value from each of the cells.
func (c rowColumn) draw(cells []int32, rng *rand.Rand) table.Column {
	column := table.Column{Name: c.Name, Kind: c.Kind, Layout: c.Layout, Levels: c.Known.Levels, Known: new(c.Known)}
	missing := int32(c.cells() - 1)
	if slices.Contains(cells, missing) {
		column.Missing = make([]bool, len(cells))
	}
	var ends []float64
	switch c.Kind {
	case table.Category:
		column.Integers = make([]int64, len(cells))
	case table.Real:
		column.Reals, ends = make([]float64, len(cells)), c.bins()
	default:
		column.Integers, ends = make([]int64, len(cells)), c.bins()
	}
	tick := c.tick()
	for row, cell := range cells {
		switch {
		case cell == missing:
			column.Missing[row] = true
		case c.Kind == table.Category:
			column.Integers[row] = int64(cell)
		default:
			low, high := ends[cell], ends[min(int(cell)+1, len(ends)-1)]
			c.set(&column, row, low+rng.Float64()*(high-low), high-low, tick)
		}
	}
	return column
}

// set stores a number from a bin of that width, rounded as the column's kind requires, and within the range.
func (c rowColumn) set(column *table.Column, row int, x, width float64, tick time.Duration) {
	low, high := c.Known.Range[0], c.Known.Range[1]
	switch c.Kind {
	case table.Real:
		digits := math.Pow(10, min(max(2, 2-math.Floor(math.Log10(width))), 12))
		column.Reals[row] = min(max(low, math.Round(x*digits)/digits), high)
	case table.Date:
		perDay := float64(24 * time.Hour / tick)
		column.Integers[row] = int64(max(math.Floor(x*perDay), math.Ceil(low*perDay))) * tick.Microseconds()
	default:
		column.Integers[row] = int64(min(math.Floor(x), high))
	}
}

// tick returns the least time that the column's layout shows.
func (c rowColumn) tick() time.Duration {
	switch {
	case c.Layout == "" || strings.Contains(c.Layout, "05"):
		return time.Second
	case strings.Contains(c.Layout, "04"):
		return time.Minute
	}
	return 24 * time.Hour
}

package private

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

const microsecondsPerDay = float64(24 * time.Hour / time.Microsecond)

// A period is a public range of times. Its spelling alone gives their kind.
type period struct {
	kind   table.Kind
	bounds []float64 // As [table.Column.Number] counts them.
}

// parsePeriod reads two numbers, or two times such as 2024-01 or 2024-01-31 09:30, with a comma between them.
func parsePeriod(text string) (p period, err error) {
	var numbers, days []float64
	ends := strings.Split(text, ",")
	for _, end := range ends {
		end = strings.TrimSpace(end)
		if x, err := strconv.ParseFloat(end, 64); err == nil && math.Abs(x) < 1<<53 {
			numbers = append(numbers, x)
		}
		if moment, err := (graph.Clock{Dated: true}).Parse(end); err == nil {
			days = append(days, float64(moment)/microsecondsPerDay)
		}
	}
	switch {
	case len(numbers) < 2:
		p = period{table.Date, days}
	case strings.Contains(text, ".") || numbers[0] != math.Trunc(numbers[0]) || numbers[1] != math.Trunc(numbers[1]):
		p = period{table.Real, numbers}
	default:
		p = period{table.Integer, numbers}
	}
	if len(ends) != 2 || len(p.bounds) != 2 || p.bounds[0] >= p.bounds[1] {
		return p, fmt.Errorf("the option period should be a start and a later end, such as 2024-01,2024-07 or "+
			"0,86400, and not %s", prose.Quote(text))
	}
	return p, nil
}

// limit gives r the times of the relation that it was selected from, and drops the rows outside the period.
func (p period) limit(r, own graph.Relation) (graph.Relation, error) {
	times, _ := own.Table.Column(own.Clock.Column) // A clock has its column.
	c := table.Column{Name: times.Name, Kind: p.kind, Missing: times.Missing, Known: &table.Known{Range: p.bounds}}
	switch {
	case p.kind == table.Date && !own.Clock.Dated:
		return r, fmt.Errorf("the times in %s are plain numbers, so the period should be two numbers",
			prose.Quote(c.Name))
	case p.kind != table.Date && times.Kind == table.Date:
		return r, fmt.Errorf("the times in %s are dates, so the period should be two such as 2024-01,2025-01",
			prose.Quote(c.Name))
	case p.kind == table.Date:
		c.Layout, c.Integers = time.DateTime, slices.Clone(own.Times())
		for row := range c.Integers {
			if !c.Has(row) {
				c.Integers[row] = 0
			}
		}
	default:
		for row := range times.Len() {
			x, _ := times.Number(row)
			if p.kind == table.Real {
				c.Reals = append(c.Reals, x)
			} else {
				c.Integers = append(c.Integers, int64(math.Floor(max(-1<<62, min(x, 1<<62)))))
			}
		}
	}
	r.Table = r.Table.Without(c.Name)
	r.Table.Columns, r.Clock = append(r.Table.Columns, c), graph.ClockOfRange(c)
	within := r.Where(func(row int) bool {
		x, has := c.Number(row)
		return !has || p.bounds[0] <= x && x <= p.bounds[1]
	})
	if len(within.Edges) == 0 && len(r.Edges) > 0 {
		return r, fmt.Errorf("no time in %s lies in the period, which would waste the release; check that option",
			prose.Quote(c.Name))
	}
	return within, nil
}

package figure

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Ranks draws each method's mean rank in each aspect and overall, as
// [result.Rows.Rankings] defines it, with the best overall on top. A shorter bar is better.
//
// Reference: LGGBench, figure 3.
func Ranks(rows result.Rows) Figure {
	rankings := rows.Rankings()
	if rankings == nil {
		return failed("the results have nothing to rank")
	}
	overall := rankings[len(rankings)-1]
	order := make([]int, len(overall.Methods))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(overall.Ranks[a], overall.Ranks[b]) })
	var styles []style
	for all, row := stylesOf(overall.Methods), 0; row < len(order); row++ {
		styles = append(styles, all[order[row]])
	}
	var strips []strip
	for _, ranking := range rankings {
		s := strip{title: capitalized(string(ranking.Aspect)), axisLabel: "← Mean rank", high: 1.25 * float64(len(order))}
		s.ticks = ticksAtLeast(1, 1, float64(len(order)))
		s.draw = func(c draw.Canvas, x func(float64) vg.Length, y func(int) vg.Length) {
			for row, method := range order {
				end := x(ranking.Ranks[method])
				fill(c, rectangle(c.Min.X, y(row)-3.7, end, y(row)+3.7), styles[row].color)
				c.FillText(textStyle(tickSize, draw.XLeft, draw.YCenter), vg.Point{X: end + 2, Y: y(row) + 0.5}, prose.Number(ranking.Ranks[method], 1))
			}
		}
		strips = append(strips, s)
	}
	return stripFigure("Mean rank of each generator in each aspect; 1 is best", "", styles, strips, 0.6*vg.Inch)
}

func capitalized(word string) string { return strings.ToUpper(word[:1]) + word[1:] }

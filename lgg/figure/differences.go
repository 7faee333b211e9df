package figure

import (
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Differences tabulates rows of one setting by each method's mean difference from a baseline under
// the same seeds, with its 95% interval: see [result.Rows.Difference]. A difference is in bold if its interval
// leaves out 0. The intervals are not widened for their number, so about one in twenty does so by chance.
func Differences(rows result.Rows, baseline string) Table {
	if err := checkOneSetting(rows); err != nil {
		return Table{err: err}
	}
	if !slices.Contains(rows.Methods(), baseline) {
		return Table{err: prose.Unknown("method", baseline, rows.Methods())}
	}
	others := slices.DeleteFunc(rows.Rivals(), func(method string) bool { return method == baseline })
	caption := fmt.Sprintf("%v: difference from %s, paired over %s (95%% interval)",
		rows[0].Setting(), rowStyles(rows, []string{baseline})[0].title, prose.Count(len(rows.Seeds()), "seed"))
	t := methodTable(caption, "Metric", rows, others)
	for _, metric := range rows.Metrics() {
		if metric.Goal == result.Unranked {
			continue
		}
		row := []Cell{{Text: heading(metric)}}
		if metric.Goal.Plain() == result.Match {
			row[0].Text = "Gap in " + metric.Heading() + goalMarks[result.Lower]
		}
		for _, method := range others {
			difference := rows.Difference(method, baseline, metric)
			cell := t.valueCell(metric, difference)
			low, high := difference.Bounds()
			cell.Best = low > 0 || high < 0
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Errors tabulates rows of one setting by how far each method is from the original:
// for each statistic that should match, the mean gap over seeds as a percentage of the
// original's value. The least is in bold. It shows by how much a rank was won.
func Errors(rows result.Rows) Table {
	if err := checkOneSetting(rows); err != nil {
		return Table{err: err}
	}
	rivals := rows.Rivals()
	t := methodTable(rows[0].Setting().String()+": relative error (%)", "Metric", rows, rivals)
	for _, rows := range byMetric(rows) {
		metric := rows[0].Metric
		if metric.Goal.Plain() != result.Match {
			continue
		}
		target, _ := rows.Summary(result.Original, metric.Key).Mean.Float()
		row := []Cell{{Text: metric.Title}}
		places := rows.Places(rivals, metric)
		for i, method := range rivals {
			relative := rows.Gap(method, metric)
			if gap, ok := relative.Float(); ok && gap > 0 && target == 0 {
				relative = result.Undefined("the original's value is 0")
			} else if ok && gap > 0 {
				relative = result.Number(gap / math.Abs(target))
			}
			cell := t.valueCell(percentage, relative)
			cell.Best = isBest(places, i)
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

package figure

import (
	"math"

	"github.com/lgg-go/lggbench/lgg/result"
)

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
		row, places := []Cell{{Text: metric.Title}}, rows.Places(rivals, metric)
		for i, method := range rivals {
			relative := rows.Gap(method, metric)
			if gap, ok := relative.Float(); ok && gap > 0 && target == 0 {
				relative = result.Undefined("the original's value is 0")
			} else if ok && gap > 0 {
				relative = result.Number(gap / math.Abs(target))
			}
			cell := t.valueCell(result.Metric{Unit: result.Percent, Decimals: 1}, relative)
			cell.Best = isBest(places, i)
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

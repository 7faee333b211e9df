package figure

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Results tabulates rows of one setting: a row for each metric and a column for
// each method, with the mean and standard deviation over seeds and the best in
// bold. The rank in each aspect follows, if there are rivals. Notes explain undefined values.
func Results(rows result.Rows) Table {
	if err := checkOneSetting(rows); err != nil {
		return Table{err: err}
	}
	methods, rivals := rows.Methods(), rows.Rivals()
	seeds := len(rows.Seeds())
	t := methodTable(rows[0].Setting().String()+", one seed", "Metric", rows, methods)
	if seeds > 1 {
		t.Caption = fmt.Sprintf("%v: mean ± standard deviation of %d seeds", rows[0].Setting(), seeds)
	}
	for _, rows := range byMetric(rows) {
		metric := rows[0].Metric
		row := []Cell{{Text: heading(metric)}}
		places := rows.Places(rivals, metric)
		for _, method := range methods {
			if method == result.OtherData && metric.Aspect != result.Privacy {
				row = append(row, Cell{Numeric: true})
				continue
			}
			summary := rows.Summary(method, metric.Key)
			cell := t.valueCell(metric, summary.Mean)
			if cell.Value == nil {
				cell.Text += failureMarks[whyMissing(rows, method, metric)]
			} else if seeds > 1 {
				cell.Deviation = new(metric.Shown(summary.Deviation))
				cell.Text += t.spreadText(metric, summary)
			}
			cell.Best = isBest(places, slices.Index(rivals, method))
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	rankings, title := rows.Rankings(), either(rows.AsPrinted(), "Mean rank by LGGBench's rule, ", "Rank, ")
	if len(rankings) == 2 { // Overall repeats the one aspect.
		rankings = rankings[:1]
	}
	for _, ranking := range rankings {
		if len(ranking.Methods) < 2 {
			continue
		}
		row := []Cell{{Text: title + string(ranking.Aspect) + goalMarks[result.Lower]}}
		for _, method := range methods {
			cell := Cell{Numeric: true}
			if i := slices.Index(ranking.Methods, method); i >= 0 && ranking.Low == nil {
				cell = numberCell(ranking.Ranks[i], 2)
				cell.Best = isBest(ranking.Ranks, i)
			} else if i >= 0 {
				cell = placeCell(rankOf(ranking, i))
				cell.Best = isBest(ranking.Low, i)
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// spreadText gives a standard deviation, or the least and greatest value if mean ± that is not all possible.
func (t *Table) spreadText(metric result.Metric, s result.Summary) string {
	if s.Deviation == 0 {
		return ""
	}
	shown := func(x float64) string { return prose.Number(metric.Shown(x), metric.Decimals) }
	mean, _ := s.Mean.Float()
	least, most, possible := slices.Min(s.Values), slices.Max(s.Values), metric.Range()
	fits := possible.Holds(mean-s.Deviation) && possible.Holds(mean+s.Deviation)
	if fits || !possible.Holds(least) || !possible.Holds(most) {
		return " ± " + shown(s.Deviation)
	}
	t.note("Square brackets hold the least and greatest of the seeds, where ± would reach past what is possible.")
	return " [" + shown(least) + ", " + shown(most) + "]"
}

// note adds a note that the table does not have yet.
func (t *Table) note(text string) {
	if !slices.Contains(t.Notes, text) {
		t.Notes = append(t.Notes, text)
	}
}

func byMetric(rows result.Rows) []result.Rows {
	return result.GroupBy(rows, func(r result.Row) result.Metric { return r.Metric })
}

// failureMarks follow the dash for a value that a run did not give.
var failureMarks = map[result.Status]string{
	result.OutOfMemory: " OOM", result.OutOfTime: " OOT", result.Crashed: " crash",
}

// isBest reports whether the i-th place is the least, and not everyone's.
func isBest(places []float64, i int) bool {
	return places != nil && i >= 0 && places[i] == slices.Min(places) && places[i] < slices.Max(places)
}

// Measurements tabulates values, such as the statistics of one graph.
func Measurements(measurements []result.Measurement) Table {
	t := Table{Header: []string{"Metric", "Value"}}
	for _, m := range measurements {
		t.Rows = append(t.Rows, t.measurementRow(m))
	}
	return t
}

// Originals tabulates what the rows say of the original graphs, with a column for each.
func Originals(rows result.Rows) Table {
	t := Table{Header: append([]string{"Metric"}, rows.Graphs()...)}
	for _, metric := range rows.Metrics() {
		row := []Cell{{Text: metric.Heading()}}
		for _, name := range rows.Graphs() {
			row = append(row, t.valueCell(metric, rows.Graph(name).Summary(result.Original, metric.Key).Mean))
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Formats for values that have no metric of their own.
var (
	twoDecimals = result.Metric{Decimals: 2}
	percentage  = result.Metric{Unit: result.Percent, Decimals: 1}
)

// valueCell shows a number, its bounds, or a dash with a note that gives the reason.
func (t *Table) valueCell(metric result.Metric, value result.Value) Cell {
	x, defined := value.Float()
	if !defined {
		t.note("– Undefined, because " + value.Reason() + ".")
		return Cell{Text: "–", Numeric: true}
	}
	cell := numberCell(metric.Shown(x), metric.Decimals)
	if low, high := value.Bounds(); low != high {
		low, high = metric.Shown(low), metric.Shown(high)
		cell.Bounds = &[2]float64{low, high}
		cell.Text += " (" + prose.Number(low, metric.Decimals) + " to " + prose.Number(high, metric.Decimals) + ")"
	}
	return cell
}

// Tidy tabulates results with a row for each measurement, as pandas and R like them.
// A share is from 0 to 1, and low and high are the bounds of an estimate.
// The ε is that of a mechanism's answers, or of a generator's guarantee.
func Tidy(rows result.Rows) Table {
	t := Table{Header: []string{
		"graph", "size", "query", "epsilon", "method", "seed", "aspect", "metric", "value", "low", "high", "unit",
		"status", "reduced_to", "undefined", "data", "version", "backend", "hardware",
	}}
	number := func(x float64, present bool) Cell {
		if !present {
			return Cell{Numeric: true}
		}
		return digitsCell(x, 6)
	}
	for _, r := range rows {
		x, defined := r.Value.Float()
		low, high := r.Clipped().Bounds()
		unit := either(r.Metric.Unit == result.Percent, "", r.Metric.Unit)
		epsilon := cmp.Or(r.Metric.Epsilon, r.Guarantee.Epsilon)
		t.Rows = append(t.Rows, []Cell{
			{Text: r.Graph}, number(float64(r.Size), r.Size > 0), {Text: r.Query},
			number(epsilon, epsilon > 0), {Text: r.Method}, {Text: fmt.Sprint(r.Seed)},
			{Text: string(r.Metric.Aspect)}, {Text: r.Metric.Key},
			number(x, defined), number(low, low != high), number(high, low != high), {Text: string(unit)},
			{Text: string(cmp.Or(r.Status, "ok"))}, number(float64(r.Reduced), r.Reduced > 0), {Text: r.Value.Reason()},
			{Text: fmt.Sprintf("%.12s", r.Origin.Data)}, {Text: fmt.Sprintf("%.12s", r.Origin.Version)},
			{Text: r.Origin.Backend}, {Text: r.Origin.Hardware},
		})
	}
	return t
}

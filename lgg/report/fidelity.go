package report

import (
	"context"
	"fmt"
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// What counts as kept: a statistic within a tenth, a distribution within 0.05, and a correlation within 0.1.
const statisticMargin, distanceMargin, relationMargin, missingMargin = 0.1, 0.05, 0.1, 0.02

// plainStatistics are those that the first page names.
var plainStatistics = []struct{ key, words string }{
	{"nodes", "The number of nodes"}, {"mean_degree", "Links per node"}, {"edge_distribution_entropy", "How evenly links are spread"},
	{"average_clustering", "How often a node's neighbours are linked to each other"}, {"triangles", "The number of triangles"},
	{"largest_component_nodes", "The nodes in the largest connected part"}, {"edge_homophily", "The share of links within a class"},
}

const rewired = "rewired"

func (r *Report) judgeFidelity(ctx context.Context, _ Request, src random.Source) error {
	bare, _ := r.original.WithFeatures(graph.Matrix{})
	control, _, err := gen.Generate(ctx, distort.Distortion{Rewire: new(1.0)}, bare, 0, src)
	if err != nil {
		return err
	}
	measure := fidelity.Statistics{}
	for i, g := range []*graph.Graph{r.original, r.standIn, control} {
		values, err := measure.Score(ctx, r.original, g, src)
		if err != nil {
			return err
		}
		r.addRows([]string{result.Original, StandIn, rewired}[i], measure.Metrics(), values)
	}
	for _, s := range plainStatistics {
		r.noteStatistic(s.words, r.Rows.Metric(s.key))
	}
	graphs := []*graph.Graph{r.original.WithOrigin(graph.Origin{}).WithName("Original"), r.standIn.WithOrigin(graph.Origin{Method: StandIn}).WithName("Stand-in")}
	r.sections = append(r.sections, section{
		title:   "Fidelity: does it look like the original?",
		text:    "The control is the original with all its links rewired at random: it shows what each node's number of links explains by itself. The nearer to the original is in bold.",
		tables:  []figure.Table{sideBySide(r.Rows.Aspect(result.Fidelity).Renamed(rewired, "Control"))},
		figures: []figure.Figure{figure.Adjacency(graphs...), figure.Degrees(graphs...)},
	})
	r.judgeColumns()
	return nil
}

func (r *Report) noteStatistic(words string, rows result.Rows) {
	want, known := rows.Summary(result.Original, rows[0].Metric.Key).Mean.Float()
	got, found := rows.Summary(StandIn, rows[0].Metric.Key).Mean.Float()
	metric := rows[0].Metric
	shown := func(x float64) string {
		return prose.Number(metric.Shown(x), min(metric.Decimals, 3)) + string(metric.Unit)
	}
	margin := statisticMargin * math.Abs(want)
	if metric.Key == "edge_distribution_entropy" { // It is always near 1, so it is the shortfall that tells.
		margin = 2 * statisticMargin * (1 - want)
	}
	switch {
	case known && !found:
		r.note(false, words+": the stand-in has no such figure.")
	case known:
		r.note(math.Abs(got-want) <= margin, fmt.Sprintf("%s: %s, where the original has %s.", words, shown(got), shown(want)))
	}
}

func (r *Report) judgeColumns() {
	if r.Columns = fidelity.Columns(r.original, r.standIn); r.Columns == nil {
		return
	}
	t := figure.Table{Header: []string{"Column", "Kind", "Distance", "Out of range, or new", "Missing", "With degree", "With label", "With neighbours"}}
	var kept, replaceable []string
	for _, c := range r.Columns {
		if faults := faultsOf(c, r.standIn.NumNodes()); faults != nil {
			r.note(false, fmt.Sprintf("The column %s %s.", prose.Quote(c.Name), prose.Joined(faults)))
		} else if !c.Replaceable() {
			kept = append(kept, c.Name)
		} else if c.Use != table.AsID {
			replaceable = append(replaceable, c.Name)
		}
		row := []figure.Cell{{Text: c.Name}, {Text: string(c.Kind)}, brief(c.Distance), {Numeric: true}}
		if !c.Replaceable() && c.Fault == "" {
			row[3].Text = prose.Number(float64(c.Outside), 0)
		} else if c.Replaceable() {
			row[1].Text = string(c.Use)
		}
		for _, pair := range [][2]result.Value{c.Missing, c.Degree, c.Label, c.Neighbors} {
			row = append(row, figure.Cell{Text: strings.Replace(brief(pair[0]).Text+" → "+brief(pair[1]).Text, "– → –", "–", 1), Numeric: true})
		}
		t.Rows = append(t.Rows, row)
	}
	if replaceable != nil {
		r.note(false, fmt.Sprintf("What is in %s. That was read as names or free text, which a stand-in must replace.", prose.List(replaceable)))
	}
	if kept != nil {
		r.note(true, fmt.Sprintf("The spread of %s, and how each goes with a node's links, class and neighbours.", prose.List(kept)))
	}
	r.sections = append(r.sections, section{
		title: "The columns",
		text: "Distance is the largest gap between the two curves or, for categories, the share of nodes that would have to change; under 0.05 is close. " +
			"Each arrow leads from the original's figure to the stand-in's. Those after the share missing are correlations; for a category's neighbours, the share of links within one value.",
		tables: []figure.Table{t}, figures: []figure.Figure{figure.ColumnPairs(r.original, r.standIn)},
	})
}

func brief(v result.Value) figure.Cell {
	if x, ok := v.Float(); ok {
		return figure.Cell{Text: prose.Number(math.Round(x*100)/100+0, 2), Numeric: true}
	}
	return figure.Cell{Text: "–", Numeric: true}
}

// faultsOf lists what completes "The column".
func faultsOf(c fidelity.Column, nodes int) (faults []string) {
	if c.Replaceable() {
		return nil
	} else if c.Fault != "" {
		return []string{c.Fault}
	}
	if distance, _ := c.Distance.Float(); distance > distanceMargin {
		faults = append(faults, "is spread differently")
	}
	if share := float64(c.Outside) / float64(nodes); c.Numeric() && c.Outside > 0 {
		faults = append(faults, "has "+prose.Count(c.Outside, "value")+" outside the original's range")
	} else if share > distanceMargin {
		faults = append(faults, fmt.Sprintf("has a pooled or made-up value in %.0f%% of its rows", 100*share))
	}
	differ := func(pair [2]result.Value, margin float64, fault string) {
		want, _ := pair[0].Float()
		if got, _ := pair[1].Float(); math.Abs(got-want) > margin {
			faults = append(faults, fault)
		}
	}
	differ(c.Missing, missingMargin, "is missing at another rate")
	differ(c.Degree, relationMargin, "goes differently with a node's number of links")
	differ(c.Label, relationMargin, "goes differently with the class")
	differ(c.Neighbors, relationMargin, "goes differently with the neighbours' values")
	return faults
}

package report

import (
	"math"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// mostPairs is how many pairs of columns that differ a table lists.
const mostPairs = 100

var outcomeWords = map[outcome]string{kept: "kept", unsure: "borderline", lost: "lost"}

// columnSection has every column's figures, and in full what the first page may have cut short.
func (r *Report) columnSection(t fidelity.Tables, faults map[string][]fault) section {
	figures := figure.Table{Header: []string{
		"Column", "Kind", "Distance", "Out of range", "New", "Missing", "With links", "With class", "With neighbours",
	}}
	differences := figure.Table{Header: []string{"What differs", "Outcome"}}
	differs := func(sentence string, o outcome) {
		differences.Rows = append(differences.Rows, []figure.Cell{{Text: sentence}, {Text: outcomeWords[o]}})
	}
	for _, c := range t.Columns {
		figures.Rows = append(figures.Rows, columnRow(c))
		for _, f := range faults[c.Name] {
			differs("The column "+prose.Quote(c.Name)+" "+f.words+".", f.outcome)
		}
	}
	pairs := flawsOfPairs(t)
	if len(pairs) > mostPairs {
		differences.Notes = []string{"It leaves out " + prose.Count(len(pairs)-mostPairs, "more pair") + " of columns."}
	}
	for _, f := range append(flawsOfRules(t.Breaches), pairs[:min(len(pairs), mostPairs)]...) {
		differs(f.sentence, f.outcome)
	}
	s := section{
		title: "The columns",
		text: "Distance is the largest gap between the two curves or, for categories, " +
			"the share of records that would have to change; under 0.05 is close. " +
			"New counts the rows with a category or a code that the original lacks. " +
			"Each arrow leads from the original's figure to the copy's. " +
			"Those after the share missing are correlations; for a category's neighbours, " +
			"the share of links within one value.",
		tables: []figure.Table{figures, differences},
	}
	if aligned, err := r.synthetic.WithTable(t.Aligned); err == nil {
		aligned = aligned.WithOrigin(graph.Origin{Method: Synthetic}) // For the colour of the other figures.
		s.paired = []*graph.Graph{r.original, aligned}
	}
	return s
}

func columnRow(c fidelity.Column) []figure.Cell {
	name, kind, outside, novel := c.Name, string(c.Kind), "", ""
	if c.Renamed != "" {
		name += " → " + c.Renamed
	}
	if c.Replaceable() {
		kind = string(c.Use)
	}
	if _, compared := c.Distance.Float(); compared && c.Numeric() {
		outside = prose.Number(float64(c.Outside), 0)
	}
	if _, compared := c.Distance.Float(); compared && (!c.Numeric() || c.New > 0) {
		novel = prose.Number(float64(c.New), 0)
	}
	row := []figure.Cell{
		{Text: name}, {Text: kind}, brief(c.Distance), {Text: outside, Numeric: true}, {Text: novel, Numeric: true},
		arrow(missingShare(c.Missing[0]), missingShare(c.Missing[1])),
	}
	for _, pair := range [][2]result.Value{c.Degree, c.Label, c.Neighbors} {
		row = append(row, arrow(brief(pair[0]).Text, brief(pair[1]).Text))
	}
	return row
}

func arrow(from, to string) figure.Cell {
	return figure.Cell{Text: strings.Replace(from+" → "+to, "– → –", "–", 1), Numeric: true}
}

func brief(v result.Value) figure.Cell {
	if x, ok := v.Float(); ok {
		return figure.Cell{Text: prose.Number(math.Round(x*100)/100+0, 2), Numeric: true}
	}
	return figure.Cell{Text: "–", Numeric: true}
}

func missingShare(v result.Value) string {
	if share, ok := v.Float(); ok {
		return inPercent(share)
	}
	return "–"
}

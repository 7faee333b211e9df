package main

// One odd cell can make the reader take every other cell of its column in another way.

import (
	"fmt"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// withCells returns a chain of people with a column x, and calls that are timed by the same cells.
func withCells(t *testing.T, cells []string, schema string, options graphio.Options) *graph.Graph {
	t.Helper()
	people, calls := "id\tx\nfirst\t\n", "from\tto\tat\n"
	for i, cell := range cells {
		people += fmt.Sprintf("p%d\t%s\n", i, cell)
		calls += fmt.Sprintf("p%d\tfirst\t%s\n", i, cell)
	}
	workIn(t, map[string]string{"people.tsv": people, "calls.tsv": calls, "graph.toml": `
		[tables.calls]
		file = "calls.tsv"
		links = { from = "people", to = "people" }
		[tables.people]
		file = "people.tsv"
		id = "id"
		` + schema})
	if schema != "" {
		return check.Must(graphio.Read(t.Context(), "graph.toml", options))
	}
	options.NodeTable = "people.tsv"
	return check.Must(graphio.Read(t.Context(), "calls.tsv", options))
}

func TestAColumnThatOneCellCouldRereadIsRefused(t *testing.T) {
	const days = "01.02.2024 01.03.2024 01.04.2024 01.03.2024"
	for _, c := range []struct {
		cells, odd, schema, says string
		options                  graphio.Options
	}{
		{days, "01.13.2024", "", "order of its days", graphio.Options{Dates: "dmy"}},
		{days, "01.13.2024", `columns.x = "date"`, "order of its days", graphio.Options{}},
		{days, "01.13.2024", `columns.x = { kind = "date", layout = "02.01.2006" }`, "layout", graphio.Options{}},
		{days, "01.13.2024", "", "order of its days", graphio.Options{Dates: "dmy", Time: "at"}},
		{"13/01/30 14/01/38 15/01/45", "13/01/29", `columns.x = "date"`, "century", graphio.Options{Dates: "dmy"}},
		{"5.884 2.545 1.250", "1.234,5", `columns.x = "real"`, "decimal mark", graphio.Options{}},
	} {
		m, cells := mosaic.Private{Epsilon: 1, Unit: dp.Node}, strings.Fields(c.cells)
		if c.options.Time != "" {
			m.Period, m.Omit = "2024-01,2025-01", "x"
		}
		check.Must(private.Input(m, withCells(t, cells, c.schema, c.options)))
		_, refusal := private.Input(m, withCells(t, append(cells, c.odd), c.schema, c.options))
		check.Fails(t, refusal, "one person could change", c.says)
	}
}

func TestASpreadsheetsCellsAreReadOneByOneUnderTheOptions(t *testing.T) {
	m, european := mosaic.Private{Epsilon: 1, Unit: dp.Node}, graphio.Options{Decimal: ",", Dates: "dmy"}
	for cells, want := range map[string]string{
		"3012,50 1.500 1.234,5 7": "3012.5 1500 1234.5 7",
		"31/01/2024 5/2/2024":     "2024-01-31 2024-02-05",
	} {
		for _, odd := range []string{"", " unknown"} { // That makes the reader take the column for words.
			input := check.Must(private.Input(m, withCells(t, strings.Fields(cells+odd), "", european)))
			got := check.Must(input.Table().Column("x")).Cells()
			check.Equal(t, "the cells", strings.TrimSpace(strings.Join(got, " ")), want+odd)
		}
		_, refusal := private.Input(m, withCells(t, strings.Fields(cells), "", graphio.Options{}))
		check.Fails(t, refusal, "Give the one that the file has")
	}
	_, refusal := private.Input(m, withCells(t, []string{"$5", "$7.50"}, "", graphio.Options{}))
	check.Fails(t, refusal, "Declare its kind")
}

func TestAPeriodThatHoldsNoRowIsRefused(t *testing.T) {
	g := withCells(t, []string{"2024-02-01", "2024-03-01"}, "", graphio.Options{Time: "at"})
	_, refusal := private.Input(mosaic.Private{Epsilon: 1, Unit: dp.Node, Period: "2023-01,2024-01"}, g)
	check.Fails(t, refusal, "lies in the period")
}

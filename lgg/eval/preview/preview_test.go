package preview_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/advisor"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/preview"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// simulated has a schema whose files do not exist.
func simulated(t *testing.T) *graph.Graph {
	t.Helper()
	const schema = `[tables.calls]
		file = "calls.csv"
		links = { from = "people", to = "people" }
		time = "at"
		columns.at = { kind = "date", range = ["2024-01-01 12:00", "2024-07"] }
		columns.length = "real"
		[tables.people]
		file = "people.csv"
		id = "id"
		columns.age = { kind = "integer", range = [18, 70] }
		columns.born = "date"
		columns.mail = "identifier"
		columns.paid = "boolean"
		columns.pay = "real"
		columns.team = { kind = "category", levels = ["x", "y", "z"] }`
	path := filepath.Join(t.TempDir(), "graph.toml")
	check.OK(t, os.WriteFile(path, []byte(schema), 0o600))
	return check.Must(preview.Simulated(t.Context(), advisor.Facts{Nodes: 1000, MeanDegree: 8}, path))
}

func TestASimulatedGraphFitsItsFactsAndItsSchema(t *testing.T) {
	g := simulated(t)
	r := g.Relations()[0]
	check.Near(t, "edges", float64(g.NumEdges()), 4000, 200)
	check.Equal(t, "columns", [][]string{g.Table().Names(), r.Table.Names()},
		[][]string{{"age", "born", "paid", "pay", "team"}, {"at"}})
	check.Equal(t, "public, directed and timed", g.Public() && r.Directed && r.Timed(), true)
	for _, c := range append(r.Table.Columns, g.Table().Columns...) {
		check.OK(t, check.Err(c.Contradiction()))
	}
	age := fidelity.Columns(g, g)[0]
	check.Near(t, "what age goes with", []float64{check.Defined(age.Degree[0]), check.Defined(age.Neighbors[0])},
		[]float64{0.3, 0.3}, 0.15)
}

func TestMoreEpsilonKeepsMore(t *testing.T) {
	g := simulated(t)
	request := preview.Request{Graph: g, Generator: mosaic.Private{}, Unit: dp.Node, Epsilons: []float64{50, 0.2}}
	p := check.Must(request.Run(t.Context()))
	table := p.Table()
	check.Equal(t, "header", table.Header, []string{"Measure", "The graph", "ε = 0.2", "ε = 50"})
	check.Equal(t, "the graph's edges", *table.Rows[0][1].Value, float64(g.NumEdges()))
	for _, row := range table.Rows {
		if name := row[0].Text; name == "Degree KS" || name == "age: KS" {
			check.Equal(t, name+" falls to under 0.08", *row[3].Value < min(0.08, *row[2].Value), true)
		}
	}
	check.Says(t, string(check.Must(p.Figure("edges", "age_distance").Render("svg"))), "<svg")

	request.Unit, request.Epsilons, request.Runs = dp.Edge, []float64{1}, 1
	check.Equal(t, "an edge release has no column", len(check.Must(request.Run(t.Context())).Rows.Metrics()), 4)
}

func TestAPreviewRefusesAPrivateGraph(t *testing.T) {
	g := simulated(t)
	for cause, request := range map[string]preview.Request{
		"nothing private": {Graph: g.WithPublic(false), Generator: mosaic.Private{}},
		"has an ε":        {Graph: g, Generator: gen.SBM{}},
		"its own list":    {Graph: g, Generator: mosaic.Private{Epsilon: 1}},
		"positive number": {Graph: g, Generator: mosaic.Private{}, Epsilons: []float64{0}},
	} {
		check.Fails(t, check.Err(request.Run(t.Context())), cause)
	}
	check.Fails(t, check.Err(preview.Simulated(t.Context(), advisor.Facts{Nodes: 10}, "")), "mean degree")
}

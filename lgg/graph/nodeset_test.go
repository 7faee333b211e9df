package graph_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestReplacingLabelsOrTheSplitDropsTheirColumnFromASet(t *testing.T) {
	users := graph.NodeSet{Name: "users", Nodes: []int32{0}, Table: table.Table{Label: "class", Split: "part"}}
	for _, name := range []string{"class", "part", "age"} {
		c := table.Column{Name: name, Kind: table.Real, Reals: []float64{1}}
		users.Table.Columns = append(users.Table.Columns, c)
	}
	sets := []graph.NodeSet{users, {Name: "films", Nodes: []int32{1}}}
	ratings := graph.Relation{Name: "ratings", From: "users", To: "films"}
	g := check.Must(check.Must(graph.New(2, nil)).WithRelations(sets, ratings))
	columns := func(g *graph.Graph, err error) []string {
		check.OK(t, err)
		return g.NodeSets()[0].Table.Names()
	}
	check.Equal(t, "without labels", columns(g.WithLabels(graph.Labels{})), []string{"part", "age"})
	check.Equal(t, "without a split", columns(g.WithSplit(nil)), []string{"class", "age"})
	check.Equal(t, "as it was", columns(g, nil), []string{"class", "part", "age"})
}

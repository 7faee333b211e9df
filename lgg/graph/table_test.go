package graph_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// withTeams gives the two nodes of a graph a table of one column, which has the given roles.
func withTeams(roles table.Table, teams ...string) *graph.Graph {
	roles.Columns = []table.Column{{Name: "team", Kind: table.Category, Integers: []int64{0, 1}, Levels: teams}}
	return check.Must(testgraph.Parse("a b").WithTable(roles))
}

func TestReplacedLabelsLeaveNoCopyInTheTable(t *testing.T) {
	g := withTeams(table.Table{Label: "team"}, "red", "blue")
	hidden := check.Must(g.WithLabels(graph.Labels{}))
	check.Fails(t, check.Err(hidden.Table().Column("team")), "no column")
	check.Equal(t, "the first graph's labels", g.Table().Columns[0].Cells(), []string{"red", "blue"})
}

func TestADroppedColumnLosesAllItsRoles(t *testing.T) {
	g := withTeams(table.Table{ID: "team", Label: "team"}, "a", "b")
	check.OK(t, check.Must(g.WithLabels(graph.Labels{})).Table().Check(2))
}

func TestAlignedFeaturesMeanWhatTheOriginalsDo(t *testing.T) {
	original := check.Must(withTeams(table.Table{}, "blue", "red").WithTableFeatures())
	synthetic := check.Must(withTeams(table.Table{}, "red", "white").WithTableFeatures())
	check.Equal(t, "its own", synthetic.Features().Data, []float32{1, 0, 0, 1})
	check.Equal(t, "aligned", synthetic.AlignedWith(original).Features().Data, []float32{0, 1, 0, 0})
}

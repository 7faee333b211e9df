package nb_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/nb"
)

func ExampleShow() {
	nb.Show(nb.Must(graph.Parse("a-b-c")), 7)
	// Output:
	// Graph  Nodes  Edges  Features  Classes  Labelled  Train / validation / test
	// graph      3      2         0        0         0  no split
	//
	// Nodes and links of graph
	// 7
}

func TestParamsTakeTheTypeOfTheirFallback(t *testing.T) {
	t.Setenv("LGG_PARAM_x", "[1, 2]")
	check.Equal(t, "list", nb.Param("x", []int{9}), []int{1, 2})
	check.Equal(t, "text", nb.Param("x", ""), "[1, 2]")
	check.Equal(t, "fallback", nb.Param("y", 9), 9)
}

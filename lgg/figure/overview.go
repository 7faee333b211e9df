package figure

import (
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/graph"
)

// Overview tabulates the size of each graph and what is known of its nodes. The
// notes say what loading merged or dropped, and what a synthetic graph guarantees.
func Overview(graphs ...*graph.Graph) Table {
	t := Table{Header: []string{"Graph", "Nodes", "Edges", "Features", "Classes", "Labelled", "Train / validation / test"}}
	count := func(n int) Cell { return numberCell(float64(n), 0) }
	for i, s := range graphStyles(graphs) {
		g, labeled := graphs[i], 0
		for _, size := range g.Labels().Sizes() {
			labeled += size
		}
		split := "no split"
		if g.Split() != nil {
			size := func(role graph.Role) string { return count(len(g.Labeled(role))).Text }
			split = fmt.Sprintf("%s / %s / %s", size(graph.Train), size(graph.Validation), size(graph.Test))
		}
		t.Rows = append(t.Rows, []Cell{
			{Text: s.title}, count(g.NumNodes()), count(g.NumEdges()),
			count(g.Features().Cols), count(len(g.Labels().Classes)), count(labeled), {Text: split},
		})
		for _, note := range slices.Concat(g.Notes(), []string{g.Origin().Guarantee}) {
			if note != "" {
				t.Notes = append(t.Notes, either(len(graphs) > 1, s.title+": ", "")+note)
			}
		}
	}
	return t
}

package figure_test

import (
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestAGalleryDrawsTheFirstGraphsOfEachShelf(t *testing.T) {
	graphs := []*graph.Graph{testgraph.Parse("a"), testgraph.Parse("a-b b-c d"), testgraph.Parse("")}
	svg := string(check.Must(figure.Gallery(2, figure.Shelf{Title: "Real", Graphs: graphs},
		figure.Shelf{Title: "Drawn"}).Render("svg")))
	check.Says(t, svg, "Real", "Drawn")
	check.Equal(t, "has a NaN", strings.Contains(svg, "NaN"), false)
	check.Fails(t, check.Err(figure.Gallery(3, figure.Shelf{Graphs: graphs}).Render("svg")), "not 0")
	check.Fails(t, check.Err(figure.Gallery(3).Render("svg")), "no graph")
}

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
	gallery := figure.Gallery(2, figure.Shelf{Title: "Real", Graphs: graphs}, figure.Shelf{Title: "Drawn"})
	svg := string(check.Must(gallery.Render("svg")))
	check.Says(t, svg, "Real", "Drawn")
	check.Equal(t, "has a NaN", strings.Contains(svg, "NaN"), false)
	refused(t, figure.Gallery(3, figure.Shelf{Graphs: graphs}), "not 0")
	refused(t, figure.Gallery(3), "no graph")
}

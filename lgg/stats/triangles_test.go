package stats_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestATriangleIsCountedOnceAtItsCornerOfLeastDegree(t *testing.T) {
	g := testgraph.Parse("a-b-c-a b-d-c d-e") // The degrees are 2, 3, 3, 3 and 1.
	check.Equal(t, "triangles", check.Must(stats.CountTriangles(t.Context(), g)).Least, []int64{1, 1, 0, 0, 0})
}

package smallgraph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestBreadthFirstOrdersAreRandomAndGoOutwards(t *testing.T) {
	g, orders := testgraph.Parse("a-b a-c a-d d-e"), map[string]bool{}
	for i := range 500 {
		order := smallgraph.BreadthFirst(g, random.Seed(1).At(i))
		steps := stats.Distances(g, int(order[0]))
		check.Equal(t, "outwards", slices.IsSortedFunc(order, func(u, v int32) int { return int(steps[u] - steps[v]) }), true)
		orders[fmt.Sprint(order)] = true
	}
	check.Equal(t, "orders", len(orders), 6+2+2+4+2) // From a, b, c, d and e.
}

package smallgraph_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/smallgraph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func TestAPresetFillsOnlyWhatIsUnset(t *testing.T) {
	type options struct {
		Hidden  int
		Rate    float64
		Updates *int
	}
	test := options{1, 0.1, new(10)}
	quick := options{2, 0.2, new(20)}
	paper := options{3, 0.3, new(30)}
	got := check.Must(smallgraph.WithPreset(options{Hidden: 7, Updates: new(0)}, gen.Paper, test, quick, paper))
	check.Equal(t, "options", got, options{7, 0.3, new(0)})
	check.Equal(t, "defaults", check.Must(smallgraph.WithPreset(options{}, "", test, quick, paper)), quick)
	check.Fails(t, check.Err(smallgraph.WithPreset(options{}, "slow", test, quick, paper)), `no preset "slow"`)
}

func TestBreadthFirstOrdersAreRandomAndGoOutwards(t *testing.T) {
	g := testgraph.Parse("a-b a-c a-d d-e")
	orders := map[string]bool{}
	for i := range 500 {
		order := smallgraph.BreadthFirst(g, random.Seed(1).At(i))
		steps := stats.Distances(g, int(order[0]))
		byDistance := func(u, v int32) int { return int(steps[u] - steps[v]) }
		check.Equal(t, "outwards", slices.IsSortedFunc(order, byDistance), true)
		orders[fmt.Sprint(order)] = true
	}
	check.Equal(t, "orders", len(orders), 6+2+2+4+2) // From a, b, c, d and e.
}

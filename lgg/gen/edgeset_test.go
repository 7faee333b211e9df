package gen

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/num"
)

func TestEdgeSetAgreesWithAMap(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		const n = 6
		set := newEdgeSet(num.Pairs(n))
		want := map[graph.Edge]bool{}
		node := rapid.Int32Range(0, n-1)
		for range 80 {
			e := graph.Edge{U: node.Draw(t, "u"), V: node.Draw(t, "v")}
			pair := graph.Edge{U: min(e.U, e.V), V: max(e.U, e.V)}
			fresh := e.U != e.V && !want[pair]
			check.Equal(t, "admits", set.admits(e), fresh)
			check.Equal(t, "add", set.add(e), fresh)
			want[pair] = e.U != e.V
			if want[pair] && rapid.IntRange(0, 3).Draw(t, "removal") == 0 {
				set.remove(e)
				delete(want, pair)
			}
		}
	})
}

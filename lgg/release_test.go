package lgg_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/testgraph"
)

func ExampleRelease() {
	g, _ := graph.Parse("a-b-c-a c-d-a")
	answer, _ := lgg.Release(context.Background(), g, dp.Triangles(), 100, lgg.Seed(1))
	fmt.Println(answer)
	// Output:
	// triangles: 2
	// NOT PRIVATE: a seeded simulation of edge DP with ε = 100, by ladder
}

func TestReleaseChargesTheGraphsLedgerUnlessToldOtherwise(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	ctx, g := t.Context(), testgraph.Planted(50, 1)
	other := check.Must(dp.PracticeLedger(ctx, "other"))
	for range 2 {
		check.Equal(t, "private", check.Must(lgg.Release(ctx, g, dp.Triangles(), 0.5)).Private, true)
		check.Must(lgg.Release(ctx, g, dp.Triangles(), 0.25, lgg.Protecting(dp.Node), lgg.Named("n"), lgg.ChargedTo(other)))
	}
	check.Fails(t, check.Err(lgg.Release(ctx, g, dp.Triangles(), 1, lgg.Using(dp.Smooth{}), lgg.Protecting(dp.Node))), "not node DP")
	own := check.Must(check.Must(dp.OpenLedger(ctx, "planted")).Statement())
	check.Equal(t, "its own", own.Accounts, []dp.Account{{Spent: dp.Guarantee{Unit: dp.Edge, Epsilon: 0.5}}})
	check.Says(t, check.Must(other.Statement()).String(), "holds 1 release", `"n": triangles by gem-pack, node DP with ε = 0.25`)
}

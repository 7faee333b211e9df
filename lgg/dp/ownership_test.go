package dp_test

import (
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

var edgeCount = dp.Request{Query: dp.Edges(), Mechanism: dp.Laplace{}, Epsilon: 0.1}

// thinned returns g without so many of each ten edges.
func thinned(g *graph.Graph, tenths int) *graph.Graph {
	var gone []graph.Edge
	for e := range g.Edges() {
		if int(e.U+7*e.V)%10 < tenths {
			gone = append(gone, e)
		}
	}
	return g.WithoutEdges(gone...)
}

// grown returns g with ten more edges at each node.
func grown(g *graph.Graph) *graph.Graph {
	n := g.NumNodes()
	return testgraph.Own(testgraph.Joined(n, func(u, v int) bool { return g.HasEdge(u, v) || (v-u)%(n/10) == 7 }))
}

func TestALedgerKnowsASmallPartOfALargeGraphAndNoUnrelatedOne(t *testing.T) {
	sparse := func(seed uint64) *graph.Graph {
		job := gen.Job{Model: gen.AttachmentModel{Links: 3}, Nodes: 50_000}
		return check.Must(gen.Run(t.Context(), job, random.Seed(seed))).Graph
	}
	l := newLedger(t, edgeDP(1))
	g := sparse(1)
	check.Must(l.Release(t.Context(), "", g, edgeCount))
	check.Equal(t, "it knows a part", check.Must(dp.LedgerOf(check.Must(g.Part(0.02)))) != nil, true)
	check.Equal(t, "it knows another of the same model", check.Must(dp.LedgerOf(sparse(2))) != nil, false)
	check.Fails(t, check.Err(edgeCount.Answer(t.Context(), sparse(2), dp.Terms{})), `charge that one: you have "test"`)
}

func TestAGraphHasOneLedgerHoweverItIsEdited(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	g := testgraph.Own(testgraph.Planted(300, 1))
	check.Must(l.Release(ctx, "", g, edgeCount))
	second := check.Must(dp.OpenLedger(ctx, "second", edgeDP(50)))
	for name, edited := range map[string]*graph.Graph{
		"renamed and shuffled": g.Shuffled(random.Seed(1)).WithName("copy"),
		"as an edge list":      testgraph.EdgeListed(g.Skeleton()),
		"with other ids":       check.Must(g.Shuffled(random.Seed(1)).WithIDs(nil)),
		"with one more node":   check.Must(g.WithNode("new", "0")),
		"with fewer edges":     thinned(g, 2),
		"a tenth of it":        thinned(g, 9),
		"inside a larger one":  grown(g),
		"edited, with new ids": check.Must(check.Must(g.WithNode("new", "0")).Shuffled(random.Seed(1)).WithIDs(nil)),
	} {
		for _, err := range []error{
			check.Err(second.Release(ctx, "", edited, edgeCount)), second.AcceptVersion(ctx, "May", edited),
		} {
			check.Equal(t, name, errors.Is(err, dp.ErrOtherLedger), true)
		}
		check.Fails(t, check.Err(edgeCount.Answer(ctx, edited, dp.Terms{})), "give --ledger test")
	}
	check.Equal(t, "spent", spent(second), 0)
	check.Must(second.Release(ctx, "", testgraph.Own(testgraph.Planted(300, 2)), edgeCount))
}

func TestTwoLedgersAtOnceNeverShareAGraph(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	errs := make([]error, 6)
	var wg sync.WaitGroup
	for i := range errs {
		l := check.Must(dp.OpenLedger(t.Context(), fmt.Sprint("ledger ", i), edgeDP(1)))
		wg.Go(func() { errs[i] = check.Err(l.Release(t.Context(), "", wide, edgeCount)) })
	}
	wg.Wait()
	check.Equal(t, "refusals", strings.Count(fmt.Sprint(errs), dp.ErrOtherLedger.Error()), len(errs)-1)
}

func TestALedgerTakesAnotherGraphOnlyAsANewVersion(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	g := testgraph.Own(testgraph.Parse("a-b-c d"))
	refused := func(what string, g *graph.Graph) {
		t.Helper()
		check.Equal(t, what, errors.Is(check.Err(l.Release(ctx, "", g, edgeCount)), dp.ErrOtherGraph), true)
	}
	check.Must(l.Release(ctx, "", testgraph.EdgeListed(g), edgeCount))
	refused("the same request, with the nodes declared", g)
	check.Must(l.Release(ctx, "with the table", g, edgeCount))
	joined, larger := check.Must(g.WithEdge("a", "c")), check.Must(g.WithNode("e"))
	refused("one more edge", joined)
	check.Fails(t, check.Err(l.Release(ctx, "named", larger, edgeCount)), "lgg ledger test --new-version")
	for range 2 { // As a notebook's cell would.
		check.OK(t, l.AcceptVersion(ctx, "May", joined))
		check.Must(l.Release(ctx, "", joined, edgeCount))
	}
	check.Must(l.Release(ctx, "", testgraph.EdgeListed(g), edgeCount))
	check.Equal(t, "spent", spent(l), 0.3)
}

func TestOnlyAPublicGraphDoesWithoutALedgerOrWithASeed(t *testing.T) {
	ctx := t.Context()
	seed := uint64(3)
	t.Setenv("LGG_HOME", t.TempDir())
	check.Is(t, check.Err(edgeCount.Answer(ctx, wide, dp.Terms{})), dp.ErrNoLedger)
	check.Is(t, check.Err(edgeCount.Answer(ctx, wide, dp.Terms{Seed: &seed})), dp.ErrSeeded)
	check.Is(t, check.Err(dp.OpenLedger(ctx, "tset")), dp.ErrNoLedger)
	check.Equal(t, "files written", len(check.Must(os.ReadDir(os.Getenv("LGG_HOME")))), 0)
	for _, c := range []struct {
		g       *graph.Graph
		terms   dp.Terms
		private bool
	}{
		{wide, dp.Terms{Simulate: true}, false},
		{kite, dp.Terms{Seed: &seed}, false},
		{kite, dp.Terms{}, true},
		{path(3), dp.Terms{}, true},
	} {
		check.Equal(t, "private", check.Must(edgeCount.Answer(ctx, c.g, c.terms)).Private, c.private)
	}
	tally := check.Must(dp.OpenLedger(ctx, "public"))
	check.Equal(t, "the tally of the public ones", spent(tally), 0.2)
	check.Fails(t, check.Err(tally.Release(ctx, "", wide, edgeCount)), "lgg ledger public --unit edge --budget")
	check.Fails(t, check.Err(edgeCount.Answer(ctx, wide.WithName("public"), dp.Terms{})),
		"lgg ledger public-2 --unit edge --budget")
}

func TestTheCommandInARefusalKeepsANameAsText(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	for name, word := range map[string]string{
		"Anna's $(list)": `'Anna'\''s $(list)'`, "a\nb": "NAME", "--reset": "NAME",
	} {
		check.Fails(t, check.Err(edgeCount.Answer(t.Context(), wide.WithName(name), dp.Terms{})),
			"lgg ledger "+word+" --unit")
	}
}

func TestARefusedVersionLeavesALostKeyLost(t *testing.T) {
	ctx := t.Context()
	l := newLedger(t, edgeDP(1))
	other := testgraph.Own(testgraph.Planted(300, 1))
	check.Must(l.Release(ctx, "", wide, edgeCount))
	check.Must(check.Must(dp.OpenLedger(ctx, "second", edgeDP(1))).Release(ctx, "", other, edgeCount))
	check.OK(t, os.Remove(l.Path(dp.Entry{File: "key"})))
	check.Is(t, l.AcceptVersion(ctx, "May", other), dp.ErrOtherLedger)
	check.Is(t, check.Err(l.Release(ctx, "", wide, edgeCount)), dp.ErrLostKey)
}

func TestAReleaseOfOnesOwnAtAnotherEpsilonIsAnotherRelease(t *testing.T) {
	l := newLedger(t, edgeDP(1))
	run := func(epsilon float64) error {
		return check.Err(dp.Release[int]{
			Entry: dp.Entry{Query: dp.Query{Name: "mine"}, Mechanism: "mine", Guarantee: edgeDP(epsilon)},
			Input: func(g *graph.Graph) (*graph.Graph, error) { return g, nil },
			Draw:  func(*graph.Graph, *noise.Source) (int, error) { return 0, nil },
			Mark:  func(output int, _ dp.Mode) int { return output },
		}.Run(t.Context(), wide, dp.Terms{Ledger: l}))
	}
	check.OK(t, run(0.1))
	check.Is(t, run(50), dp.ErrInsufficientBudget)
}

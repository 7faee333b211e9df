package fidelity_test

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/gen/graphset"
	"github.com/lgg-go/lggbench/lgg/gen/patch"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func parsed(literals ...string) (graphs []*graph.Graph) {
	for _, literal := range literals {
		graphs = append(graphs, testgraph.Parse(literal))
	}
	return graphs
}

// The sets {x} and {x, y} are (1 − k(x, y))/2 apart.
func TestSetMMDByHand(t *testing.T) {
	const clique, diamond = "a-b a-c a-d b-c b-d c-d", "a-b a-c a-d b-c b-d"
	apart := func(distance, width float64) float64 { return (1 - math.Exp(-distance*distance/(2*width*width))) / 2 }
	// Half the nodes lose a degree, and half go from bin 99 to bin 66. Orbits 0 to 3 go
	// from 3, 0, 0, 3 to 2.5, 1, 0.5, 1.5, and orbits 12 to 14 from 0, 0, 1 to 0.5, 0.5, 0.
	want := fidelity.SetMMD{Degree: apart(0.5, 1), Clustering: apart(0.165, 0.1), Orbits: apart(math.Sqrt(5.25), 30)}
	got := check.Must(fidelity.CompareSets(t.Context(), parsed(clique), parsed(clique, diamond)))
	check.Near(t, "MMD", got, want, 1e-12)
	check.Fails(t, check.Err(fidelity.CompareSets(t.Context(), parsed(clique), nil)), "empty")
	check.Fails(t, check.Err(fidelity.CompareSets(t.Context(), parsed(clique), parsed(""))), "without nodes")
}

func TestValidUniqueAndNovel(t *testing.T) {
	set := graphset.Set{Train: parsed("a-b b-c c-d"), Test: parsed("a-b"), Valid: graphset.IsTree}
	drawn := parsed("c-a a-d d-b", "a-b a-c a-d", "d-a d-b d-c", "a-b b-c c-a")
	s := check.Must(fidelity.JudgeSample(t.Context(), set, drawn))
	check.Equal(t, "valid", check.Defined(s.Valid), 0.75)
	check.Equal(t, "valid, unique and novel", check.Defined(s.ValidUniqueNovel), 0.25)
}

func TestATrialTellsRandomGraphsFromRealOnes(t *testing.T) {
	p := check.Must(fidelity.RunTrial(t.Context(), patch.ErdosRenyi{}, graphset.Communities(random.Seed(1)), 1))
	t.Log(p.Real.SetMMD, p.ErdosRenyi.SetMMD)
	if p.Real.Clustering > 0.05 || p.ErdosRenyi.Clustering < 1 || p.Real.Orbits > p.ErdosRenyi.Orbits/4 {
		t.Errorf("real graphs score %+v, and random ones %+v", p.Real.SetMMD, p.ErdosRenyi.SetMMD)
	}
	check.Equal(t, "rows", len(fidelity.TrialRows(p, p)), 3*6)
}

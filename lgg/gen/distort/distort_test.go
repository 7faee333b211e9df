package distort_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The nodes are told apart by a feature that is their number.
func TestEachOptionPerturbsItsShareAndNothingElse(t *testing.T) {
	g := testgraph.Planted(1000, 1)
	numbers := graph.NewMatrix(1000, 1)
	for v := range numbers.Data {
		numbers.Data[v] = float32(v)
	}
	g = check.Must(g.WithFeatures(numbers))
	m := float64(g.NumEdges())
	// The shares of edges kept and added, and of degrees and labels that changed. −1 is any share.
	for option, want := range map[string][]float64{
		"rewire": {0.6, 0.4, 0, 0},
		"delete": {0.6, 0, -1, 0},
		"add":    {1, 0.4, -1, 0},
		"labels": {1, 0, 0, 0.4 * 2 / 3},
	} {
		distortion := check.Must(settings.With(distort.Distortion{}, []string{option + "=0.4"}))
		h, _, err := gen.Generate(t.Context(), distortion, g, 0, random.Seed(1))
		check.OK(t, err)
		was := func(v int32) int { return int(h.Features().Data[v]) }
		got := make([]float64, 4)
		for e := range h.Edges() {
			got[map[bool]int{true: 0, false: 1}[g.HasEdge(was(e.U), was(e.V))]] += 1 / m
		}
		for v := range 1000 {
			got[2] += map[bool]float64{true: 0.001}[h.Degree(v) != g.Degree(was(int32(v)))]
			got[3] += map[bool]float64{true: 0.001}[h.Label(v) != g.Label(was(int32(v)))]
		}
		if want[2] == 0 {
			check.Equal(t, option+"'s change in degrees", got[2], 0)
		}
		got[2] = want[2]
		check.Near(t, option, got, want, 0.04) // Four deviations of the share of labels.
	}
	check.Fails(t, check.Err(distort.Distortion{Add: new(2.0)}.Fit(t.Context(), g, random.Seed(1))), "between 0 and 1")
}

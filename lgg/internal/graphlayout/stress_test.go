package graphlayout

import (
	"math/cmplx"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

func TestARingIsLaidOutAsACircle(t *testing.T) {
	for _, p := range byStress(stepsAmong(testgraph.Parse("a-b-c-d-e-f-g-h-a"), []int{0, 1, 2, 3, 4, 5, 6, 7})) {
		check.Near(t, "radius", cmplx.Abs(p), 1.5, 0.1)
	}
}

func TestNoTwoNodesShareASpot(t *testing.T) {
	for _, g := range testgraph.Ladder() {
		places := Points(check.Must(Of(t.Context(), g)))
		for v, p := range places {
			for u, q := range places[:v] {
				if !(cmplx.Abs(p-q) > 0.25) {
					t.Errorf("%s: nodes %d and %d are at %.2f and %.2f", g.Name(), u, v, q, p)
				}
			}
		}
	}
}

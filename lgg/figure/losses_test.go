package figure_test

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestLossesNameTheirCurves(t *testing.T) {
	long := result.LossCurve{Name: hostile, Points: []result.LossPoint{{Step: 1, Loss: 2}, {Step: 400, Loss: -1}}}
	short := result.LossCurve{Name: "edges", Points: []result.LossPoint{{Step: 1, Loss: 2}}}
	check.Says(t, textsOf(t, figure.Losses(long, short)), hostile, "edges", "Loss", "\n400\n")
	refused(t, figure.Losses(), "no loss")
	refused(t, figure.Losses(result.LossCurve{Name: "empty"}), `"empty"`)
	refused(t, figure.Losses(result.LossCurve{Points: []result.LossPoint{{Loss: math.NaN()}}}), "finite")
}

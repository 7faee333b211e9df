package nb_test

import (
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/nb"
)

func ExampleSlider() {
	nb.Slider("share", []float64{0.25, 0.5, 1}, func(share float64) figure.Figure {
		return figure.Shares(figure.Series{Name: "some", Values: []float64{share, 1 - share}})
	})
	// Output:
	// Degree distributions, at share = 0.5. In a browser that runs lgg's script, a slider changes it.
}

func ExampleSelfCheck() {
	nb.SelfCheck(1+1 == 3, "count again.")
	nb.MustPass(1+1 == 2, "count again.")
	// Output:
	// Not yet: count again.
	// Correct.
}

// Package utility measures how well what is learnt on a synthetic graph works on its original.
//
// Start with [Transfer], for the classes of nodes, or [Link], for edges. [Compare]
// sums up the rows of several models, and says whether the synthetic graph would pick the right one.
package utility

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

func percentage(key, title string, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Utility, Goal: goal, Unit: result.Percent, Decimals: 1}
}

// checkFeatures returns an error unless a network that is trained on the synthetic graph can be applied to the original.
func checkFeatures(original, synthetic *graph.Graph) error {
	if ours, theirs := original.Features().Cols, synthetic.Features().Cols; ours != theirs {
		return fmt.Errorf("the original has %d features and the synthetic graph %d", ours, theirs)
	}
	return nil
}

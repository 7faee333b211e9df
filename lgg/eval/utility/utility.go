// Package utility measures how well what is learnt on a synthetic graph works on its original.
//
// Start with [Transfer], for the classes of nodes, or [Link], for edges. [Compare]
// sums up the rows of several models, and says whether the synthetic graph would pick the right one.
// [CrossValidate] judges one finished synthetic graph, and weighs rare classes.
// [TypedMeasures] lists the measures for a typed graph.
package utility

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
)

func percentage(key, title string, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Utility, Goal: goal, Unit: result.Percent, Decimals: 1}
}

// checkTransfer returns an error unless the graphs pass a check, and a GNN
// that is trained on the last can be applied to the first.
func checkTransfer(check func(*graph.Graph) error, graphs ...*graph.Graph) error {
	for _, g := range graphs {
		if err := check(g); err != nil {
			return err
		}
	}
	if ours, theirs := graphs[0].Features().Cols, graphs[len(graphs)-1].Features().Cols; ours != theirs {
		return fmt.Errorf("the original has %d features and the synthetic graph %d", ours, theirs)
	}
	return nil
}

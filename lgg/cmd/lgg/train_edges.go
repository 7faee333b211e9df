package main

import (
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
)

// edgeFlags turn lgg train from the nodes' classes to the rows of a graph's only relation,
// or of the one that --relation keeps.
type edgeFlags struct {
	column, as string
	future     bool
}

func newEdgeFlags(cmd *cobra.Command) *edgeFlags {
	e, flags := &edgeFlags{}, cmd.Flags()
	flags.StringVar(&e.column, "edge-column", "", "predict this `column` of a typed graph's edges from their ends")
	flags.StringVar(&e.as, "as", "",
		"what to predict of the --edge-column: `number|category|sign` (default: by its kind)")
	flags.BoolVar(&e.future, "future-links", false, "predict a timed relation's next links, beside EdgeBank")
	return e
}

// task returns what the flags ask for, or nil for a classifier of nodes.
func (e *edgeFlags) task(savePath string) (edge.Task, error) {
	switch {
	case e.column != "" && e.future:
		return nil, errors.New("give either --edge-column or --future-links")
	case e.as != "" && e.column == "":
		return nil, errors.New("--as needs --edge-column")
	case e.column == "" && !e.future:
		return nil, nil
	case savePath != "":
		return nil, errors.New("--save keeps only a classifier of nodes")
	case e.future:
		return edge.Future{}, nil
	}
	return edge.Column{Name: e.column, As: edge.Kind(e.as)}, nil
}

func describeEdgeTraining(trained lgg.TrainedOnEdges, spent time.Duration) (object, string) {
	t, scores := trained.Model.Training(), object{}
	for _, p := range trained.Predictors {
		values := object{}
		for i, metric := range trained.Metrics {
			values.setValue(metric.Key, p.Values[i])
		}
		scores[p.Key] = values
	}
	key, text := "scores", trained.Table().String()+"\n"
	if trained.Native {
		key = "native_scores"
		text += "These rows are synthetic, and are no guide to real ones. Add --test-on REAL for its scores.\n"
	}
	text += fmt.Sprintf("Kept epoch %d of %d; %.1f s in all, on %s", t.Best, len(t.Epochs), spent.Seconds(), t.Backend)
	return object{
		key: scores, "test_rows": trained.Rows, "backend": t.Backend, "epochs": len(t.Epochs), "best_epoch": t.Best,
		"seconds": spent.Seconds(),
	}, text
}

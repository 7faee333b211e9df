package main

import (
	"context"
	"fmt"
	"math"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// Initial weights and dropout are the same on any device, so over a few epochs losses differ only by rounding.
const checkEpochs, checkTolerance = 5, 1e-3

// An agreement says how far a model's losses on a backend lie from those on the CPU.
type agreement struct {
	Model      string  `json:"model"`
	Backend    string  `json:"backend"`
	Reference  string  `json:"reference"`
	Difference float64 `json:"difference"`
}

func (e deviceTest) check(ctx context.Context) (checks []agreement, err error) {
	ctx, task := progress.Start(ctx, "Checking against the CPU", len(e.models))
	defer task.End()
	path, err := e.write(ctx, madeup.Size{Name: "small", Nodes: 1000, Edges: 4000, Features: 32, Classes: 5})
	if err != nil {
		return nil, err
	}
	for i, model := range e.models {
		task.Report(i, model)
		got, err := e.train(ctx, e.device, e.plugin, model, path, 32, checkEpochs)
		if err != nil {
			return nil, err
		}
		want, err := e.train(ctx, "cpu", "", model, path, 32, checkEpochs)
		if err != nil {
			return nil, err
		}
		a, err := compareLosses(model, got, want)
		if err != nil {
			return nil, err
		}
		checks = append(checks, a)
	}
	return checks, nil
}

func compareLosses(model string, got, want trainingReport) (agreement, error) {
	a := agreement{Model: model, Backend: got.Backend, Reference: want.Backend}
	for i, loss := range want.Losses {
		a.Difference = max(a.Difference, math.Abs(got.Losses[i]-loss)/loss)
	}
	if !(a.Difference <= checkTolerance) {
		return a, fmt.Errorf("the losses of %s are %.6g on %s, but %.6g on %s", model, got.Losses, got.Backend,
			want.Losses, want.Backend)
	}
	return a, nil
}

func checkTable(checks []agreement) figure.Table {
	t := figure.Table{
		Header: []string{"Model", "Largest relative difference in loss"},
		Notes: []string{
			fmt.Sprintf("%s agrees with %s over %d epochs, within %g.", checks[0].Backend, checks[0].Reference,
				checkEpochs, checkTolerance),
		},
	}
	for _, a := range checks {
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: a.Model}, {Text: fmt.Sprintf("%.1e", a.Difference), Numeric: true},
		})
	}
	return t
}

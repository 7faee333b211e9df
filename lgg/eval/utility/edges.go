package utility

import (
	"cmp"
	"context"
	"errors"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/gnn/edge"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// EdgeColumn trains a model of an [edge.Column] on the synthetic graph, and scores it on the original's test rows,
// which it describes by the original's other rows. The baseline is the same model trained on those other rows.
// The score of one answer for all rows stands beside it, the same for every synthetic graph.
//
// The column is taken for numbers, unless its As says otherwise.
type EdgeColumn struct {
	edge.Column
	Training gnn.Options `json:"training"`
}

// Name returns "edge_", and the names of the relation, if it is given, and of the column.
func (c EdgeColumn) Name() string {
	name := "edge_" + c.Column.Name
	if c.Relation != "" {
		name = "edge_" + c.Relation + "_" + c.Column.Name
	}
	if c.As == edge.Sign {
		name += "_sign"
	}
	return name
}

func (c EdgeColumn) rowMeasure() rowMeasure {
	c.As = cmp.Or(c.As, edge.Number)
	m := rowMeasure{task: c.Column, training: c.Training, name: c.Name(), all: c.As.Metrics()}
	m.subject = strings.TrimPrefix(c.Relation+": "+c.Column.Name, ": ")
	m.shown = []shown{
		{"model", "accuracy", true}, {"model", "auc", true}, {"overall", "accuracy", false},
	}
	if c.As == edge.Number {
		m.shown = []shown{
			{"model", "r2", true}, {"model", "rank_correlation", true},
			{"model", "rmse", false}, {"overall", "rmse", false},
		}
	}
	if c.As == edge.Sign {
		m.subject += "'s sign"
	}
	return m
}

// Metrics describes R², the rank correlation and the RMSE of a number, or the accuracy and the AUC of a category.
// The last is the RMSE or the accuracy of one answer for all rows.
func (c EdgeColumn) Metrics() []result.Metric { return c.rowMeasure().metrics() }

// Withhold implements [eval.Withholder].
func (c EdgeColumn) Withhold(original *graph.Graph, src random.Source) *graph.Graph {
	return c.rowMeasure().task.Withhold(original, src)
}

// Score implements [eval.Measure].
func (c EdgeColumn) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	return c.rowMeasure().score(ctx, c, original, synthetic, src)
}

// FutureLinks trains a model of the [edge.Future] on the synthetic graph, and scores it on the original's latest
// rows, given the original's earlier ones. The baseline is the same model trained on those earlier rows.
// EdgeBank, which learns nothing, stands beside it, the same for every synthetic graph.
type FutureLinks struct {
	edge.Future
	Training gnn.Options `json:"training"`
}

// Name returns "future", and the relation's name if it is given.
func (f FutureLinks) Name() string { return strings.TrimSuffix("future_"+f.Relation, "_") }

func (f FutureLinks) rowMeasure() rowMeasure {
	return rowMeasure{
		task: f.Future, training: f.Training, name: f.Name(), all: f.Future.Metrics(),
		subject: "Future " + cmp.Or(f.Relation, "links"),
		shown: []shown{
			{"model", "ap", true}, {"model", "historical_ap", true},
			{"edgebank", "ap", false}, {"edgebank", "historical_ap", false},
		},
	}
}

// Metrics describes the average precision against random and historical negatives, and then EdgeBank's.
func (f FutureLinks) Metrics() []result.Metric { return f.rowMeasure().metrics() }

// Score implements [eval.Measure].
func (f FutureLinks) Score(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	return f.rowMeasure().score(ctx, f, original, synthetic, src)
}

// A rowMeasure reports some of a task's scores.
type rowMeasure struct {
	task          edge.Task
	training      gnn.Options
	name, subject string
	all           []result.Metric // The task's.
	shown         []shown
}

// A shown names one of the [edge.Scores].
type shown struct {
	predictor, metric string
	ranked            bool
}

func (m rowMeasure) metrics() (metrics []result.Metric) {
	baselines := map[string]string{"overall": " of guessing", "edgebank": " of EdgeBank"}
	for _, s := range m.shown {
		for _, metric := range m.all {
			if metric.Key != s.metric {
				continue
			}
			if baseline := baselines[s.predictor]; baseline != "" {
				metric.Key, metric.Title = s.predictor+"_"+metric.Key, metric.Title+baseline
			}
			metric.Key, metric.Title = m.name+"_"+metric.Key, m.subject+", "+metric.Title
			if !s.ranked {
				metric.Goal = result.Unranked
			}
			metrics = append(metrics, metric)
		}
	}
	return metrics
}

func (m rowMeasure) score(
	ctx context.Context, measure eval.Measure, original, synthetic *graph.Graph, src random.Source,
) ([]result.Value, error) {
	if original.Typed() && !synthetic.Typed() {
		return eval.Undefined(measure, errPlain.Error()), nil
	}
	scores, err := m.test(ctx, original, synthetic, src)
	if errors.As(err, new(edge.UnfitError)) {
		return eval.Undefined(measure, err.Error()), nil
	}
	if err != nil {
		return nil, err
	}
	var values []result.Value
	for _, s := range m.shown {
		values = append(values, scores.Value(s.predictor, s.metric))
	}
	return values, nil
}

func (m rowMeasure) test(
	ctx context.Context, original, synthetic *graph.Graph, src random.Source,
) (edge.Scores, error) {
	if err := m.task.Check(original, src); err != nil {
		return edge.Scores{}, err
	}
	if synthetic == original {
		synthetic = m.task.Withhold(original, src)
	}
	model, err := m.task.Train(ctx, synthetic, m.training, src)
	if err != nil {
		return edge.Scores{}, err
	}
	return model.Test(ctx, original, src)
}

package edge

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// Scores say how well a model and some baselines predict the same rows.
type Scores struct {
	Subject    string // What was predicted, such as "rating in ratings".
	Rows       int    // How many were tested.
	Metrics    []result.Metric
	Predictors []Predictor // The model comes first.
}

// A Predictor is a model or a baseline, with a value for each of the metrics.
type Predictor struct {
	Key, Title string
	Values     []result.Value
}

const modelKey, modelTitle = "model", "MLP"

// Value returns a predictor's value of a metric, both by their keys: Value("model", "rmse").
func (s Scores) Value(predictor, metric string) result.Value {
	for _, p := range s.Predictors {
		for i, m := range s.Metrics {
			if p.Key == predictor && m.Key == metric {
				return p.Values[i]
			}
		}
	}
	return result.Undefined(fmt.Sprintf("there is no %s of %s", prose.Quote(metric), prose.Quote(predictor)))
}

// Table has a row for each predictor, and a column for each metric.
func (s Scores) Table() figure.Table {
	t := figure.Table{Header: []string{"Predictor"}}
	t.Caption = fmt.Sprintf("Predicting %s, on %s", s.Subject, prose.Count(s.Rows, "test row"))
	for _, m := range s.Metrics {
		t.Header = append(t.Header, m.Heading())
	}
	for _, p := range s.Predictors {
		row := []figure.Cell{{Text: p.Title}}
		for i, m := range s.Metrics {
			cell := figure.Cell{Text: "–", Numeric: true}
			if x, ok := p.Values[i].Float(); ok {
				cell.Text, cell.Value = prose.Number(m.Shown(x), m.Decimals), new(m.Shown(x))
			}
			row = append(row, cell)
		}
		t.Rows = append(t.Rows, row)
	}
	return t
}

// Show gives a notebook the table.
func (s Scores) Show() []any { return []any{s.Table()} }

func share(key, title string) result.Metric {
	return result.Metric{
		Key: key, Title: title, Aspect: result.Utility, Goal: result.Higher, Unit: result.Percent, Decimals: 1,
	}
}

func number(key, title string, goal result.Goal) result.Metric {
	return result.Metric{Key: key, Title: title, Aspect: result.Utility, Goal: goal, Decimals: 3}
}

func showModel(subject string, training gnn.Training) []any {
	return []any{fmt.Sprintf("An MLP that predicts %s.", subject), training}
}

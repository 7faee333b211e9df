package gnn

import (
	"fmt"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Show gives a notebook the model and its size, and how it was trained.
func (c *Classifier) Show() []any {
	if c.module == nil {
		return []any{"The classifier is not trained."}
	}
	text := fmt.Sprintf("%s, with %s, for %s.", Title(c.model),
		prose.Count(len(c.weights), "weight"), prose.Count(len(c.Classes), "class"))
	if len(c.Training.Epochs) == 0 {
		return []any{text}
	}
	return []any{text, c.Training}
}

// Show gives a notebook the epochs and the learning curves.
func (t Training) Show() []any {
	if len(t.Epochs) == 0 {
		return []any{t.History}
	}
	text := fmt.Sprintf("It was trained for %s on %s, and has the weights of epoch %d, counting from 0.",
		prose.Count(len(t.Epochs), "epoch"), t.Backend, t.Best)
	return []any{text, t.History}
}

// String gives the accuracies, beside those of guessing.
func (s Score) String() string {
	if _, defined := s.Accuracy.Float(); !defined {
		return "accuracy " + s.Accuracy.String()
	}
	return fmt.Sprintf("accuracy %s on %s, where guessing has %s; balanced accuracy %s, where guessing has %s",
		s.Accuracy.Percent(), prose.Count(s.Nodes, "node"), s.Guessing.Percent(),
		s.Balanced.Percent(), s.BalancedGuessing.Percent())
}

// Show gives a notebook the accuracies, and each class's recall.
func (s Score) Show() []any {
	type row struct {
		Class  string
		Nodes  int
		Recall string
	}
	var rows []row
	for _, class := range s.Classes {
		rows = append(rows, row{class.Name, class.Nodes, class.Recall.Percent()})
	}
	if rows == nil {
		return []any{s.String()}
	}
	return []any{s.String(), rows}
}

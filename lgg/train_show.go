//go:build !lgg_without_gomlx

package lgg

// Show gives a notebook the real accuracy, or why there is none, and any native one.
func (a Accuracies) Show() []any {
	lines := []any{"On real nodes: " + a.Real.String() + "."}
	if a.Native.Nodes > 0 {
		lines = append(lines,
			"On the synthetic graph's own nodes, which are no guide to real ones: "+a.Native.String()+".")
	}
	return lines
}

// Show gives a notebook the scores, and then the classifier with its learning curves.
func (t Trained) Show() []any { return []any{t.Accuracies, t.Classifier} }

// Show gives a notebook the scores, and then the model with its learning curves.
func (t TrainedOnEdges) Show() []any {
	if t.Native {
		return []any{"These rows are synthetic, and are no guide to real ones.", t.Scores, t.Model}
	}
	return []any{t.Scores, t.Model}
}

package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// accuracyMargin is how much worse the best model may be, and still count as kept.
const accuracyMargin = 0.03

const guessing = "guessing"

const untestedUtility = "Whether models that are trained on it work on the original, because "

func (r *Report) judgeUtility(ctx context.Context, q Request, src random.Source) error {
	original := r.original.EnsureSplit(r.original.Shares(), src.For("split"))
	synthetic := r.synthetic.AlignedWith(original).EnsureSplit(original.Shares(), src.For("stand-in split"))
	if synthetic.Features().Cols != original.Features().Cols {
		r.Untested = append(r.Untested, untestedUtility+"its features are not the original's.")
		return nil
	}
	best, reason := map[string]float64{}, "no model was asked for"
	for _, model := range q.Models {
		transfer := utility.Transfer{Model: model}
		for i, subject := range []eval.Subject{{Role: eval.Original}, {Graph: synthetic}} {
			measurements, err := eval.Run(ctx, transfer, original, subject, src.For(transfer.Name()))
			if err != nil {
				return err
			}
			method, onOriginal := []string{result.Original, Synthetic}[i], measurements[0]
			r.addRows(method, onOriginal)
			if accuracy, ok := onOriginal.Value.Float(); ok {
				best[method] = max(best[method], accuracy)
			} else {
				reason = onOriginal.Value.Reason()
			}
		}
		majority := result.Number(commonestShare(original))
		r.addRows(guessing, result.Measurement{Metric: transfer.Metrics()[0], Value: majority})
	}
	if len(best) < 2 {
		r.Untested = append(r.Untested, untestedUtility+reason+".")
		return nil
	}
	r.note(best[Synthetic] >= best[result.Original]-accuracyMargin, fmt.Sprintf(
		"What a model can learn: the best of those trained on it gives %.0f%% of real nodes their class. "+
			"Trained on the original it is %.0f%%, and by always guessing the commonest class %.0f%%.",
		100*best[Synthetic], 100*best[result.Original], 100*commonestShare(original)))
	rows := r.Rows.Aspect(result.Utility).Renamed(guessing, "Guessing").Renamed(Synthetic, "Synthetic")
	r.sections = append(r.sections, section{
		title: "Utility: do models trained on it work on the original?",
		text: "Each model learns to classify the synthetic graph's nodes, and is tested on a part of the original's. " +
			"The control always guesses the commonest class. " +
			"The generator may have seen the labels of those test nodes, which can flatter it; " +
			"an experiment hides them.",
		tables: []figure.Table{sideBySide(rows)}, figures: []figure.Figure{figure.Metrics(rows)},
	})
	return nil
}

// commonestShare returns the share of the test nodes that are in their largest class.
func commonestShare(g *graph.Graph) float64 {
	sizes := make([]float64, 1+len(g.Labels().Classes))
	nodes := g.Labeled(graph.Test)
	for _, v := range nodes {
		sizes[g.Label(v)]++
	}
	return slices.Max(sizes) / float64(len(nodes))
}

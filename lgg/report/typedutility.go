package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// judgeEdgeTasks trains models of the edges' columns and of future links, for a typed original.
func (r *Report) judgeEdgeTasks(ctx context.Context) error {
	var rows result.Rows
	src := random.Seed(1).For("utility")
	for _, measure := range utility.TypedMeasures(r.original, gnn.Options{}) {
		topic := taskWords(measure)
		if topic == "" {
			continue
		}
		var scores [2][]result.Measurement
		for side, subject := range []eval.Subject{{Role: eval.Original}, {Graph: r.synthetic}} {
			var err error
			if scores[side], err = eval.Run(ctx, measure, r.original, subject, src); err != nil {
				return err
			}
			method := []string{result.Original, Synthetic}[side]
			r.addRows(method, scores[side]...)
			rows = append(rows, r.Rows[len(r.Rows)-len(scores[side]):]...)
		}
		r.judgeTask(topic, scores)
	}
	if rows != nil {
		r.sections = append(r.sections, section{
			title: "Utility: can models of the links be trained on it?",
			text: "Each model learns from one graph's rows, and is tested on real rows that the original's model " +
				"did not see. Guessing gives one answer for all rows, and EdgeBank expects a pair again if it has " +
				"seen it. The generator may have seen the test rows, which can flatter it; an experiment hides them.",
			tables: []figure.Table{sideBySide(rows)},
		})
	}
	return nil
}

// taskWords names what a measure predicts of the edges, or is empty for another measure.
func taskWords(measure eval.Measure) string {
	of := func(relation string) string {
		if relation == "" {
			return ""
		}
		return " in " + prose.Quote(relation)
	}
	switch m := measure.(type) {
	case utility.EdgeColumn:
		return "predicting " + prose.Quote(m.Column.Name) + of(m.Relation)
	case utility.FutureLinks:
		return "predicting future links" + of(m.Relation)
	}
	return ""
}

// judgeTask goes by the ranked score in which the copy's model falls furthest short. It is kept within
// [accuracyMargin], and lost beyond twice that.
func (r *Report) judgeTask(topic string, scores [2][]result.Measurement) {
	worst, shortfall := -1, 0.0
	for i, m := range scores[0] {
		own, known := m.Value.Float()
		other, found := scores[1][i].Value.Float()
		switch {
		case m.Metric.Goal == result.Unranked || !known:
		case !found:
			r.lose(trainingModels, topic, fmt.Sprintf("%s: %s.", capitalized(topic), scores[1][i].Value.Reason()))
			return
		case worst < 0 || own-other > shortfall:
			worst, shortfall = i, own-other
		}
	}
	if worst < 0 {
		i := slices.IndexFunc(scores[0], func(m result.Measurement) bool { return m.Value.Reason() != "" })
		r.Untested = append(r.Untested, fmt.Sprintf("%s, because %s.", capitalized(topic), scores[0][i].Value.Reason()))
		return
	}
	if !slices.ContainsFunc(scores[0], isLearnt) {
		r.Untested = append(r.Untested, capitalized(topic)+", because there is nothing to learn: even trained on "+
			"the original, a model does little better than guessing.")
		return
	}
	j := judgement{purpose: trainingModels, outcome: kept, topic: topic}
	if shortfall > 2*accuracyMargin {
		j.outcome = lost
	} else if shortfall > accuracyMargin {
		j.outcome = unsure
	}
	heading := scores[0][worst].Metric.Heading()
	j.sentence = fmt.Sprintf("%s: a model trained on it scores %s on real rows, and the original's %s, in %s.",
		capitalized(topic), inWords(scores[1][worst]), inWords(scores[0][worst]),
		strings.TrimSpace(heading[strings.LastIndex(heading, ",")+1:]))
	r.record(j)
}

// isLearnt reports whether a score is so far above guessing that a model which learnt nothing would count as lost.
// Historical negatives are left out: where no pair repeats, they are known without learning.
func isLearnt(m result.Measurement) bool {
	key := m.Metric.Key
	score, known := m.Value.Float()
	switch {
	case !known || m.Metric.Goal == result.Unranked || strings.HasSuffix(key, "_historical_ap"):
		return false
	case strings.HasSuffix(key, "_auc") || strings.HasSuffix(key, "_ap"):
		return score-0.5 > 2*accuracyMargin
	}
	return strings.HasSuffix(key, "_r2") && score > 2*accuracyMargin
}

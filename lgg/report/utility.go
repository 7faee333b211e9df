package report

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/utility"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// accuracyMargin is how much balanced accuracy the best model may lose, and still count as kept.
const accuracyMargin = 0.03

// guessing is the method in the rows of the control that always guesses the commonest class.
const guessing = "guessing"

const untestedUtility = "Whether models that are trained on it work on the original, because "

// judgeUtility draws from a fixed stream, so that its outcome depends on the two graphs alone.
func (r *Report) judgeUtility(ctx context.Context, q Request, _ random.Source) error {
	if err := r.judgeClassifiers(ctx, q); err != nil {
		return err
	}
	return r.judgeEdgeTasks(ctx)
}

func (r *Report) judgeClassifiers(ctx context.Context, q Request) error {
	original, synthetic := r.original, r.synthetic
	if !slices.ContainsFunc(q.Models, gnn.ReadsTypes) {
		original, synthetic = original.Plain(), synthetic.Plain()
	}
	study, err := utility.CrossValidate(ctx, original, synthetic, q.Models, random.Seed(1).For("utility"))
	if err != nil {
		return err
	}
	lacksAClass := r.judgeLackingClasses()
	if study.Untested != "" && r.original.Typed() {
		r.Untested = append(r.Untested,
			"Whether the records' classes can be learnt from it, because "+study.Untested+".")
		return nil
	}
	if study.Untested != "" {
		r.Untested = append(r.Untested, untestedUtility+study.Untested+".")
		return nil
	}
	r.showStudy(study, q.Models)
	if r.original.Typed() && !original.Typed() {
		r.sections[len(r.sections)-1].text += " " + r.original.SkeletonNote("Each model")
	}
	if !beatsGuessing(study.Original.Best()) {
		r.Untested = append(r.Untested, fmt.Sprintf(untestedUtility+"there is nothing to learn, as far "+
			"as these nodes can tell: even trained on the original, the best has a balanced accuracy of %s, "+
			"and guessing has %s.",
			study.Original.Best().Balanced.Percent(), study.Original.Best().BalancedGuessing.Percent()))
		return nil
	}
	r.record(learning(study, lacksAClass))
	return nil
}

// learning judges what a model can learn. It is not kept if a class is lacking or unlearnt, whatever the mean.
func learning(study utility.Study, lacksAClass bool) judgement {
	j := judgement{purpose: trainingModels, outcome: shortfallOutcome(study), topic: "what a model can learn"}
	j.sentence = fmt.Sprintf("What a model can learn: the best of those trained on it has a balanced accuracy "+
		"of %s on real nodes. Trained on the original it has %s, and guessing has %s.",
		study.Synthetic.Best().Balanced.Percent(), study.Original.Best().Balanced.Percent(),
		study.Original.Best().BalancedGuessing.Percent())
	if unlearnt := unlearntClasses(study); unlearnt != nil {
		j.outcome = lost
		j.sentence += " It recognises under half as many nodes of " + classList(unlearnt) + "."
	} else if lacksAClass && j.outcome != lost {
		j.outcome = lost
		j.sentence += " But it never predicts a class that the synthetic graph lacks."
	}
	if j.outcome == lost {
		j.remedy = "Use a generator that keeps how the classes depend on the columns and links, such as mosaic, " +
			"and name the column of classes with --label. For a private generator, raise epsilon."
	}
	return j
}

// shortfallOutcome is lost if the whole interval of the shortfall is above the margin, or above half of the
// original's lead over guessing. It is kept if the whole is below the margin, or if it reaches 0, as it does for 39
// honest second draws in 40. So that few nodes or a weak original cannot pass for that, the model must also beat
// guessing and keep three quarters of the lead.
func shortfallOutcome(study utility.Study) outcome {
	shortfall, _ := study.Shortfall.Float()
	low, high := study.Shortfall.Bounds()
	lead := leadOverGuessing(study.Original.Best())
	switch {
	case low > min(accuracyMargin, lead/2):
		return lost
	case (high <= accuracyMargin || low <= 0) && shortfall <= lead/4 && beatsGuessing(study.Synthetic.Best()):
		return kept
	}
	return unsure
}

func leadOverGuessing(s gnn.Score) float64 {
	score, _ := s.Balanced.Float()
	guess, _ := s.BalancedGuessing.Float()
	return score - guess
}

// beatsGuessing asks for a lead of about three standard errors, which is half as much again as the interval reaches.
func beatsGuessing(s gnn.Score) bool {
	score, _ := s.Balanced.Float()
	low, _ := s.Balanced.Bounds()
	return leadOverGuessing(s) > 1.5*(score-low)
}

// unlearntClasses returns those whose recall is under half of the original's, even between the intervals' nearest ends.
func unlearntClasses(study utility.Study) (names []string) {
	for i, class := range study.Original.Best().Classes {
		least, _ := class.Recall.Bounds()
		if _, most := study.Synthetic.Best().Classes[i].Recall.Bounds(); most < least/2 {
			names = append(names, class.Name)
		}
	}
	return names
}

// judgeLackingClasses names the real classes that no synthetic node has, and reports whether any is large enough to
// be scored. An honest second draw often lacks a smaller one.
func (r *Report) judgeLackingClasses() bool {
	if r.original.Features().Cols == 0 && !r.original.Typed() {
		return false
	}
	present, labels := map[string]bool{}, r.synthetic.WithClassNamesOf(r.original).Labels()
	for class, size := range labels.Sizes() {
		present[labels.Classes[class]] = size > 0
	}
	var large, small, unscored []string
	for class, size := range r.original.Labels().Sizes() {
		switch name := r.original.Labels().Classes[class]; {
		case size == 0:
		case size >= utility.Folds && !present[name]:
			large = append(large, name)
		case !present[name]:
			small = append(small, name)
		case size < utility.Folds:
			unscored = append(unscored, name)
		}
	}
	if unscored != nil {
		r.Untested = append(r.Untested, fmt.Sprintf(
			"Whether a model can learn %s, with fewer than %d real nodes.", classList(unscored), utility.Folds))
	}
	j := judgement{purpose: trainingModels, outcome: lost, topic: "some of the classes that a model should learn"}
	if large == nil {
		j.outcome = unsure
	}
	if lacking := slices.Concat(large, small); lacking != nil {
		j.sentence = "No model can learn " + classList(lacking) + " from it, since it has no such node."
		j.remedy = "Generate more nodes, or lower min_group, which protects small classes less."
		r.record(j)
	}
	return large != nil
}

func classList(names []string) string {
	if len(names) == 1 {
		return "the class " + prose.List(names)
	}
	return "the classes " + prose.List(names)
}

func utilityScore(key, title string, value result.Value) result.Measurement {
	metric := result.Metric{Key: key, Title: title, Aspect: result.Utility, Unit: result.Percent, Decimals: 1}
	return result.Measurement{Metric: metric, Value: value}
}

// showStudy adds the study's rows and its section.
func (r *Report) showStudy(study utility.Study, models []gnn.Model) {
	best := study.Original.Best()
	guess := gnn.Score{Accuracy: best.Guessing, Balanced: best.BalancedGuessing}
	scores := map[string]utility.Scores{
		Synthetic: study.Synthetic, result.Original: study.Original,
		guessing: {Models: slices.Repeat([]gnn.Score{guess}, len(models))},
	}
	for _, method := range []string{Synthetic, result.Original, guessing} {
		add := func(key, title string, s gnn.Score) {
			r.addRows(method,
				utilityScore("balanced_"+key, title+", balanced accuracy", s.Balanced),
				utilityScore(result.TransferPrefix+key, title+", plain accuracy", s.Accuracy))
		}
		add("best", "Best model", scores[method].Best())
		for i, model := range models {
			add(settings.Label(model), gnn.Title(model), scores[method].Models[i])
		}
	}
	r.sections = append(r.sections, section{
		title: "Utility: do models trained on it work on the original?",
		text: fmt.Sprintf("Each model learns to classify one graph's nodes, and is tested on %s from which "+
			"it did not learn. Balanced accuracy is the share of a class that it recognises, averaged over the "+
			"classes, so a rare class counts as much as a common one. The best model is chosen by validation, "+
			"and the control always guesses the commonest class. Brackets give 95%% intervals. "+
			"The best from the original is %s, and from the synthetic graph %s. The first leads by %s. "+
			"The generator may have seen the classes of the test nodes, which can flatter it; "+
			"an experiment hides them.",
			prose.Count(best.Nodes, "real node"), gnn.Title(models[study.Original.Chosen]),
			gnn.Title(models[study.Synthetic.Chosen]), study.Shortfall.Percent()),
		tables: []figure.Table{
			sideBySide(r.Rows.Aspect(result.Utility).Renamed(guessing, "Guessing")), r.recallTable(study),
		},
	})
	r.addRows(Synthetic, utilityScore("balanced_shortfall", "Shortfall in balanced accuracy", study.Shortfall))
}

// recallTable gives the best models' recall of the rarest classes.
func (r *Report) recallTable(study utility.Study) figure.Table {
	const most = 12
	var rows result.Rows
	add := func(method string, s gnn.Score) {
		classes := slices.Clone(s.Classes)
		slices.SortStableFunc(classes, func(a, b gnn.ClassScore) int { return cmp.Compare(a.Nodes, b.Nodes) })
		for _, class := range classes[:min(most, len(classes))] {
			title := fmt.Sprintf("%s, %s", prose.Quote(class.Name), prose.Count(class.Nodes, "test node"))
			rows = append(rows, result.Row{Method: method}.With(utilityScore(class.Name, title, class.Recall)))
		}
	}
	add(Synthetic, study.Synthetic.Best())
	add(result.Original, study.Original.Best())
	t := sideBySide(rows)
	t.Caption = "The share of each class that the best model recognises, from the rarest"
	return t
}

package report

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/distort"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// plainStatistics are those that the first page names.
var plainStatistics = []struct{ key, words string }{
	{"nodes", "the number of records"},
	{"mean_degree", "the number of links per record"},
	{"edge_distribution_entropy", "how evenly the links are shared among the records"},
	{"average_clustering", "how often two records that are linked to a third are linked themselves"},
	{"triangles", "the number of triangles (three records all linked to each other)"},
	{"largest_component_nodes", "the size of the largest group that chains of links join"},
	{homophilyKey, "the share of links within a class"},
}

const homophilyKey = "edge_homophily"

const rewired = "rewired"

func (r *Report) judgeFidelity(ctx context.Context, _ Request, src random.Source) error {
	if len(r.original.NodeSets()) <= 1 { // The skeleton of several sets would mislead.
		if err := r.judgeSkeleton(ctx, src); err != nil {
			return err
		}
	}
	if r.original.Typed() {
		return r.judgeTyped(ctx)
	}
	if r.synthetic.Typed() {
		r.Untested = append(r.Untested, "The copy's directions, times and tables, since the original was read as a "+
			"plain graph. "+r.synthetic.SkeletonNote("The comparison"))
	}
	if err := r.judgeColumns(ctx); err != nil {
		return err
	}
	r.judgeClasses()
	r.judgeWeights()
	return r.judgeFeatures(ctx)
}

// judgeSkeleton compares the two graphs as simple and undirected ones.
func (r *Report) judgeSkeleton(ctx context.Context, src random.Source) error {
	bare, _ := r.original.Plain().WithFeatures(graph.Matrix{})
	control, _, err := gen.Generate(ctx, distort.Distortion{Rewire: new(1.0)}, bare, 0, src)
	if err != nil {
		return err
	}
	sampling := random.Seed(1) // Of a large graph's statistics. What is kept must not depend on the report's seed.
	methods := []string{result.Original, Synthetic, rewired}
	for i, subject := range []eval.Subject{{Role: eval.Original}, {Graph: r.synthetic}, {Graph: control}} {
		measurements, err := eval.Run(ctx, fidelity.Statistics{}, r.original, subject, sampling)
		if err != nil {
			return err
		}
		r.addRows(methods[i], measurements...)
	}
	if err := r.judgeStatistics(ctx); err != nil {
		return err
	}
	graphs := []*graph.Graph{
		r.original.Plain().WithOrigin(graph.Origin{}).WithName("Original"),
		r.synthetic.Plain().WithOrigin(graph.Origin{Method: Synthetic}).WithName("Synthetic"),
	}
	r.sections = append(r.sections, section{
		title: "Fidelity: does it look like the original?",
		text: strings.TrimSpace("The control is the original with all its links rewired at random: it shows what " +
			"each node's number of links explains by itself. The nearer to the original is in bold. " +
			r.original.SkeletonNote("This section")),
		tables:   []figure.Table{sideBySide(r.Rows.Aspect(result.Fidelity).Renamed(rewired, "Control"))},
		compared: graphs,
	})
	return nil
}

func (r *Report) judgeStatistics(ctx context.Context) error {
	values := map[string][2]result.Value{}
	for _, s := range plainStatistics {
		values[s.key] = [2]result.Value{
			r.Rows.Summary(result.Original, s.key).Mean, r.Rows.Summary(Synthetic, s.key).Mean,
		}
	}
	outcomes, err := fidelity.JudgeStatistics(ctx, [2]*graph.Graph{r.original, r.synthetic}, values)
	if err != nil {
		return err
	}
	for _, s := range plainStatistics {
		metric := r.Rows.Metric(s.key)[0].Metric
		shown := func(x float64) string { return prose.Number(metric.Shown(x), metric.Decimals) + string(metric.Unit) }
		want, known := values[s.key][0].Float()
		got, found := values[s.key][1].Float()
		j := judgement{purpose: studyingLinks, outcome: lost, topic: s.words}
		var detail string
		switch {
		case !known, s.key == "triangles" && len(r.original.Relations()) == 1: // Its relation has that figure.
			continue
		case !found:
			detail = "the copy has no such figure."
		case s.key == homophilyKey && usedClasses(r.synthetic) == 1 && usedClasses(r.original) > 1:
			detail = "that is all of them, since the copy has only one class."
		default:
			j.outcome = outcomeOf(outcomes[s.key])
			detail = fmt.Sprintf("%s, where the original has %s.", shown(got), shown(want))
		}
		if j.outcome == kept && math.Abs(got-want) > fidelity.StatisticMargin*want {
			detail += " Chance alone makes such a difference."
		}
		if s.key == "nodes" {
			j.remedy = "Make the copy again without --nodes, so that it has the original's size."
		}
		j.sentence = strings.ToUpper(s.words[:1]) + s.words[1:] + ": " + detail
		r.record(j)
	}
	return nil
}

func outcomeOf(o fidelity.Outcome) outcome {
	return map[fidelity.Outcome]outcome{fidelity.Kept: kept, fidelity.Unsure: unsure, fidelity.Lost: lost}[o]
}

// lose records a loss for which no remedy is known.
func (r *Report) lose(p purpose, topic, sentence string) {
	r.record(judgement{purpose: p, outcome: lost, sentence: sentence, topic: topic})
}

// judgeClasses covers labels that are in no column of the node table.
func (r *Report) judgeClasses() {
	if r.original.Table().Label != "" {
		return
	}
	switch own, other := usedClasses(r.original), usedClasses(r.synthetic); {
	case own > 0 && other == 0:
		r.lose(trainingModels, "the classes", "The records' classes: no record of the copy has one.")
	case own > 1 && other == 1:
		r.lose(trainingModels, "the classes",
			fmt.Sprintf("The records' classes: the copy has one, where the original has %d.", own))
	}
}

func usedClasses(g *graph.Graph) int {
	return len(slices.DeleteFunc(g.Labels().Sizes(), func(size int) bool { return size == 0 }))
}

func (r *Report) judgeWeights() {
	switch {
	case !weightsVary(r.original):
	case !r.synthetic.Weighted():
		r.lose(studyingLinks, "the links' weights", "The links' weights: the copy has none.")
	case !weightsVary(r.synthetic):
		r.lose(studyingLinks, "the links' weights", "The links' weights: in the copy they are all the same.")
	default:
		r.Untested = append(r.Untested, "Whether the links' weights are like the original's.")
	}
}

func weightsVary(g *graph.Graph) bool {
	least, most := math.Inf(1), math.Inf(-1)
	for v := range g.NumNodes() {
		for _, weight := range g.Weights(v) {
			least, most = min(least, weight), max(most, weight)
		}
	}
	return least < most
}

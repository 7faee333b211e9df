package lgg_test

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// judgeFiles evaluates a folder of files as the command does.
func judgeFiles(
	t *testing.T, original *graph.Graph, files madeup.Folder, aspects []result.Aspect, options ...lgg.LoadOption,
) *report.Report {
	t.Helper()
	dir := t.TempDir()
	check.Must(files.Write(dir))
	synthetic := check.Must(lgg.LoadStandIn(t.Context(), dir, original, options...))
	return check.Must(lgg.Evaluate(t.Context(), original, synthetic, lgg.Evaluation{Aspects: aspects}))
}

var onlyPrivacy = []result.Aspect{result.Privacy}

func TestASecondBankIsHandedOverAndTheBankItselfIsNot(t *testing.T) {
	g, second := realtyped.Bank(t, 30, 1), madeup.Bank(30, random.Seed(2))
	r := judgeFiles(t, g, second, []result.Aspect{result.Fidelity, result.Privacy})
	check.Equal(t, "the verdict, with the same schema and public tables", r.Verdict, report.NoneFound)
	check.Says(t, r.String(), `In "transfers"`, "The history of a pair: ", "A record's sequence of events: ")
	dir := filepath.Join(t.TempDir(), "out")
	check.OK(t, r.HandOver(dir))
	for name, text := range second {
		check.Equal(t, name, string(check.Must(os.ReadFile(filepath.Join(dir, name)))), text)
	}
	page := filepath.Join(t.TempDir(), "report.html")
	check.OK(t, r.Save(page))
	sheet := string(check.Must(os.ReadFile(filepath.Join(dir, "README.html"))))
	check.Says(t, sheet, "transfers: amount", "accounts: owner")
	own := judgeFiles(t, g, madeup.Bank(30, random.Seed(1)), []result.Aspect{result.Fidelity, result.Privacy})
	check.Fails(t, own.HandOver(filepath.Join(t.TempDir(), "out")), "a leak was found")
	check.Says(t, strings.Join(own.Copied, " "), `transfers.csv" is an exact copy`)
	shown := sheet + string(check.Must(os.ReadFile(page))) + r.String() + own.String()
	for _, row := range strings.Split(madeup.Bank(30, random.Seed(1))["transfers.csv"], "\n")[1:100] {
		if cells := strings.Split(row, ","); strings.Contains(shown, cells[2]) {
			t.Errorf("the time of the real row %s is shown", row)
		}
	}
}

func TestNoPartOfATypedCopyIsHandedOverUnexamined(t *testing.T) {
	first, second := madeup.Bank(20, random.Seed(1)), madeup.Bank(20, random.Seed(2))
	dropping := func(files madeup.Folder) madeup.Folder {
		files = maps.Clone(files)
		files["graph.toml"] += "columns = { amount = \"drop\" }\n"
		return files
	}
	g, office := realtyped.Read(t, first), madeup.Office(12, random.Seed(2))
	office["graph.toml"] += "# Another one.\n"
	without, plain := realtyped.Read(t, dropping(first)), realtyped.Office(t, 12, 1).Plain()
	renamed := maps.Clone(second)
	for name, text := range renamed {
		renamed[name] = strings.Replace(text, "amount", "total", 1)
	}
	for phrase, r := range map[string]*report.Report{
		"could hold what":             judgeFiles(t, without, renamed, onlyPrivacy),
		"Ignored the columns that":    judgeFiles(t, g, dropping(second), onlyPrivacy),
		"the original's schema drops": judgeFiles(t, without, second, onlyPrivacy),
		"Ignored the other relations": judgeFiles(t, g, second, onlyPrivacy, lgg.Relations("transfers")),
		"read as a plain graph":       judgeFiles(t, plain, office, onlyPrivacy),
	} {
		check.Fails(t, r.HandOver(filepath.Join(t.TempDir(), "out")), phrase)
		check.Says(t, strings.Join(r.Decision.Reasons, " "), phrase)
	}
}

func TestAPlainCopyOfATypedGraphIsSaidToHaveLostTheRest(t *testing.T) {
	g := realtyped.Office(t, 30, 1)
	plain := testgraph.Renamed(realtyped.Office(t, 30, 2), random.Seed(1)).Plain()
	e := lgg.Evaluation{Aspects: []result.Aspect{result.Fidelity, result.Utility}, Models: []gnn.Model{gnn.SGC{}}}
	r := check.Must(lgg.Evaluate(t.Context(), g, plain, e))
	check.Says(t, strings.Join(r.Lost, " "), `The directions and times of "messages"`, `The table "messages"`,
		"Predicting future links: the synthetic graph is plain")
	for _, use := range r.Decision.Uses {
		check.Equal(t, use.Purpose, use.Fitness, report.NotGood)
	}
}

func TestAnExperimentGivesAProgramATypedGraphsTablesAndBarsItsCopy(t *testing.T) {
	g, dir := realtyped.Bank(t, 30, 1), t.TempDir()
	check.Must(madeup.Bank(30, random.Seed(2)).Write(filepath.Join(dir, "second")))
	program := func(name, script string) bench.Command {
		return bench.Command{Method: name, Dir: dir, Args: []string{"sh", "-c", script, "sh", "{input}", "{output}"}}
	}
	e := lgg.Experiment{Aspects: []result.Aspect{result.Fidelity, result.Privacy}, Store: t.TempDir(), Keep: true}
	e.Privacy.Quick = true
	e = e.On(g, program("second", `cp second/* "$2"`),
		program("copier", `cp "$1"/* "$2"; cp "$1"/customers.csv "seen-$$.csv"`), gen.SBM{})
	notices := new(check.Notices)
	outcome := check.Must(lgg.Bench(progress.With(t.Context(), notices), e))
	check.Says(t, notices.String(), "sbm sees only the simple undirected skeleton", "The attack membership sees only")
	check.Equal(t, "failed", outcome.Failed, 0)
	check.Equal(t, "leaking", outcome.Leaking(), []string{"copier"})
	check.Equal(t, "recommended", outcome.Recommended(), []string{"second"})
	check.Equal(t, "the copier's times", outcome.Summary("copier", "transfers.time_ks").Values, []float64{0})
	check.Says(t, outcome.Summary("sbm", "transfers.time_ks").Mean.Reason(), "lost this relation")
	if gaps := check.Defined(outcome.Summary(result.RandomGraph, "transfers.pair_rows_ks").Mean); gaps < 0.3 {
		t.Errorf("a random graph's pairs are only %.2f from the original's", gaps)
	}
	hidden := func(path string) bool { return strings.Count(string(check.Must(os.ReadFile(path))), ",\n") == 6 }
	if !slices.ContainsFunc(check.Must(filepath.Glob(filepath.Join(dir, "seen-*.csv"))), hidden) {
		t.Error("the program never got the customers without their six test labels")
	}
	kept := check.Must(lgg.Load(t.Context(), outcome.Kept[0].Path))
	check.Equal(t, "the relations that were kept", len(kept.Relations()), len(g.Relations()))
	check.Equal(t, "computed again", check.Must(lgg.Bench(t.Context(), e)).Computed, 0)
}

func TestATypedGraphsMeasuresAreAppliedToItAlone(t *testing.T) {
	g := realtyped.Office(t, 15, 1)
	e := lgg.Experiment{Aspects: []result.Aspect{result.Fidelity}, Store: t.TempDir()}
	e.Generators = []gen.Generator{gen.SBM{}}
	e.Graphs = []*graph.Graph{g.WithName("a"), realtyped.Office(t, 15, 2).WithName("b"), g.Plain().WithName("plain")}
	var graphs []string
	for _, row := range check.Must(lgg.Bench(t.Context(), e)).Metric("reciprocity") {
		graphs = append(graphs, row.Graph)
	}
	check.Equal(t, "the graphs with a reciprocity", slices.Compact(graphs), []string{"a", "b"})
}

// A typeWatcher is Mosaic, and records the graphs that it is fitted to.
type typeWatcher struct {
	mosaic.Mosaic
	seen *[]*graph.Graph
}

func (w typeWatcher) Fit(ctx context.Context, g *graph.Graph, src random.Source) (gen.Model, error) {
	*w.seen = append(*w.seen, g)
	return w.Mosaic.Fit(ctx, g, src)
}

func TestAnExperimentGivesMosaicTheTypedGraphWithoutItsTestRowsOrLabels(t *testing.T) {
	g, watcher := realtyped.Office(t, 25, 1), typeWatcher{mosaic.Mosaic{MinGroup: 5}, new([]*graph.Graph)}
	e := lgg.Experiment{Aspects: []result.Aspect{result.Fidelity, result.Utility}, Store: t.TempDir()}
	e.Models, e.Training = []gnn.Model{gnn.MetapathSGC{}}, gnn.Options{Epochs: 2, Hidden: 4}
	notices := new(check.Notices)
	outcome := check.Must(lgg.Bench(progress.With(t.Context(), notices), e.On(g, watcher)))
	check.Equal(t, "failed", outcome.Failed, 0)
	method := outcome.Rivals()[0]
	check.Equal(t, "a notice on Mosaic", strings.Contains(notices.String(), method+" sees only"), false)
	check.Near(t, "the times", check.Defined(outcome.Summary(method, "time_ks").Mean), 0, 0.1)
	check.Defined(outcome.Summary(method, "future_ap").Mean)
	all, shares := len(g.Relations()[0].Edges), []float64{}
	for _, seen := range *watcher.seen {
		check.Equal(t, "test labels", len(seen.Labeled(graph.Test)), 0)
		check.Equal(t, "the labels' column", slices.Contains(seen.Table().Names(), g.Table().Label), false)
		shares = append(shares, float64(len(seen.Relations()[0].Edges))/float64(all))
	}
	check.Near(t, "the rows for the labels, two columns and future links", shares, []float64{1, 0.85, 0.85, 0.85}, 0.01)
}

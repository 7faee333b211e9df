// Package report judges one synthetic graph against its original, for someone who must decide whether to share it.
//
// A report opens with a [Decision], and goes on to what is kept, lost, copied and untested, in plain
// words. It holds figures of the original, so it is as private as the original is.
//
// Start with Evaluate in package lgg, which fills in a [Request] and calls [Request.Judge]. Then
// print the [Report], or [Report.Save] it as a page. [Report.HandOver] writes the folder to give away.
package report

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/private"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	keptwork "github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Verdict is what the tests of privacy come to.
type Verdict string

// The verdicts. A leak that is found outweighs a guarantee, which covers only its unit.
const (
	Leak       Verdict = "a leak was found"
	NoneFound  Verdict = "no leak was found by these tests"
	Guaranteed Verdict = "guaranteed"
	NotJudged  Verdict = "privacy was not tested" // That aspect was not asked for.
)

// A Report is the judgement of a synthetic graph. [Report.Save] writes it as a page.
type Report struct {
	Decision   Decision         `json:"decision"`
	Verdict    Verdict          `json:"verdict"`
	Borderline bool             `json:"borderline"`          // Whether the verdict was a close call, either way.
	Guarantee  *dp.Guarantee    `json:"guarantee,omitempty"` // If the owner's ledger holds this very graph.
	Release    *private.Receipt `json:"release,omitempty"`   // Likewise. It has the ledger's total.
	Advice     string           `json:"advice"`              // The decision as a paragraph.
	Declared   []string         `json:"declared"`            // What a release declared public, and so discloses.

	// Each of these is a list of sentences.
	Kept     []string `json:"kept"`
	Lost     []string `json:"lost"`
	Unsure   []string `json:"unsure"` // What differs, though chance might explain it.
	Copied   []string `json:"copied"`
	Untested []string `json:"not_tested"`

	Files    []File            `json:"files"`
	Columns  []fidelity.Column `json:"columns"`
	Findings leak.Findings     `json:"findings"`
	// Relations and Tables compare a typed original's with the synthetic graph's.
	Relations []fidelity.TypedRelation `json:"relations,omitempty"`
	Tables    []fidelity.TypedTable    `json:"tables,omitempty"`
	Rows      result.Rows              `json:"-"` // Of the original, of the method [Synthetic], and of any controls.

	original, synthetic *graph.Graph
	typed               bool // Whether the original is.
	sections            []section
	judgements          []judgement
	alarms              leak.Findings // The findings, with those on whole files and on membership.

	sources     []source
	noSources   error    // Why there are none.
	ignored     []string // What the reader left out of them, a sentence each.
	uncompared  []string // What in them has a real counterpart that was not read, likewise.
	hasOwnSheet bool     // Whether the folder is a release that was handed over.
}

// Synthetic is the method in the rows that are about the graph being judged. It is also their key in JSON.
const Synthetic = "stand-in"

// A section is a part of the page after the first.
type section struct {
	title, text string
	tables      []figure.Table
	// Its figures are made only for the page. Until then a report is plain data, which a notebook can keep.
	compared []*graph.Graph // Those whose adjacency and degrees are drawn.
	paired   []*graph.Graph // The two whose pairs of columns are.
}

// A Request says what to judge, and what else is known of the synthetic graph.
type Request struct {
	Original, Synthetic *graph.Graph
	Aspects             []result.Aspect  // Those that are left out are listed as not tested.
	Models              []gnn.Model      // Whose transfer accuracy is the utility.
	Release             *private.Receipt // If the synthetic graph is known to be a release.
	Generator           gen.Generator    // The one that made it, with its options, if that is known.
	// Refitted holds the concluded membership attacks on the generator, and its costs, if it was at hand.
	Refitted result.Rows
}

// Check returns why the request cannot be judged, if it cannot.
func (q Request) Check() error {
	switch {
	case q.Original == nil || q.Synthetic == nil:
		return errors.New("a report needs both an original and a synthetic graph")
	case q.Original.NumNodes() == 0 || q.Synthetic.NumNodes() == 0:
		return errors.New("a graph has no nodes")
	}
	if first := q.Original.Origin(); (first.Released() || first.Simulated()) && q.Synthetic.Origin().Method == "" {
		return fmt.Errorf("the original was made by %s, and the synthetic graph by no generator; "+
			"give the real graph first", prose.Quote(first.Method))
	}
	return result.CheckAspects(q.Aspects)
}

// Judge measures the synthetic graph. The report depends on the request and src alone.
func (q Request) Judge(ctx context.Context, src random.Source) (*Report, error) {
	if err := q.Check(); err != nil {
		return nil, err
	}
	r := &Report{Verdict: NotJudged, Release: q.Release, original: q.Original, synthetic: q.Synthetic}
	r.Kept, r.Lost, r.Unsure, r.Copied = []string{}, []string{}, []string{}, []string{}
	if err := r.digestFiles(ctx, Synthetic, q.Synthetic); err != nil {
		return nil, err
	}
	if err := r.digestFiles(ctx, result.Original, q.Original); err != nil {
		return nil, err
	}
	if err := r.findSources(ctx); err != nil {
		return nil, err
	}
	if err := r.vouchForSheet(); err != nil {
		return nil, err
	}
	r.Declared = []string{}
	if r.Release != nil {
		r.Guarantee = &r.Release.Guarantee
		r.Declared = append(r.Declared, r.Release.Declared()...)
	}
	r.typed, r.uncompared = q.Original.Typed(), r.findUncompared()
	r.Untested = r.uninspected()
	judge := func(ctx context.Context) (*Report, error) { return new(*r).judge(ctx, q, src) }
	return keptwork.Do(ctx, keptwork.Key{"judge", q, *r, src}, judge)
}

// judge fills in a report that has only its files, whose digests it holds.
func (r *Report) judge(ctx context.Context, q Request, src random.Source) (*Report, error) {
	ctx, task := progress.Start(ctx, "Evaluating", len(result.Aspects()))
	defer task.End()
	judges := []func(context.Context, Request, random.Source) error{
		r.judgeFidelity, r.judgeUtility, r.judgePrivacy, r.judgeCosts,
	}
	for i, aspect := range result.Aspects() {
		task.Report(i, string(aspect))
		if !slices.Contains(q.Aspects, aspect) {
			r.Untested = append(r.Untested, "Its "+string(aspect)+", which was not asked for.")
		} else if err := judges[i](ctx, q, src.For(string(aspect))); err != nil {
			return nil, err
		}
	}
	r.Decision = r.decide(q)
	r.Advice = strings.TrimSpace(r.instruction() + " " + strings.Join(r.Decision.Reasons, " ") + " " + r.terms())
	return r, nil
}

func (r *Report) addRows(method string, measurements ...result.Measurement) {
	for _, m := range measurements {
		r.Rows = append(r.Rows, result.Row{Graph: r.original.Name(), Method: method}.With(m))
	}
}

func (r *Report) judgeCosts(_ context.Context, q Request, _ random.Source) error {
	costs := q.Refitted.Aspect(result.Scalability)
	if costs == nil {
		r.Untested = append(r.Untested, "What it cost to make, which needs the generator.")
		return nil
	}
	r.Rows = append(r.Rows, costs...)
	r.sections = append(r.sections, section{
		title:  "Scalability: what does it cost?",
		text:   "The generator was run once more, in a process of its own.",
		tables: []figure.Table{sideBySide(costs)},
	})
	return nil
}

// sideBySide is [figure.Results] without the ranks, which mean nothing for one method.
func sideBySide(rows result.Rows) figure.Table {
	t := figure.Results(rows.Renamed(Synthetic, "Synthetic"))
	t.Caption = ""
	t.Rows = t.Rows[:min(len(t.Rows), len(rows.Metrics()))]
	return t
}

// Headline gives the verdict as a sentence.
func (r *Report) Headline() string {
	switch r.Verdict {
	case Guaranteed:
		opening := "Guaranteed"
		if r.Release.Total.Strength() == dp.Weak {
			opening = "Weakly guaranteed"
		}
		if r.Release.Total == r.Release.Guarantee {
			return fmt.Sprintf("%s: %v.", opening, r.Release.Total)
		}
		return fmt.Sprintf("%s: %v, with the ledger's other releases.", opening, r.Release.Total)
	case Leak:
		return "A leak was found."
	case NoneFound:
		return "No leak was found by these tests."
	}
	return "Privacy was not tested."
}

package report

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// leakingAUC is the score above which a membership attack counts as a leak, if its interval leaves out 0.5.
const leakingAUC = 0.55

var digestOfNothing = fmt.Sprintf("%x", sha256.Sum256(nil))

func (r *Report) judgePrivacy(ctx context.Context, q Request, src random.Source) (err error) {
	if r.Findings, err = attack.Inspect(ctx, r.original, r.synthetic, src); err != nil {
		return err
	}
	t := figure.Table{Header: []string{"Share (%) of", "Synthetic", "A copy", "Chance"}}
	for _, f := range r.Findings {
		if f.Leak != "" {
			r.Copied = append(r.Copied, f.Leak)
		} else if f.Untested != "" {
			r.Untested = append(r.Untested, fmt.Sprintf("%s: %s.", subjects[f.Key], f.Untested))
		}
		if f.Share.Reason() == "" {
			t.Rows = append(t.Rows, []figure.Cell{
				{Text: f.Title}, percentCell(f.Share, f.Leak != ""), percentCell(f.Copy, false),
				percentCell(f.Chance, false),
			})
		}
	}
	r.sections = append(r.sections, section{
		title: "Privacy: what was copied?",
		text: "Each test stands beside two controls: what a copy of the original scores, and what chance does. " +
			"For rows, chance is how each real row does against the others. " +
			"For graph alignment, the copy has a tenth of its links rewired and chance all of them; " +
			"to align a tenth of the neighbourhoods counts as a leak. A leak is in bold.",
		tables: []figure.Table{t},
	})
	for _, f := range r.Files {
		isOriginal := func(own File) bool { return own.Of != Synthetic && own.SHA256 == f.SHA256 }
		if f.Of == Synthetic && f.SHA256 != digestOfNothing && slices.ContainsFunc(r.Files, isOriginal) {
			r.Copied = append(r.Copied, prose.Quote(f.Name)+" is an exact copy of one of the original's files.")
		}
	}
	r.judgeMembership(q.Refitted.Aspect(result.Privacy))
	if r.Release == nil && r.synthetic.Origin().Released() {
		r.Untested = append(r.Untested,
			"The guarantee that its file claims, because your ledger does not hold this graph "+
				"as a release from this original, with just these files and no other byte.")
	}
	r.Untested = append(r.Untested,
		"What someone could infer with other data of their own, or from several synthetic graphs for one graph.")
	switch {
	case len(r.Copied) > 0:
		r.Verdict = Leak
	case r.Release != nil && r.Release.Total.Strength() != dp.Nominal:
		r.Verdict = Guaranteed
	default:
		r.Verdict = NoneFound
	}
	return nil
}

// subjects name the tests among what was not tested.
var subjects = map[string]string{
	attack.CopiedNames:    "Copied names",
	attack.CopiedExtremes: "Copied outliers",
	attack.Alignment:      "Copied links",
	attack.SameTable:      "Copied rows of the table",
	attack.NearTable:      "Nearly copied rows of the table",
	attack.SameFeatures:   "Copied features",
	attack.NearFeatures:   "Nearly copied features",
}

func percentCell(v result.Value, bold bool) figure.Cell {
	x, _ := v.Float()
	cell := figure.Cell{Text: prose.Number(100*x, 1), Numeric: true, Best: bold}
	if low, high := v.Bounds(); low != high {
		cell.Text += fmt.Sprintf(" (%.1f to %.1f)", 100*low, 100*high)
	}
	return cell
}

func (r *Report) judgeMembership(rows result.Rows) {
	if len(rows.Rivals()) == 0 {
		r.Untested = append(r.Untested, "Whether an attacker can tell who, or which link, was in the original. "+
			"That needs part of the graph to be held out from the generator, "+
			"which a finished file cannot give: name the generator to test it.")
		return
	}
	r.Rows = append(r.Rows, rows...)
	method := rows.Rivals()[0]
	for _, target := range []struct{ key, question string }{
		{attack.NodeMembership, "whether a node was in the original"},
		{attack.EdgeMembership, "whether a link was in the original"},
		{attack.AttributeMembership, "more of a node's class or features if it was in the original"},
	} {
		score := rows.Summary(method, target.key).Mean
		auc, measured := score.Float()
		low, _ := score.Bounds()
		if !measured {
			r.Untested = append(r.Untested,
				fmt.Sprintf("Whether an attacker can tell %s, because %s.", target.question, score.Reason()))
		} else if low > 0.5 && auc > leakingAUC {
			r.Copied = append(r.Copied, fmt.Sprintf("From this generator's synthetic graphs, "+
				"an attacker can tell %s: it is right %.0f times in 100, where a coin is right 50.", target.question,
				100*auc))
		}
	}
	strongest := rows.Where(func(r result.Row) bool { return strings.HasSuffix(r.Metric.Key, "_membership") })
	aucs := rows.Where(func(r result.Row) bool { return strings.HasSuffix(r.Metric.Key, attack.AUCSuffix) })
	r.sections = append(r.sections, section{
		title: "Privacy: who was in the graph?",
		text: "The generator was fitted again, to part of the graph. " +
			"Each attack then tried to tell the records that it saw from others: an AUC of 0.5 is a coin's, " +
			"and 1 is certainty. " +
			"The controls are those records themselves, and a graph of other data. This judges the method, " +
			"and not the file.",
		tables:  []figure.Table{sideBySide(append(strongest, aucs...))},
		figures: []figure.Figure{figure.Metrics(strongest)},
	})
}

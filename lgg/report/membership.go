package report

import (
	"fmt"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
)

// targets are what the membership attacks try to tell.
var targets = []struct{ key, question string }{
	{attack.NodeMembership, "whether a record was in the original"},
	{attack.EdgeMembership, "whether a link was in the original"},
	{attack.AttributeMembership, "more of a record's values if it was in the original"},
}

// timesIn100 is the one rounding of an AUC, which agrees with two decimals in a table.
func timesIn100(auc float64) string {
	digits := strings.Replace(prose.Number(max(0, min(1, auc)), 2), ".", "", 1)
	return strings.TrimPrefix(strings.TrimPrefix(digits, "0"), "0")
}

// judgeMembership returns a finding for each target.
func (r *Report) judgeMembership(rows result.Rows) (findings leak.Findings) {
	if len(rows.Rivals()) == 0 {
		r.Untested = append(r.Untested, "Whether an attacker can tell who, or which link, was in the original. "+
			"That needs part of the graph to be held out from the generator, "+
			"which a finished file cannot give: name the generator to test it.")
		return nil
	}
	r.Rows = append(r.Rows, rows...)
	t := figure.Table{Header: []string{"Can an attacker tell", "Right, in 100", "Could be", "Result"}}
	for _, target := range targets {
		value := rows.Summary(rows.Rivals()[0], target.key).Mean
		if len(r.Declared) > 0 && target.key != attack.EdgeMembership {
			value = result.Undefined("what you declared public is there for anyone to see")
		}
		if value.Reason() != "" {
			r.Untested = append(r.Untested,
				fmt.Sprintf("Whether an attacker can tell %s, because %s.", target.question, value.Reason()))
			continue
		}
		j := attack.Judge(value)
		f := leak.Finding{Key: target.key, Subject: "Telling " + target.question, Borderline: j.Borderline}
		if j.Leak {
			f.Leak = fmt.Sprintf("From this generator's copies, an attacker can tell %s: "+
				"it is right %s times in 100, where a coin is right 50. This judges the method, and not these files.",
				target.question, timesIn100(j.AUC))
		}
		findings = append(findings, f)
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: target.question}, {Text: timesIn100(j.AUC), Numeric: true},
			{Text: timesIn100(j.Low) + " to " + timesIn100(j.High), Numeric: true},
			resultCell(f),
		})
	}
	aucs := rows.Where(func(r result.Row) bool { return strings.HasSuffix(r.Metric.Key, attack.AUCSuffix) })
	for i := range aucs {
		aucs[i].Metric.Decimals = 2
	}
	r.sections = append(r.sections, section{
		title: "Privacy: can an attacker tell who was there?",
		text: fmt.Sprintf("This judges the method, and not these files. The generator was fitted again, to part of "+
			"the graph, and attacks tried to tell the records that it saw from others. A coin is right 50 times in "+
			"100. The strongest attack finds a leak if it is right more than %s times, and could not be as low as 50.",
			timesIn100(attack.LeakingAUC)) + strings.TrimRight(" "+r.original.SkeletonNote("Each attack"), " "),
		tables: []figure.Table{t},
	}, section{
		title: "Privacy: each attack",
		text: "These are the same scores as AUCs, each with its own 95% interval. " +
			"The controls are the original's records themselves, and a graph of other data.",
		tables: []figure.Table{sideBySide(aucs)},
	})
	return findings
}

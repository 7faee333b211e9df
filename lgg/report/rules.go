package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

func rulesBetweenColumns(t fidelity.Tables) []rule.Rule {
	return slices.DeleteFunc(slices.Clone(t.Rules), func(r rule.Rule) bool { return r.OfOneColumn() })
}

// flawsOfRules gives one rule for each set of columns, the most broken of those that are lost.
func flawsOfRules(breaches []fidelity.Breach) (flaws []flaw) {
	told := map[string]bool{}
	for _, b := range breaches {
		set := fmt.Sprintf("%q%q", slices.Sorted(slices.Values(b.Rule.Columns())), b.Rule.Group)
		if b.Rule.OfOneColumn() || told[set] {
			continue
		}
		told[set] = true
		f := flaw{columns: b.Rule.Columns(), invalid: true}
		f.purpose, f.outcome = describingNodes, outcomeOf(b.Outcome)
		f.topic = "a rule between " + quotedNames(f.columns)
		f.sentence = fmt.Sprintf("In every real row, %s. The copy breaks that rule in %s.",
			b.Rule, prose.Count(b.Broken, "row"))
		switch {
		case b.Rule.Group != "":
			f.topic = "a rule of " + quotedNames(f.columns) + " for each " + prose.Quote(b.Rule.Group)
			f.sentence = strings.Replace(f.sentence, "every real row", "the original", 1)
		case b.Rule.Declared != "":
			f.sentence = fmt.Sprintf("The schema declares %s. The copy breaks that rule in %s.",
				prose.Quote(b.Rule.Declared), prose.Count(b.Broken, "row"))
		case b.Rule.Kind == rule.Order:
			f.remedy = orderRemedy(breaches)
		}
		flaws = append(flaws, f)
	}
	return flaws
}

// orderRemedy gives the option that keeps the broken orders, if their columns' names are safe to paste into a shell.
func orderRemedy(breaches []fidelity.Breach) string {
	var orders []string
	for _, b := range breaches {
		if b.Rule.Kind == rule.Order && b.Outcome == fidelity.Lost {
			orders = append(orders, b.Rule.Column+"<="+b.Rule.Others[0])
		}
	}
	option := strings.Join(orders, ";")
	if len(orders) > mostNamed || strings.Contains(option, "'") || prose.Quote(option) != `"`+option+`"` {
		return "Make the copy again, and give the columns that must be in order in the option order."
	}
	return "Make the copy again with --set 'order=" + option + "'."
}

func quotedNames(names []string) string {
	var quoted []string
	for _, name := range names {
		quoted = append(quoted, prose.Quote(name))
	}
	return prose.Joined(quoted)
}

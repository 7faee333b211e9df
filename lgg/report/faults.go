package report

import (
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/table/rule"
)

// A fault is one way in which a column differs.
type fault struct {
	words   string // It completes "The column".
	outcome outcome
	purpose purpose
	invalid bool // The original could not have such rows.
	remedy  string
}

const spreadDifferently = "is spread differently"

const smallerGroups = "Nothing, if it is good for what you need. Otherwise make the copy again with a lower " +
	"value of the option min_group. That keeps rarer values, and protects less."

// relatedTo has what a column is compared with, in the order of the traits.
var relatedTo = []string{"a record's number of links", "a record's class", "the values of linked records"}

// faultsOfColumns returns each column's faults, without those that follow from another.
func faultsOfColumns(t fidelity.Tables, rows int) map[string][]fault {
	faults := map[string][]fault{}
	for _, b := range t.Breaches {
		f := fault{outcome: outcomeOf(b.Outcome), purpose: describingNodes, invalid: true}
		switch b.Rule.Kind {
		case rule.Whole:
			f.words = "has a fraction in " + prose.Count(b.Broken, "row") +
				", where the original has only whole numbers"
		case rule.Dates:
			f.words = invalidDates(b.Broken)
		default:
			continue
		}
		faults[b.Rule.Column] = append(faults[b.Rule.Column], f)
	}
	for _, c := range t.Columns {
		var told []fidelity.Trait
		if faults[c.Name] != nil {
			told = []fidelity.Trait{fidelity.Unreadable}
		}
		isTold := func(t fidelity.Trait) bool { return slices.Contains(told, t) }
		for _, d := range c.Differences {
			if !slices.ContainsFunc(explainedBy[d.Trait], isTold) {
				faults[c.Name] = append(faults[c.Name], faultOf(c, d, rows))
			}
			told = append(told, d.Trait)
		}
	}
	return faults
}

// explainedBy lists the traits after which another tells the reader nothing new.
var explainedBy = map[fidelity.Trait][]fidelity.Trait{
	fidelity.Spelling: {fidelity.Unreadable},
	fidelity.Novelty:  {fidelity.Unreadable},
	fidelity.Vanished: {fidelity.Novelty, fidelity.Collapse},
	fidelity.Rate:     {fidelity.Novelty, fidelity.Collapse},
	fidelity.Hole:     {fidelity.Novelty, fidelity.Unreadable},
	fidelity.Range:    {fidelity.Novelty},
	fidelity.Spread:   {fidelity.Collapse, fidelity.Range, fidelity.Rate},
	fidelity.Width:    {fidelity.Collapse, fidelity.Spread, fidelity.Rate, fidelity.Range},
	fidelity.Blanks:   {fidelity.Collapse},
}

func invalidDates(rows int) string { return "has no valid date in " + prose.Count(rows, "row") }

func faultOf(c fidelity.Column, d fidelity.Difference, rows int) fault {
	f := fault{outcome: outcomeOf(d.Outcome), purpose: describingNodes, invalid: d.Trait <= fidelity.Novelty}
	if c.Replaceable() || d.Trait == fidelity.Spelling {
		f.purpose = testingPrograms
	}
	own, other, value := prose.Count(d.Rows[0], "row"), prose.Count(d.Rows[1], "row"), prose.Quote(d.Value)
	switch d.Trait {
	case fidelity.Absence:
		f.words = c.Fault
	case fidelity.Spelling:
		f.words = "is written in another form, as in " + value
	case fidelity.Unreadable:
		f.words = "has a value of another type in " + other
		if c.Kind == table.Date {
			f.words = invalidDates(d.Rows[1])
		}
	case fidelity.Dangling:
		f.words = "refers to other records, but in " + other + " it names one that is not in the copy"
	case fidelity.Novelty:
		f.words = fmt.Sprintf("has a pooled or made-up value in %s of its rows: the original never has what is in %s",
			shareOf(d.Rows[1], rows), other)
		if c.Numeric() {
			f.words = "has an invented value in " + other + ", though the original keeps to a fixed set of them"
		} else {
			f.remedy = smallerGroups
		}
	case fidelity.Collapse:
		f.words = fmt.Sprintf("%s, unlike %s of the original", c.Fault, own)
	case fidelity.Vanished:
		f.words = fmt.Sprintf("never has the value %s, which the original has in %s", value, own)
		f.remedy = smallerGroups
	case fidelity.Rate:
		f.words = fmt.Sprintf("has the value %s in %s (%s), where the original has it in %s (%s)",
			value, other, shareOf(d.Rows[1], c.Filled[1]), own, shareOf(d.Rows[0], c.Filled[0]))
	case fidelity.Range:
		f.words = spreadDifferently + ", with " + prose.Count(d.Rows[1], "value") + " outside the original's range"
		f.invalid = true
	case fidelity.Hole:
		f.words = "has " + prose.Count(d.Rows[1], "value") + " in a wide stretch where the original has none"
		f.invalid = true
	case fidelity.Spread:
		f.words = spreadDifferently
	case fidelity.Width:
		f.words = fmt.Sprintf("varies more (its standard deviation is %.0f%% higher)", 100*d.Change)
		if d.Change < 0 {
			f.words = fmt.Sprintf("varies less (its standard deviation is %.0f%% lower)", -100*d.Change)
			f.remedy = smallerGroups
		}
	case fidelity.Blanks:
		f.words = fmt.Sprintf("is empty in %s of its rows, where the original's is in %s",
			missingShare(c.Missing[1]), missingShare(c.Missing[0]))
	default:
		f.words = "goes differently with " + relatedTo[d.Trait-fidelity.WithDegree]
	}
	return f
}

func shareOf(count, total int) string { return inPercent(float64(count) / float64(total)) }

// inPercent gives a share with decimals enough that a small one is not 0.
func inPercent(share float64) string {
	decimals := 0
	if near := min(share, 1-share); near > 0 && near < 0.1 {
		decimals = max(1, int(math.Ceil(-math.Log10(100*near))))
	}
	return prose.Number(100*share, decimals) + "%"
}

// flawsOfColumn gives a column a sentence for each purpose that it fails, with its first few faults.
func flawsOfColumn(c fidelity.Column, faults []fault) (flaws []flaw) {
	const mostFaults = 3
	for _, p := range []purpose{describingNodes, testingPrograms} {
		f := flaw{
			judgement: judgement{purpose: p, topic: "the column " + prose.Quote(c.Name)}, columns: []string{c.Name},
		}
		var words []string
		for _, worst := range []outcome{lost, unsure} {
			for _, one := range faults {
				if one.purpose != p || one.outcome != worst || f.outcome > worst {
					continue
				}
				f.outcome, f.invalid, words = worst, f.invalid || one.invalid, append(words, one.words)
				if f.remedy == "" {
					f.remedy = one.remedy
				}
			}
		}
		for i, fault := range words[:min(len(words), mostFaults)] {
			f.sentence += []string{"The column " + prose.Quote(c.Name) + " ", " It also ", " And it "}[i] + fault + "."
		}
		if words != nil {
			flaws = append(flaws, f)
		}
	}
	return flaws
}

// flawsOfPairs leaves out a pair that a broken rule tells of, or a column's own fault with the class.
func flawsOfPairs(t fidelity.Tables) (flaws []flaw) {
	told := map[[2]string]bool{}
	for _, b := range t.Breaches {
		for _, other := range b.Rule.Others {
			told[[2]string{b.Rule.Column, other}] = b.Outcome == fidelity.Lost
		}
	}
	label := slices.IndexFunc(t.Columns, func(c fidelity.Column) bool { return c.Use == table.AsLabel })
	for _, c := range t.Columns {
		for _, d := range c.Differences {
			if label >= 0 && d.Trait == fidelity.WithLabel && d.Outcome == fidelity.Lost {
				told[[2]string{c.Name, t.Columns[label].Name}] = true
			}
		}
	}
	for _, p := range t.Pairs {
		if told[p.Names] || told[[2]string{p.Names[1], p.Names[0]}] {
			continue
		}
		flaws = append(flaws, flawOfPair(p, "how "+prose.Quote(p.Names[0])+" goes with "+prose.Quote(p.Names[1])))
	}
	return flaws
}

func flawOfPair(p fidelity.Pair, topic string) flaw {
	j := judgement{purpose: describingNodes, outcome: outcomeOf(p.Outcome), topic: topic}
	j.sentence = fmt.Sprintf("%s: their correlation is %s, where the original's is %s.",
		capitalized(topic), brief(p.Correlation[1]).Text, brief(p.Correlation[0]).Text)
	return flaw{judgement: j, columns: p.Names[:]}
}

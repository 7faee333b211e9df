package report

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

func (r *Report) judgeColumns(ctx context.Context) error {
	t, err := fidelity.CompareTables(ctx, r.original, r.synthetic)
	if err == nil {
		r.recordColumns(t)
	}
	return err
}

func (r *Report) recordColumns(t fidelity.Tables) {
	r.Columns = t.Columns
	if t.Columns == nil {
		return
	}
	if r.synthetic.Table().Columns == nil {
		r.lose(describingNodes, "the columns",
			"The columns "+prose.List(r.original.Table().Names())+": the copy has none.")
		r.lose(testingPrograms, "the table of records", "Programs that read the table of records will find none.")
		return
	}
	faults := faultsOfColumns(t, r.synthetic.NumNodes())
	var flaws []flaw
	for _, c := range t.Columns {
		flaws = append(flaws, flawsOfColumn(c, faults[c.Name])...)
	}
	broken := flawsOfRules(t.Breaches)
	r.recordFlaws(flaws, "columns", "differ too")
	r.recordFlaws(broken, "rules", "are broken too")
	r.recordFlaws(flawsOfPairs(t), "pairs of columns", "go together differently too")
	flaws = append(flaws, broken...)
	r.judgeFormat(flaws)
	r.judgeTheRest(t, flaws)
	r.sections = append(r.sections, r.columnSection(t, faults))
}

// A flaw is a judgement of some columns that is not kept.
type flaw struct {
	judgement
	columns []string
	invalid bool // The original could not have such rows.
}

// recordFlaws gives a sentence to each of the first few that are lost or unsure, and one to the rest together.
func (r *Report) recordFlaws(flaws []flaw, things, differ string) {
	for _, limit := range []struct {
		outcome
		most int
	}{{lost, 5}, {unsure, 2}} {
		alike := slices.DeleteFunc(slices.Clone(flaws), func(f flaw) bool { return f.outcome != limit.outcome })
		if len(alike) == limit.most+1 { // A summary of one saves nothing.
			limit.most++
		}
		for _, f := range alike[:min(len(alike), limit.most)] {
			r.record(f.judgement)
		}
		if len(alike) <= limit.most {
			continue
		}
		rest := alike[limit.most:]
		j := judgement{purpose: testingPrograms, outcome: limit.outcome, topic: "other " + things}
		if slices.ContainsFunc(rest, func(f flaw) bool { return f.purpose == describingNodes }) {
			j.purpose = describingNodes
		}
		j.sentence = fmt.Sprintf("%s more %s %s: see %s under “The columns”.",
			prose.Number(float64(len(rest)), 0), things, differ, prose.List(columnsOf(rest)))
		r.record(j)
	}
}

func columnsOf(flaws []flaw) (names []string) {
	for _, f := range flaws {
		for _, name := range f.columns {
			if !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// judgeFormat says whether a program that reads the original's node table could read the synthetic one.
func (r *Report) judgeFormat(flaws []flaw) {
	var renamed []string
	for _, c := range r.Columns {
		if c.Renamed != "" {
			renamed = append(renamed, prose.Quote(c.Renamed)+" for "+prose.Quote(c.Name))
		}
	}
	renamed = shortened(renamed)
	if renamed != nil {
		r.record(judgement{
			purpose: testingPrograms, outcome: lost, topic: "the columns' names",
			sentence: "The columns' names, which matter only to programs that read the files. This report took " +
				prose.Joined(renamed) + ".",
			remedy: "Give the copy's columns the original's names.",
		})
	}
	invalid := slices.DeleteFunc(slices.Clone(flaws), func(f flaw) bool {
		return !f.invalid || f.outcome != lost || f.purpose == testingPrograms
	})
	unread := slices.ContainsFunc(flaws, func(f flaw) bool { return f.outcome == lost && f.purpose == testingPrograms })
	if names := prose.List(columnsOf(invalid)); names != "" {
		r.lose(testingPrograms, "what is in "+names,
			"Programs that check what they read may refuse the copy, because of "+names+".")
	} else if renamed == nil && !unread {
		r.record(judgement{
			purpose: testingPrograms, outcome: kept, topic: "the columns' names and types",
			sentence: "Every column is there, with its name and its type.",
		})
	}
}

// judgeTheRest says what is kept of the columns, and what was not compared.
func (r *Report) judgeTheRest(t fidelity.Tables, flaws []flaw) {
	flawed := columnsOf(slices.DeleteFunc(flaws, func(f flaw) bool { return f.purpose == testingPrograms }))
	var alike []fidelity.Column
	var names, replaced []string
	for _, c := range t.Columns {
		switch {
		case slices.Contains(flawed, c.Name), c.Use == table.AsID, c.Fault != "":
		case c.Replaceable():
			replaced = append(replaced, c.Name)
		default:
			alike, names = append(alike, c), append(names, c.Name)
		}
	}
	if replaced != nil {
		r.Untested = append(r.Untested, fmt.Sprintf("Whether the values of %s are lifelike. They are names or free "+
			"text, which a copy must replace.", prose.List(replaced)))
	}
	keep := func(topic, sentence string) {
		r.record(judgement{purpose: describingNodes, outcome: kept, topic: topic, sentence: sentence})
	}
	if alike != nil {
		keep("the values of "+prose.List(names), "The spread of "+prose.List(names)+r.relationsOf(alike)+r.caveat()+".")
	}
	if t.Paired > 1 && len(t.Pairs)+len(t.Breaches) == 0 {
		keep("how the columns go together", "How the columns go with each other"+r.caveat()+".")
	}
	if rules := rulesBetweenColumns(t); len(rules) > 0 && len(t.Breaches) == 0 {
		keep("the rules between columns",
			"Every rule between columns that was found, such as that "+rules[0].String()+".")
	}
	for _, reason := range t.Unchecked {
		r.Untested = append(r.Untested, capitalized(reason)+".")
	}
	if t.Paired == fidelity.PairedColumns {
		r.Untested = append(r.Untested,
			fmt.Sprintf("How any column after the first %d goes with the others.", fidelity.PairedColumns))
	}
}

// relationsOf names the relations that were compared for some columns, and lists any that the copy has no figure for.
func (r *Report) relationsOf(columns []fidelity.Column) string {
	var compared []string
	for i, subject := range relatedTo {
		var both, lacking []string
		reason := ""
		for _, c := range columns {
			pair := [][2]result.Value{c.Degree, c.Label, c.Neighbors}[i]
			if pair[0].Reason() != "" {
				continue
			}
			if pair[1].Reason() == "" {
				both = append(both, c.Name)
			} else {
				lacking, reason = append(lacking, c.Name), pair[1].Reason()
			}
		}
		if lacking != nil {
			r.Untested = append(r.Untested,
				fmt.Sprintf("How the values of %s go with %s. The copy has no such figure, "+
					"because %s.", prose.List(lacking), subject, reason))
		} else if both != nil {
			compared = append(compared, subject)
		}
	}
	if compared == nil {
		return ""
	}
	return ", and how each goes with " + strings.Replace(prose.Joined(compared), "links, a record's", "links, its", 1)
}

// caveat warns where chance can hide a difference that is beyond its margin.
func (r *Report) caveat() string {
	const enoughRecords = 2500
	if min(r.original.NumNodes(), r.synthetic.NumNodes()) >= enoughRecords {
		return ""
	}
	return ", as far as so few records can tell"
}

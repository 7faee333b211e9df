package report

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// relationWords are what the first page calls the statistics and the distances of a relation that it judges.
var relationWords = map[string]string{
	"edge_rows":                "the number of rows",
	"distinct_ordered_pairs":   "the number of pairs with a row",
	"distinct_pairs":           "the number of pairs with a row",
	"triangles":                "the number of triangles",
	"butterflies":              "how often two records share two others",
	"reciprocity":              "how often a link is returned",
	"largest_strong_component": "the size of the largest group in which all reach each other",
	"burstiness":               "how bursty the events are",
	"out_degree_ks":            "how many records each one sends to",
	"in_degree_ks":             "how many records each one receives from",
	"neighbors_ks":             "how many records each one is linked to",
	"pair_rows_ks":             "how many rows a pair has",
	"triad_tv":                 "the directions among three records",
	"time_ks":                  "when the events happen",
	"node_gap_ks":              "the gaps between a record's events",
	"hour_tv":                  "the hours of the day",
	"weekday_tv":               "the days of the week",
	"pair_gap_ks":              "the gaps between a pair's events",
	"reply_time_ks":            "how long a reply takes",
	"motif_tv":                 "which events follow each other closely",
}

const typedRemedy = "Make the copy with a method that keeps directions, times and tables, such as mosaic, " +
	"and save it as a folder."

// judgeTyped compares a typed original with the copy, relation by relation and table by table.
func (r *Report) judgeTyped(ctx context.Context) (err error) {
	options := stats.Options{Random: random.Seed(1)} // What is kept must not depend on the report's seed.
	if r.Relations, err = fidelity.CompareRelations(ctx, r.original, r.synthetic, options); err != nil {
		return err
	}
	for _, c := range r.Relations {
		r.judgeRelation(c)
	}
	if r.Tables, err = fidelity.CompareTypedTables(ctx, r.original, r.synthetic); err != nil {
		return err
	}
	for _, t := range r.Tables {
		if err := r.judgeTable(ctx, t); err != nil {
			return err
		}
	}
	return nil
}

func (r *Report) judgeRelation(c fidelity.TypedRelation) {
	rows := r.addRelationRows(c)
	name := prose.Quote(c.Name)
	switch {
	case c.Absent:
		r.record(judgement{
			purpose: studyingLinks, outcome: lost, topic: "the links " + name, remedy: typedRemedy,
			sentence: "The links " + name + ": the copy has none of that kind.",
		})
		return
	case len(c.Lacks) > 0:
		lacking := prose.Joined(c.Lacks)
		r.record(judgement{
			purpose: studyingLinks, outcome: lost, topic: "the " + lacking + " of " + name, remedy: typedRemedy,
			sentence: fmt.Sprintf("The %s of %s: the copy has none.", lacking, name),
		})
	}
	var alike []string
	for i, m := range slices.Concat(c.Statistics[1], c.Distances) {
		o, judged := c.Outcomes[m.Metric.Key]
		words := relationWords[m.Metric.Key]
		if !judged {
			continue
		}
		if o == fidelity.Kept {
			alike = append(alike, words)
			continue
		}
		detail := "the two distributions are " + brief(m.Value).Text + " apart, on a scale from 0 to 1."
		if i < len(c.Statistics[0]) {
			detail = fmt.Sprintf("%s, where the original has %s.", inWords(m), inWords(c.Statistics[0][i]))
		}
		r.record(judgement{
			purpose: studyingLinks, outcome: outcomeOf(o), topic: words + " in " + name,
			sentence: fmt.Sprintf("In %s, %s: %s", name, words, detail),
		})
	}
	if alike != nil {
		sentence := "In " + name + ": " + prose.Joined(alike) + "."
		r.record(judgement{purpose: studyingLinks, outcome: kept, sentence: sentence})
	}
	r.sections = append(r.sections, relationSection(c, rows))
}

func inWords(m result.Measurement) string {
	x, _ := m.Value.Float()
	return prose.Number(m.Metric.Shown(x), min(2, m.Metric.Decimals))
}

// addRelationRows adds a relation's rows, less any figure that the skeleton has given. It returns those of its
// statistics, without the relation's name.
func (r *Report) addRelationRows(c fidelity.TypedRelation) (rows result.Rows) {
	sides := [][]result.Measurement{c.Statistics[0], slices.Concat(c.Statistics[1], c.Distances)}
	known := r.Rows.Aspect(result.Fidelity)
	for side, method := range []string{result.Original, Synthetic} {
		for i, m := range sides[side] {
			if i < len(c.Statistics[0]) && m.Metric.Goal != result.Unranked {
				rows = append(rows, result.Row{Method: method}.With(m))
			}
			if len(r.Relations) > 1 {
				m.Metric = fidelity.Within(c.Name, m.Metric)
			}
			if len(known.Metric(m.Metric.Key)) == 0 {
				r.addRows(method, m)
			}
		}
	}
	return rows
}

func relationSection(c fidelity.TypedRelation, rows result.Rows) section {
	distances := figure.Table{Header: []string{"Distribution", "Distance", "Outcome"}}
	for _, m := range c.Distances {
		o, judged := c.Outcomes[m.Metric.Key]
		if !judged {
			o = fidelity.Lost
		}
		distances.Rows = append(distances.Rows, []figure.Cell{{Text: m.Metric.Title}, brief(m.Value), outcomeCell(o)})
	}
	s := section{title: "The links " + prose.Quote(c.Name), tables: []figure.Table{distances, sideBySide(rows)}}
	if c.Distances != nil {
		s.text = "A distance runs from 0 to 1, and under 0.05 is close. KS is the largest gap between two curves, " +
			"and TV the share that would have to change its class."
	}
	return s
}

func outcomeCell(o fidelity.Outcome) figure.Cell {
	return figure.Cell{Text: outcomeWords[outcomeOf(o)], Best: o == fidelity.Lost}
}

// judgeTable judges one table as a report of its own would, and takes that report's sentences under the table's name.
func (r *Report) judgeTable(ctx context.Context, t fidelity.TypedTable) error {
	name := prose.Quote(t.Name)
	if !t.Public {
		r.addRows(Synthetic, t.Measurements()...)
	}
	if t.Absent {
		r.record(judgement{
			purpose: testingPrograms, outcome: lost, topic: "the table " + name, remedy: typedRemedy,
			sentence: "The table " + name + ": the copy has none.",
		})
		r.loseColumnsOf(t)
		return nil
	}
	if t.Rows[0] == 0 {
		return nil
	}
	part := &Report{original: t.Graphs[0], synthetic: t.Graphs[1]}
	part.recordColumns(t.Tables)
	if !t.OfEdges {
		part.judgeClasses()
		if err := part.judgeFeatures(ctx); err != nil {
			return err
		}
	}
	if !t.OfEdges && len(r.original.NodeSets()) == 1 {
		r.Columns = t.Columns
	} else if !t.OfEdges {
		part.judgeSize(t)
	}
	part.judgeLinks(t)
	part.judgeReverse(t.Reverse)
	for _, j := range part.judgements {
		j.sentence = "In " + name + ": " + j.sentence
		if j.topic != "" {
			j.topic += " in " + name
		}
		r.record(j)
	}
	for _, sentence := range part.Untested {
		r.Untested = append(r.Untested, "In "+name+": "+sentence)
	}
	for _, s := range part.sections {
		s.title += " of " + name
		r.sections = append(r.sections, s)
	}
	return nil
}

// loseColumnsOf records that an absent table's columns are gone, if it had any.
func (r *Report) loseColumnsOf(t fidelity.TypedTable) {
	set, _ := r.original.NodeSet(t.Name) // One of the two is absent, and has no columns.
	columns := set.Table.Without(set.Table.ID)
	if t.OfEdges {
		relation, _ := r.original.Relation(t.Name)
		columns = relation.Table
	}
	if len(columns.Columns) > 0 {
		r.lose(describingNodes, "the columns of "+prose.Quote(t.Name),
			fmt.Sprintf("The columns %s of %s: the copy has none.", prose.List(columns.Names()), prose.Quote(t.Name)))
	}
}

// judgeSize covers a node set among several. The skeleton's statistics have the size of an only one.
func (r *Report) judgeSize(t fidelity.TypedTable) {
	if float64(max(t.Rows[1]-t.Rows[0], t.Rows[0]-t.Rows[1])) > fidelity.StatisticMargin*float64(t.Rows[0]) {
		r.lose(studyingLinks, "the number of records", fmt.Sprintf("It has %s, where the original has %s.",
			prose.Count(t.Rows[1], "record"), prose.Number(float64(t.Rows[0]), 0)))
	}
}

// judgeReverse covers how the values of a pair's two directions go together.
func (r *Report) judgeReverse(reverse fidelity.Reverse) {
	var flaws []flaw
	for _, p := range reverse.Pairs {
		topic := "how " + prose.Quote(p.Names[0]) + " goes with the one that is returned"
		flaws = append(flaws, flawOfPair(p, topic))
	}
	r.recordFlaws(flaws, "columns", "go differently with those that are returned too")
	if _, compared := reverse.PairError.Float(); compared && flaws == nil {
		sentence := "How the values in one direction go with those that are returned."
		r.record(judgement{purpose: describingNodes, outcome: kept, sentence: sentence})
	}
}

// judgeLinks covers what a table points at, and how well its rows pass for real ones.
func (r *Report) judgeLinks(t fidelity.TypedTable) {
	figures := figure.Table{Header: []string{"Link", "To", "Rows for each, KS", "Outcome", "Pairs across, mean error"}}
	var alike []string
	var flaws []flaw
	for _, link := range t.Links {
		words := "how many rows each " + prose.Quote(link.Name) + " has"
		figures.Rows = append(figures.Rows, []figure.Cell{
			{Text: link.Name}, {Text: link.To}, brief(link.Children), outcomeCell(link.ChildrenOutcome),
			brief(link.PairError),
		})
		switch {
		case link.Absent:
			r.lose(testingPrograms, "the link "+prose.Quote(link.Name), "The link "+prose.Quote(link.Name)+" is gone.")
		case link.ChildrenOutcome == fidelity.Kept:
			alike = append(alike, link.Name)
		default:
			r.record(judgement{
				purpose: studyingLinks, outcome: outcomeOf(link.ChildrenOutcome), topic: words,
				sentence: capitalized(words) + ": the two distributions are " + brief(link.Children).Text + " apart.",
			})
		}
		flaws = append(flaws, flawsOfPairs(fidelity.Tables{Pairs: link.Pairs})...)
	}
	if alike != nil {
		r.record(judgement{
			purpose: studyingLinks, outcome: kept, sentence: "How many rows each " + prose.List(alike) + " has.",
		})
	}
	r.recordFlaws(flaws, "pairs of columns across a link", "go together differently too")
	differences := figure.Table{Header: []string{"What differs across a link", "Outcome"}}
	for _, f := range flaws[:min(len(flaws), mostPairs)] {
		differences.Rows = append(differences.Rows, []figure.Cell{{Text: f.sentence}, {Text: outcomeWords[f.outcome]}})
	}
	if r.sections == nil && figures.Rows != nil {
		r.sections = []section{{title: "The rows"}}
	}
	if r.sections == nil {
		return
	}
	s := &r.sections[0]
	s.tables = append(s.tables, figures, differences)
	if auc, measured := t.Detection.Float(); measured {
		s.text += fmt.Sprintf(" Shown a real and a synthetic row, a classifier picks the real one %s times in 100, "+
			"where a coin is right 50.", timesIn100(auc))
	}
}

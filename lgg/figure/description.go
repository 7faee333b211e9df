package figure

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// Description tabulates a typed graph's statistics: its node sets, each relation, and its skeleton if it has one set.
func Description(d stats.Description) (tables []Table) {
	if sets := d.Graph.NodeSets(); len(sets) > 1 {
		t := Table{Header: []string{"Node set", "Rows", "Nodes"}}
		for _, s := range sets {
			t.Rows = append(t.Rows, []Cell{{Text: s.Name}, countCell(stats.TableRows(s)), countCell(len(s.Nodes))})
		}
		tables = append(tables, t)
	}
	for _, r := range d.Relations {
		tables = append(tables, RelationSummary(r)...)
	}
	if d.Skeleton != nil {
		t := Measurements(d.Skeleton)
		if d.Graph.Typed() {
			t.Header[0] = "Skeleton"
			t.Notes = slices.Insert(t.Notes, 0, d.Graph.SkeletonNote("This table"))
		}
		tables = append(tables, t)
	}
	return tables
}

// RelationSummary tabulates one relation's statistics, with a table for each subject.
// It leaves out the counts of faulty rows that are 0, and the motifs if there are none.
func RelationSummary(r stats.RelationSummary) (tables []Table) {
	for _, section := range r.Sections {
		t := Measurements(slices.DeleteFunc(slices.Clone(section.Measurements), isAbsentFault))
		t.Header[0] = section.Title
		switch {
		case section.Title == stats.TriadSection:
			tables = append(tables, Triads(*r.Triads))
		case section.Title == stats.TimeSection && r.Times != nil:
			t.Rows = append(calendarRows(*r.Times), t.Rows...)
			tables = append(tables, t)
			if slices.Max(r.Times.Motifs.Floats()) > 0 {
				tables = append(tables, Motifs(r.Times.Motifs))
			}
		default:
			tables = append(tables, t)
		}
	}
	if tables != nil {
		tables[0].Caption = r.Heading
	}
	return tables
}

func isAbsentFault(m result.Measurement) bool {
	isFault := strings.HasPrefix(m.Metric.Key, "rows_with") || strings.HasSuffix(m.Metric.Key, "_not_in_node_table")
	return isFault && m.Value == result.Count(0)
}

func calendarRows(t stats.Times) (rows [][]Cell) {
	add := func(title, text string) { rows = append(rows, []Cell{{Text: title}, {Text: text, Numeric: true}}) }
	addBusiest := func(period string, counts []int, name func(i int) string) {
		if counts != nil {
			most := slices.Max(counts)
			add("Busiest "+period, name(slices.Index(counts, most))+", "+prose.Count(most, "row"))
		}
	}
	add("First", t.Format(t.First))
	add("Last", t.Format(t.Last))
	if t.Clock.Dated {
		addBusiest(string(t.Activity.Period), t.Activity.Rows, t.Activity.Name)
	}
	addBusiest("day of the week", t.ByWeekday, func(i int) string { return time.Weekday((i + 1) % 7).String() })
	if !t.WholeDays {
		addBusiest("hour of the day", t.ByHour, func(i int) string { return fmt.Sprintf("%02d:00", i) })
	}
	return rows
}

// Periods tabulates the rows and the new pairs in each period.
func Periods(a stats.Activity) Table {
	t := Table{Header: []string{"From", "Rows", "New pairs"}}
	for i, rows := range a.Rows {
		t.Rows = append(t.Rows, []Cell{{Text: a.Name(i)}, countCell(rows), countCell(a.NewPairs[i])})
	}
	return t
}

// triadPictures show each class of [stats.TriadNames].
var triadPictures = [16]string{
	"a b c", "a→b c", "a↔b c", "a←b→c", "a→b←c", "a→b→c", "a↔b←c", "a↔b→c",
	"a→b←c←a", "a→b→c→a", "a↔b↔c", "a←b→c↔a", "a→b←c↔a", "a→b→c↔a", "a→b↔c↔a", "a↔b↔c↔a",
}

// Triads tabulates a triad census.
func Triads(census stats.Triads) Table {
	t := Table{Header: []string{"Triad", "Shape", "Count"}}
	for class, count := range census.Counts() {
		t.Rows = append(t.Rows, []Cell{{Text: stats.TriadNames[class]}, {Text: triadPictures[class]}, exactCell(count)})
	}
	return t
}

// Motifs tabulates temporal motifs. The 36 of a directed relation are laid out as in their paper.
func Motifs(motifs stats.Motifs) Table {
	names, counts := motifs.Names(), motifs.Counts()
	if len(names) != 36 {
		t := Table{Header: []string{"Motif", "Count"}}
		for i, name := range names {
			t.Rows = append(t.Rows, []Cell{{Text: name}, exactCell(counts[i])})
		}
		return t
	}
	t := Table{Header: []string{"Motif"}, Rows: make([][]Cell, 6)}
	for i, name := range names {
		arrows := strings.Fields(name)
		if i < 6 {
			t.Header = append(t.Header, "then "+arrows[2])
		}
		if i%6 == 0 {
			t.Rows[i/6] = []Cell{{Text: arrows[0] + " " + arrows[1]}}
		}
		t.Rows[i/6] = append(t.Rows[i/6], exactCell(counts[i]))
	}
	return t
}

// exactCell shows every digit of a count.
func exactCell(count *big.Int) Cell {
	text := count.String()
	for at := len(text) - 3; at > 0; at -= 3 {
		text = text[:at] + "," + text[at:]
	}
	number, _ := count.Float64()
	return Cell{Text: text, Numeric: true, Value: &number}
}

// measurementRow gives a statistic that is a length of time in the unit that suits it. CSV still has its seconds.
func (t *Table) measurementRow(m result.Measurement) []Cell {
	cell := t.valueCell(m.Metric, m.Clipped())
	if m.Metric.Aspect != result.Fidelity || m.Metric.Unit != stats.Seconds {
		return []Cell{{Text: m.Metric.Heading()}, cell}
	}
	if seconds, defined := m.Value.Float(); defined {
		cell.Text = lengthOfTime(seconds)
	}
	return []Cell{{Text: m.Metric.Title}, cell}
}

// lengthOfTime gives three digits, in the longest unit of which there is one: "1.85 days".
func lengthOfTime(seconds float64) string {
	count, unit := seconds, "second"
	for _, longer := range []struct {
		name    string
		seconds float64
	}{{"minute", 60}, {"hour", 3600}, {"day", 86400}, {"year", 365 * 86400}} {
		if seconds >= longer.seconds {
			count, unit = seconds/longer.seconds, longer.name
		}
	}
	switch number := fmt.Sprintf("%.3g", count); {
	case number == "1":
		return "1 " + unit
	case count < 100:
		return number + " " + unit + "s"
	}
	return prose.Number(count, 0) + " " + unit + "s"
}

package schemafile

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Check refuses a schema that contradicts itself.
func (s *Schema) Check() error {
	var names, labelled []string
	linked := false
	for _, t := range s.Tables {
		names = append(names, t.Name)
		linked = linked || t.Links != nil
		if t.Label != "" || t.Arrays.Labels != "" {
			labelled = append(labelled, t.Name)
		}
	}
	for _, t := range s.Tables {
		if err := errors.Join(t.checkKeys(), t.checkValues(), s.checkLinks(t, names)); err != nil {
			return InTable(t.Name, err)
		}
	}
	sources := []graph.NodeSource{graph.FromEdges, graph.PartlyDeclared, graph.Selected, graph.Projected}
	switch {
	case !linked:
		return errors.New("no table has links, so there are no edges; " +
			`give one such as links = { sender = "people", recipient = "people" } under [tables.NAME]`)
	case len(labelled) > 1:
		return fmt.Errorf("only one table can have labels, and %s do", prose.List(labelled))
	case s.NodesFrom != graph.Declared && !slices.Contains(sources, s.NodesFrom):
		return fmt.Errorf("nodes_from must be one of %q", sources)
	}
	return nil
}

func (s *Schema) checkLinks(t *Table, names []string) error {
	for _, link := range t.Links {
		to, column := s.Table(link.To), prose.Quote(link.Column)
		switch {
		case to == nil:
			return fmt.Errorf("the link %s: %w; one without a file needs only the line [tables.%s]",
				column, prose.Unknown("table", link.To, names), key(link.To))
		case to.Files != nil && to.ID == "":
			return fmt.Errorf("the link %s points at %s, which has no id", column, prose.Quote(link.To))
		case t.Columns[link.Column].Kind != "" && t.Columns[link.Column].Kind != Identifier:
			return fmt.Errorf("the link %s holds ids, so it cannot have another kind", column)
		case slices.Contains([]string{t.Label, t.Split, t.Time, t.Weight}, link.Column):
			return fmt.Errorf("the link %s cannot also be the label, split, time or weight", column)
		}
	}
	return nil
}

// checkKeys refuses a key that means nothing for such a table.
func (t *Table) checkKeys() error {
	ofNodes := t.Label != "" || t.Split != "" || t.Arrays != Arrays{}
	switch {
	case t.Name == "" || strings.Contains(t.Name, ":"):
		return errors.New("a table's name cannot be empty, or have a colon")
	case t.Files == nil && len(t.Mentions()) > 0:
		return fmt.Errorf("the column %s needs a file", prose.Quote(t.Mentions()[0]))
	case t.IsEdgeList() && ofNodes:
		return errors.New("two links and no id make an edge list, which has no label, split or arrays")
	case !t.IsEdgeList() && (t.Directed != nil || t.Weight != ""):
		return errors.New("directed and weight are for an edge list, which has two links and no id")
	case t.Directed != nil && !*t.Directed && t.Links[0].To != t.Links[1].To:
		return errors.New("directed = false needs both links to point at one table")
	case t.Time == "" && (t.Unit != "" || t.Dated != nil):
		return errors.New("unit and dated describe a time, and there is none")
	case t.Label == "" && t.Unlabeled != "":
		return errors.New("unlabeled is a value of the label, and there is none")
	case t.Label != "" && t.Arrays.Labels != "",
		t.Split != "" && t.Arrays.Train+t.Arrays.Validation+t.Arrays.Test != "":
		return errors.New("labels and the split come from a column or from arrays, and not from both")
	}
	return nil
}

func (t *Table) checkValues() error {
	for _, name := range []string{t.ID, t.Label, t.Split, t.Time, t.Weight} {
		if t.Columns[name].Kind == Drop {
			return fmt.Errorf("the column %s is in use, so it cannot be dropped", prose.Quote(name))
		}
	}
	for _, rule := range t.Rules {
		if RuleColumns(rule) == nil {
			return fmt.Errorf("the rule %s names no column", prose.Quote(rule))
		}
	}
	if len(t.Separator) > 1 || strings.ContainsAny(t.Separator, "\"\r\n\x00") {
		return errors.New(`the separator should be one character, such as "," or "\t"`)
	}
	_, err := ParseUnit(t.Unit)
	return err
}

// Mentions lists the columns that the table's keys name.
func (t *Table) Mentions() []string {
	names := []string{t.ID, t.Label, t.Split, t.Time, t.Weight}
	names = slices.DeleteFunc(names, func(s string) bool { return s == "" })
	for _, link := range t.Links {
		names = append(names, link.Column)
	}
	return append(names, slices.Sorted(maps.Keys(t.Columns))...)
}

// ruleToken matches quoted text, a name in backticks, a number, or a word with any parenthesis that calls it.
var ruleToken = regexp.MustCompile("\"[^\"]*\"|'[^']*'|`[^`]*`|\\d[\\w.]*|[\\p{L}_][\\p{L}\\d_]*\\(?")

var ruleWords = strings.Fields("and or not in is if then true false null missing")

// RuleColumns returns the names in a rule that can only be columns. One with other signs than letters,
// digits and underscores stands in backticks.
func RuleColumns(rule string) (names []string) {
	for _, token := range ruleToken.FindAllString(rule, -1) {
		isValue := strings.ContainsAny(token[:1], `"'0123456789`)
		if !isValue && !strings.HasSuffix(token, "(") && !slices.Contains(ruleWords, strings.ToLower(token)) {
			names = append(names, strings.Trim(token, "`"))
		}
	}
	return names
}

var units = map[string]time.Duration{
	"steps": 0, "nanoseconds": time.Nanosecond, "microseconds": time.Microsecond, "milliseconds": time.Millisecond,
	"seconds": time.Second, "minutes": time.Minute, "hours": time.Hour, "days": 24 * time.Hour,
	"weeks": 7 * 24 * time.Hour,
}

// ParseUnit takes a name such as "seconds", or a length such as "20s". Steps of unknown length are 0, and so is "".
func ParseUnit(name string) (time.Duration, error) {
	if unit, known := units[cmp.Or(name, "steps")]; known {
		return unit, nil
	}
	if unit, err := time.ParseDuration(name); err == nil && unit > 0 && unit%time.Microsecond == 0 {
		return unit, nil
	}
	return 0, prose.Unknown("unit", name, slices.Sorted(maps.Keys(units)))
}

// UnitName undoes [ParseUnit].
func UnitName(unit time.Duration) string {
	for name, length := range units {
		if length == unit {
			return name
		}
	}
	return unit.String()
}

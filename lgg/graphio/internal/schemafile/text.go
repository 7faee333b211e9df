package schemafile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// DoubtMark opens the comment on a line of a guess that may be wrong.
const DoubtMark = "# CHECK: "

// String returns the schema as TOML, with a line for each key and each column.
func (s *Schema) String() string {
	var w lines
	w.add("version", s.Version)
	w.add("nodes_from", string(s.NodesFrom))
	if o := s.Origin; o != (graph.Origin{}) {
		w.add("origin", inline{{"method", o.Method}, {"guarantee", o.Guarantee}, {"seeded", o.Seeded}})
	}
	for _, t := range s.Tables {
		w.doubts = t.Doubts
		t.write(&w)
	}
	return strings.TrimPrefix(w.String(), "\n")
}

func (t *Table) write(w *lines) {
	w.line("\n[tables."+key(t.Name)+"]", "")
	var files any = []string(t.Files)
	if len(t.Files) == 1 {
		files = t.Files[0]
	}
	var links, arrays inline
	for _, link := range t.Links {
		links = append(links, entry{link.Column, link.To})
	}
	paths := t.Arrays.ByKey()
	for _, name := range slices.Sorted(maps.Keys(paths)) {
		arrays = append(arrays, entry{name, paths[name]})
	}
	for _, e := range (inline{
		{"file", files}, {"separator", t.Separator}, {"encoding", t.Encoding}, {"header", string(t.Header)},
		{"names", t.Names}, {"dates", t.Dates}, {"decimal", t.Decimal},
		{"id", t.ID}, {"links", links}, {"empty_link", string(t.EmptyLink)},
		{"directed", t.Directed}, {"weight", t.Weight},
		{"time", t.Time}, {"unit", t.Unit}, {"dated", t.Dated},
		{"label", t.Label}, {"unlabeled", string(t.Unlabeled)}, {"split", t.Split}, {"arrays", arrays},
		{"rules", t.Rules}, {"public", t.Public},
	}) {
		w.add(e.key, e.value)
	}
	for _, name := range slices.Sorted(maps.Keys(t.Columns)) {
		w.line("columns."+key(name)+" = "+cmp.Or(t.Columns[name].text(), "{}"), "columns."+name)
	}
}

func (c Column) text() string {
	long := inline{{"kind", string(c.Kind)}}
	if k := c.Known; k != nil {
		var bounds []any
		for _, bound := range k.Range {
			bounds = append(bounds, bound)
			if c.Kind == table.Date {
				moment := time.UnixMicro(int64(math.Round(bound * microsecondsPerDay)))
				bounds[len(bounds)-1] = moment.UTC().Format(time.RFC3339Nano)
			}
		}
		long = append(long, entry{"range", bounds}, entry{"levels", k.Levels}, entry{"public", k.Public})
	}
	long = append(long, entry{"layout", c.Layout}, entry{"truths", c.Truths})
	if c.Notation != nil {
		var fields map[string]any
		_ = json.Unmarshal([]byte(toJSON(c.Notation)), &fields) // It is an object.
		notation := inline{}
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			notation = append(notation, entry{name, fields[name]})
		}
		long = append(long, entry{"notation", literal(cmp.Or(spell(notation), "{}"))})
	}
	if spell(long[1:]) == "" {
		return spell(long[0].value)
	}
	return spell(long)
}

type entry struct {
	key   string
	value any
}

// An inline is a table on one line.
type inline []entry

// A literal is TOML already.
type literal string

// spell returns a value as TOML, or "" if it is its type's zero and so need not be written.
func spell(value any) string {
	switch value := value.(type) {
	case literal:
		return string(value)
	case *bool:
		return strings.TrimPrefix(toJSON(value), "null")
	case []string:
		return list(value)
	case []any:
		return list(value)
	case inline:
		var parts []string
		for _, e := range value {
			if text := spell(e.value); text != "" {
				parts = append(parts, key(e.key)+" = "+text)
			}
		}
		if parts == nil {
			return ""
		}
		return "{ " + strings.Join(parts, ", ") + " }"
	}
	if text := toJSON(value); !slices.Contains([]string{`""`, "0", "false"}, text) {
		return text
	}
	return ""
}

func list[T any](items []T) string {
	if len(items) == 0 {
		return ""
	}
	var parts []string
	for _, item := range items {
		text := toJSON(item)
		if x, isReal := any(item).(float64); isReal && math.Abs(x) >= 1<<53 { // Its digits could overflow an integer.
			text = fmt.Sprint(x)
		}
		parts = append(parts, text)
	}
	return "[" + strings.Join(parts, ", ") + "]"
}

// toJSON spells strings, numbers and truth values as TOML does too.
func toJSON(value any) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	_ = encoder.Encode(value) // A schema holds nothing that JSON cannot.
	return strings.ReplaceAll(strings.TrimSuffix(text.String(), "\n"), "\x7f", `\u007f`)
}

var bareKey = regexp.MustCompile(`^[\w-]+$`)

func key(name string) string {
	if bareKey.MatchString(name) {
		return name
	}
	return toJSON(name)
}

type lines struct {
	strings.Builder
	doubts map[string]string
}

// add writes a key unless its value is zero. A doubt about one that is left out gets a line of its own.
func (w *lines) add(name string, value any) {
	if text := spell(value); text != "" {
		w.line(name+" = "+text, name)
	} else if w.doubts[name] != "" {
		w.line("", name)
	}
}

func (w *lines) line(text, name string) {
	if doubt := w.doubts[name]; doubt != "" {
		text = strings.TrimPrefix(text+"  "+DoubtMark+strings.Join(strings.Fields(doubt), " "), "  ")
	}
	w.WriteString(text + "\n")
}

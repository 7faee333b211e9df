package graphio

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// GuessSchema returns a graph.toml for tables, or for the folders that hold them, with "# CHECK:" on each line that
// is in doubt. Its paths are the given ones. SDV's metadata is converted. Of the options, only
// Header, Dates, Decimal and Encoding apply. It reads every table whole.
func GuessSchema(ctx context.Context, paths []string, options Options) (string, error) {
	if err := options.checkText(); err != nil {
		return "", err
	}
	paths, skipped, err := tablePaths(ctx, paths)
	if err != nil {
		return "", err
	}
	if f, _ := onDisk(paths[0]); f.isSDV(ctx) && len(paths) == 1 {
		text, err := convertSDV(ctx, f, filepath.Dir(paths[0]))
		return text, inFile(paths[0], err)
	}
	var g guess
	for _, path := range paths {
		if err := g.addFile(ctx, path, options); err != nil {
			return "", inFile(path, err)
		}
	}
	for _, t := range g.tables {
		if err := t.read(ctx); err != nil {
			return "", err
		}
	}
	text := withFault(g.schema())
	if skipped != nil {
		text += "\n" + schemafile.DoubtMark + "left out, as no tables: " + prose.List(skipped) + "\n"
	}
	return text, nil
}

// tablePaths puts a folder's tables, or its metadata of SDV's, in its place. It sets aside NumPy's files.
func tablePaths(ctx context.Context, given []string) (paths, skipped []string, err error) {
	for _, path := range given {
		f, _ := onDisk(path) // Without a working folder, nothing exists.
		metadata, _ := onDisk(filepath.Join(path, sdvName))
		switch {
		case !f.exists():
			return nil, nil, inFile(path, fs.ErrNotExist)
		case f.extension() == ".npy" || f.extension() == ".npz":
			skipped = append(skipped, path)
		case !f.isFolder() || f.holdsParts():
			paths = append(paths, path)
		case metadata.isSDV(ctx):
			paths = append(paths, filepath.Join(path, sdvName))
		default:
			entries, _ := os.ReadDir(path) // What cannot be listed holds no table.
			for _, name := range inNumericOrder(mapped(entries, fs.DirEntry.Name)) {
				if isAuxiliary := auxiliary.MatchString(name); tableExtension.MatchString(name) && !isAuxiliary {
					paths = append(paths, filepath.Join(path, name))
				} else if strings.HasPrefix(filepath.Ext(name), ".np") {
					skipped = append(skipped, name)
				}
			}
		}
	}
	isProse := func(path string) bool { return proseName.MatchString(filepath.Base(path)) && len(paths) > 1 }
	skipped = append(skipped, filter(paths, isProse)...)
	if paths = filter(paths, func(path string) bool { return !isProse(path) }); paths == nil {
		err = errors.New("there is no table: name files of delimited text or Parquet, or a folder of them")
	}
	return paths, skipped, err
}

func convertSDV(ctx context.Context, f file, folder string) (string, error) {
	text, _ := f.readText(ctx) // It has just been read.
	s, err := parseAnySchema(f, text)
	if s == nil {
		return "", err
	}
	for _, t := range s.Tables {
		for i, name := range t.Files {
			t.Files[i] = filepath.Join(folder, name)
		}
	}
	return withFault(s), nil
}

// withFault returns a schema's text, and after it a mark for whatever stops it from being read.
func withFault(s *schemafile.Schema) string {
	if err := s.Check(); err != nil {
		return s.String() + "\n" + schemafile.DoubtMark + strings.Join(strings.Fields(err.Error()), " ") + "\n"
	}
	return s.String()
}

// A guess is a schema in the making.
type guess struct {
	tables []*guessedTable
	sets   []*guessedTable // Those without a file.
}

type guessedTable struct {
	schemaTable
	options Options
	header  []string // Nil if there is none.
	facts   []*columnFacts
	key     *columnFacts // The column that could be its id.
}

// columnFacts are a column's values, and its different ones if they could be ids.
type columnFacts struct {
	table.Column
	named  bool
	values map[string]bool
	filled int
	to     *guessedTable // If it is a link.
}

func (t *guessedTable) doubt(key, format string, args ...any) {
	if doubt := fmt.Sprintf(format, args...); !strings.Contains(t.Doubts[key], doubt) {
		t.Doubts[key] = strings.TrimPrefix(t.Doubts[key]+"; "+doubt, "; ")
	}
}

// addFile starts a table, unless an earlier one has the same header and a name that differs only in its digits.
func (g *guess) addFile(ctx context.Context, path string, options Options) error {
	f, _ := onDisk(path) // It exists.
	t := &guessedTable{options: options}
	t.Table = &schemafile.Table{
		Files: []string{path}, Dates: options.Dates, Decimal: options.Decimal, Encoding: options.Encoding,
		Columns: map[string]schemafile.Column{}, Doubts: map[string]string{},
	}
	options.Header = "yes"
	r, err := t.open(ctx, &draft{}, []file{f}, options)
	if r == nil { // Names that repeat may be a row of data. If they are none, reading the table says so.
		return err
	}
	isData := r.stored == nil && slices.ContainsFunc(r.header, isNumber) && r.header[0] != "" &&
		share(r.header, isNumber) > 0.2
	if t.options.Header == "yes" || t.options.Header == "" && !isData || r.stored != nil {
		t.header = r.header
	}
	pattern := func(path string) string { return digitRun.ReplaceAllString(path, "0") }
	for _, other := range g.tables {
		if pattern(other.Files[0]) == pattern(path) && t.header != nil && slices.Equal(other.header, t.header) {
			other.Files = append(other.Files, path)
			other.Name = g.freshName(strings.Trim(digitRun.ReplaceAllString(f.stem(), ""), "_- ."), other)
			other.doubt("file", "these have one header, so they were taken as one table")
			return nil
		}
	}
	t.Name = g.freshName(f.stem(), t)
	g.tables = append(g.tables, t)
	return nil
}

func (g *guess) freshName(name string, own *guessedTable) string {
	others := filter(slices.Concat(g.tables, g.sets), func(t *guessedTable) bool { return t != own })
	name = cmp.Or(strings.ReplaceAll(name, ":", "_"), "table")
	return freshName(name, mapped(others, func(t *guessedTable) string { return t.Name }))
}

// read infers the kind of each column, and finds the one that could be the id.
func (t *guessedTable) read(ctx context.Context) error {
	options := t.options
	options.Header = "yes"
	if t.header == nil {
		options.Header = "no"
	}
	files := mapped(t.Files, func(path string) file {
		f, _ := onDisk(path) // It has been opened.
		return f
	})
	r, err := t.open(ctx, &draft{}, files, options)
	if err == nil {
		t.columns = mapped(t.layout.Columns, func(name string) *wantedColumn {
			return &wantedColumn{name: name, declaration: declaration{options: options}}
		})
		t.rows, err = r.readLong(ctx, t.columns)
	}
	if err != nil {
		return inFile(t.Files[0], err)
	}
	if t.header == nil {
		t.Names = t.layout.Columns
		t.doubt("names", "the first row seems to be data; name the columns")
	}
	for _, w := range t.columns {
		t.facts = append(t.facts, factsOf(w.column, t.header != nil))
	}
	repeatsName := func(c *columnFacts) bool { return c.values[t.facts[0].Name] }
	if t.options.Header == "" && slices.ContainsFunc(t.facts, repeatsName) {
		t.doubt("header", "the first row is also among the values; if it is data, guess again with --header no")
	}
	t.findKey()
	return nil
}

// findKey prefers a column that is called after the table, even if a few of its values repeat. Then come the first
// column and any that is called like ids, if their values all differ.
func (t *guessedTable) findKey() {
	isOwn := func(c *columnFacts) bool {
		stem := strings.Join(stemOf(c.Name), "")
		return c.namesIDs() && (stem == "id" || stem == strings.TrimSuffix(normalName(t.Name), "s")) &&
			2*len(c.values) > t.rows
	}
	isKey := func(c *columnFacts) bool {
		return c.named && len(c.values) == t.rows && (c == t.facts[0] && !namesRowIndex(c.Name) || c.namesIDs())
	}
	if keys := append(filter(t.facts, isOwn), filter(t.facts, isKey)...); len(keys) > 0 && t.rows > 0 {
		t.key = keys[0]
	}
}

func factsOf(c table.Column, named bool) *columnFacts {
	facts := &columnFacts{Column: c, named: named}
	c = c.AsIntegers()
	if c.Kind != table.Integer && !isWords(c) || namesAttribute(c.Name) || facts.isTime() {
		return facts
	}
	values, of := c.Distinct()
	allDiffer := len(values) == len(of) // So NA may be Namibia.
	facts.values = setOf(filter(values, func(value string) bool { return allDiffer || !isMissingMark(value) }))
	facts.filled = len(of) - len(filter(of, func(place int32) bool { return place < 0 }))
	return facts
}

func (c *columnFacts) namesIDs() bool {
	return c.named && (isIDName(c.Name) || endsInID(c.Name))
}

// isTime recognises dates, Unix times and numbers that are called a time.
func (c *columnFacts) isTime() bool {
	if c.Kind != table.Integer && c.Kind != table.Real || c.namesIDs() {
		return c.Kind == table.Date
	}
	isRecent := func(row int) bool { return !c.Has(row) || unixTime.MatchString(c.Cell(row)) }
	return slices.Contains(strings.Fields("time timestamp ts t step"), normalName(c.Name)) ||
		graph.ClockOf(c.Column).Dated && all(countTo[int](min(c.Len(), sampleSize)), isRecent)
}

// schema links the tables, and then describes each.
func (g *guess) schema() *schemafile.Schema {
	for _, t := range g.tables {
		g.linkToTables(t)
	}
	for _, t := range g.tables {
		if !g.isPointedAt(t) {
			g.linkToSets(t)
		}
	}
	s := &schemafile.Schema{}
	for _, t := range g.sets {
		s.Tables = append(s.Tables, t.Table)
	}
	for _, t := range g.tables {
		t.describe(g.isPointedAt(t))
		s.Tables = append(s.Tables, t.Table)
	}
	return s
}

func (g *guess) isPointedAt(t *guessedTable) bool {
	return slices.ContainsFunc(g.tables, func(other *guessedTable) bool {
		return slices.ContainsFunc(other.facts, func(c *columnFacts) bool { return c.to == t })
	})
}

func (t *guessedTable) links() []*columnFacts {
	return filter(t.facts, func(c *columnFacts) bool { return c.to != nil })
}

// describe fills in the table's keys from its columns' facts.
func (t *guessedTable) describe(isPointedAt bool) {
	links := t.links()
	for _, c := range links {
		t.Links = append(t.Links, schemafile.Link{Column: c.Name, To: c.to.Name})
	}
	if t.key != nil && (isPointedAt || len(links) != 2 && t.key.namesIDs()) {
		t.ID = t.key.Name
	}
	if t.ID != "" && len(t.key.values) < t.rows {
		t.doubt("id", "%s have only %s; each needs its own", prose.Count(t.rows, "row"),
			prose.Count(len(t.key.values), "id"))
	}
	sourceFirst(t.Table)
	if links == nil && !isPointedAt {
		t.doubt("", "no link leads to or from this table")
	}
	if t.IsEdgeList() && links[0].to == links[1].to && !hasReverse(links[0].Column, links[1].Column) {
		t.doubt("directed", "no row has its reverse; if the order of the ends means nothing, add directed = false")
	}
	if !isPointedAt && links != nil {
		t.chooseTime()
	}
	for _, c := range t.facts {
		if c.to == nil && c.Name != t.ID {
			t.describeColumn(c)
		}
	}
}

func hasReverse(sources, targets table.Column) bool {
	pairs := map[[2]string]bool{}
	for row := range min(sources.Len(), 1<<20) {
		u, v := sources.Cell(row), targets.Cell(row)
		if u != v && pairs[[2]string{v, u}] {
			return true
		}
		pairs[[2]string{u, v}] = true
	}
	return false
}

func (t *guessedTable) chooseTime() {
	times := filter(t.facts, func(c *columnFacts) bool { return c.to == nil && c.isTime() })
	if times == nil {
		return
	}
	t.Time = times[0].Name
	if len(times) > 1 {
		others := mapped(times[1:], func(c *columnFacts) string { return c.Name })
		t.doubt("time", "it could also be %s", prose.List(others))
	}
	if !graph.ClockOf(times[0].Column).Dated {
		t.doubt("time", `its numbers are steps of unknown length, unless you add such as unit = "seconds"`)
	}
}

func (t *guessedTable) describeColumn(c *columnFacts) {
	kind, key := c.Kind, "columns."+c.Name
	mostlyDiffer := 2*len(c.values) > c.filled
	switch {
	case c.HoldsEmails() || c.HoldsPhones():
		kind = schemafile.Identifier
	case c.namesIDs() && c.values != nil && mostlyDiffer:
		kind = schemafile.Identifier
	case c.namesIDs() && c.values != nil:
		kind = table.Category
		t.doubt(key, "it has %s, and could be a link", prose.Count(len(c.values), "different id"))
	case kind == table.Text:
		t.doubt(key, "if it names someone it is an identifier, and drop leaves it out")
	}
	t.Columns[c.Name] = schemafile.Column{Kind: kind}
	isLabel := slices.Contains(strings.Fields("label class target"), normalName(c.Name))
	if isLabel && t.ID != "" && !mostlyDiffer && c.values != nil {
		t.doubt("label", "to predict a column, add such as label = %s", strconv.Quote(c.Name))
	}
}

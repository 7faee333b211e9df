package graphio

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// useColumns turns the raw columns into the node table, and takes from it the
// labels, the split and, if the file has none, the features.
func (d *draft) useColumns(options Options) error {
	if len(d.columns) == 0 && (options.ID != "" || options.Label != "" && options.Label != "none") {
		return errors.New("the options id and label name columns of a node table, and there is none")
	}
	if d.columns == nil && d.schema == nil {
		return nil
	}
	if d.schema != nil {
		if err := d.followSchema(); err != nil {
			return err
		}
	}
	options.Decimal = cmp.Or(d.schema.nodeStyle().Decimal, options.Decimal)
	columns, err := d.typeColumns(options)
	if err != nil {
		return err
	}
	d.files.Nodes.Style = styleOfNodes(d.columns, columns, d.table.ID)
	guessesLabel := options.Label == "" && d.labels.Classes == nil
	if err := d.takeLabels(options.Label, columns); err != nil {
		return err
	}
	d.noteReading(columns, options, guessesLabel)
	for _, c := range columns {
		if c.first != nil {
			d.firstReading = append(d.firstReading, *c.first)
		}
	}
	if d.schema == nil {
		d.takeSplit()
		d.tableFeatures = d.features.Cols == 0 && !d.isSide
	}
	d.noteEncoding()
	return nil
}

// typeColumns fills the node table. The columns of a file that lgg wrote are as its schema declares them.
func (d *draft) typeColumns(options Options) ([]typedColumn, error) {
	columns := make([]typedColumn, len(d.columns))
	for i, c := range d.columns {
		if c.Name == d.table.ID && c.Kind != table.Text {
			c = c.asText()
			c.Kind = idColumn(c.len(), c.cells).Kind
			c.separator = 0
		}
		var err error
		if columns[i], err = c.typed(options); err != nil {
			return nil, err
		}
		d.table.Columns = append(d.table.Columns, columns[i].Column)
	}
	for i := range columns {
		switch c := &columns[i]; {
		case d.schema != nil || c.Name == d.table.ID:
		case c.Kind == table.Category:
			c.revise(mergeVariants(c.Column))
		case onlyNamesRows(d.table, i) && d.table.Use(c.Column) != table.AsIdentifier:
			marked := c.Column
			marked.Identifier = true
			c.revise(marked, "")
		case d.columns[i].Kind == table.Integer || d.columns[i].Kind == table.Real:
			c.revise(storedTimes(c.Column), "")
		}
		d.setColumn(i, &columns[i])
	}
	return columns, nil
}

// setColumn puts a column in its place in the node table, and passes on its note.
func (d *draft) setColumn(at int, c *typedColumn) {
	d.table.Columns[at] = c.Column
	if c.note != "" {
		d.note("%s", c.note)
	}
	c.note = ""
}

// followSchema declares the table's columns, and takes out those that lgg added to it.
func (d *draft) followSchema() error {
	s := d.schema
	byName := map[string]*rawColumn{}
	for i, c := range d.columns {
		byName[c.Name] = &d.columns[i]
	}
	added := map[string]bool{}
	for _, name := range slices.Concat([]string{s.ID, s.Label, s.Split}, s.Features) {
		added[name] = true
		if name != "" && byName[name] == nil {
			return fmt.Errorf("the column %s, which lgg wrote, is missing", prose.Quote(name))
		}
	}
	for _, c := range s.Columns {
		added[c.Name] = false
		if err := c.Notation.Check(); err != nil {
			return damaged(fmt.Errorf("the column %s %w", prose.Quote(c.Name), err))
		}
		if raw := byName[c.Name]; raw != nil {
			raw.declare(c)
			raw.Notation, raw.Identifier = c.Notation, c.Identifier
		}
	}
	d.table = table.Table{ID: cmp.Or(d.table.ID, s.ID), Label: s.Label, Split: s.Split}
	for _, name := range []string{d.table.ID, s.Label, s.Split} {
		if added[name] {
			d.table = d.table.Without(name)
		}
	}
	if added[s.Label] && s.Label != "" {
		d.labels = labelsFrom(byName[s.Label].asText().cells, s.Classes)
	}
	if s.Split != "" {
		var ok bool
		if d.split, ok = rolesFrom(byName[s.Split].asText().cells); !ok {
			return fmt.Errorf("the column %s should hold only train, validation and test", prose.Quote(s.Split))
		}
	}
	d.tableFeatures = s.TableFeatures
	if s.Features != nil {
		d.features = graph.NewMatrix(d.n, len(s.Features))
	}
	for j, name := range s.Features {
		c := byName[name]
		for v := range c.len() {
			x, err := c.feature(v)
			if err != nil {
				return c.errorAt(v, err)
			}
			d.features.Row(v)[j] = x
		}
	}
	d.columns = slices.DeleteFunc(d.columns, func(c rawColumn) bool { return added[c.Name] })
	return nil
}

func (d *draft) takeLabels(option string, columns []typedColumn) error {
	var known []string
	switch {
	case option == "none":
		d.table.Label, d.labels = "", graph.Labels{}
		return nil
	case d.schema != nil && (option == "" || option == d.schema.Label):
		known = d.schema.Classes
	case option != "":
		i := findColumn(d.table.Names(), option)
		if i < 0 {
			return prose.Unknown("column", option, d.table.Names())
		}
		d.table.Label = d.table.Columns[i].Name
	case d.labels.Classes == nil:
		d.guessLabel(columns)
	}
	at := slices.Index(d.table.Names(), d.table.Label)
	if at < 0 {
		return nil
	}
	c := &columns[at]
	if d.schema == nil && isWords(c.Column) && c.Name != d.table.ID {
		if c.Kind == table.Text {
			c.revise(mergeVariants(c.Column))
		}
		c.revise(withoutMissingClass(c.Column))
		d.setColumn(at, c)
	}
	cells := make([]string, c.Len())
	for row := range cells {
		cells[row] = c.Marked(row)
	}
	d.labels = labelsFrom(cells, known)
	if raw := d.columns[at].asText(); !slices.Equal(raw.cells, cells) {
		d.verbatim = labelsFrom(raw.cells, known)
	}
	return nil
}

// guessLabel goes by the first reading of each column, so that reading one better never changes the choice.
func (d *draft) guessLabel(columns []typedColumn) {
	isCategorical := func(c table.Column) bool { return c.Kind == table.Category || c.Kind == table.Boolean }
	var candidates []string
	for _, typed := range columns {
		c := *cmp.Or(typed.first, &typed.Column)
		if use := d.table.Use(c); use != table.AsOneHot && use != table.AsNumber {
			continue
		}
		if isUsualLabel(c.Name) && (isCategorical(c) || c.Kind != table.Date && len(c.Tally()) <= max(2, d.n/2)) {
			d.table.Label = c.Name
			d.note("Took the column %s as the labels.", prose.Quote(c.Name))
			return
		}
		if isCategorical(typed.Column) {
			candidates = append(candidates, c.Name)
		}
	}
	d.noteNames("The graph has no labels; the option label could name %s.", candidates)
}

func isUsualLabel(column string) bool {
	return slices.Contains([]string{"label", "class", "target", "mltarget"}, normalName(column))
}

func (d *draft) takeSplit() {
	i := findColumn(d.table.Names(), "split")
	if i < 0 || d.split != nil || d.table.Use(d.table.Columns[i]) == table.AsLabel {
		return
	}
	c := d.table.Columns[i]
	if split, ok := rolesFrom(c.Cells()); ok && slices.Contains(split, graph.Train) {
		d.split, d.table.Split = split, c.Name
		d.note("Took the column %s as the split.", prose.Quote(c.Name))
	}
}

func (d *draft) noteEncoding() {
	byUse := map[table.Use][]string{}
	for _, c := range d.table.Columns {
		use := d.table.Use(c)
		byUse[use] = append(byUse[use], c.Name)
		if d.tableFeatures && use == table.AsOneHot && len(c.Tally()) > table.MaxLevels {
			d.note("Only the %d commonest values of %s have a feature.", table.MaxLevels, prose.Quote(c.Name))
		}
	}
	if d.tableFeatures {
		d.noteNames("Features, as numbers: %s.", byUse[table.AsNumber])
		d.noteNames("Features, one-hot: %s.", byUse[table.AsOneHot])
		d.noteNames("Left out of the features, as identifiers: %s.", byUse[table.AsIdentifier])
		d.noteNames("Left out of the features, as free text: %s.", byUse[table.AsFreeText])
	} else if d.features.Cols > 0 {
		unused := slices.Concat(byUse[table.AsNumber], byUse[table.AsOneHot])
		d.noteNames("The file has features of its own, so none are derived from %s.", unused)
	}
}

func (d *draft) noteNames(format string, names []string) {
	if names != nil {
		d.note(format, prose.List(names))
	}
}

// labelsFrom makes a class of each distinct name but "", which means unlabelled. The
// known classes come first, and then the others in order, as numbers if they all are.
func labelsFrom(names, known []string) graph.Labels {
	index := map[string]int32{}
	for _, name := range names {
		index[name] = graph.Unlabeled
	}
	for _, name := range append([]string{""}, known...) {
		delete(index, name)
	}
	var classes []string
	values := map[string]float64{}
	for _, name := range slices.Sorted(maps.Keys(index)) {
		classes = append(classes, strings.Clone(name)) // The clone lets go of the file.
		if x, err := strconv.ParseFloat(name, 64); err == nil {
			values[name] = x
		}
	}
	if len(values) == len(classes) {
		slices.SortStableFunc(classes, func(a, b string) int { return cmp.Compare(values[a], values[b]) })
	}
	classes = slices.Concat(known, classes)
	for i, name := range classes {
		index[name] = int32(i)
	}
	index[""] = graph.Unlabeled
	labels := graph.Labels{Of: make([]int32, len(names)), Classes: classes}
	for v, name := range names {
		labels.Of[v] = index[name]
	}
	return labels
}

// roleNames are the values of a column that holds a split, in the order of the roles.
var roleNames = []string{"", "train", "validation", "test"}

func (d *draft) chooseSplit(which, splits int) error {
	if which < 0 || which >= splits {
		return fmt.Errorf("there is no split %d: the file holds %d, counted from 0", which, splits)
	}
	if splits > 1 {
		d.note("The file has %d splits; this is number %d, counting from 0.", splits, which)
	}
	return nil
}

// setSplit takes the lists of the training, validation and test nodes.
func (d *draft) setSplit(lists ...[]int64) error {
	d.split = make([]graph.Role, d.n)
	for i, nodes := range lists {
		role := graph.Train + graph.Role(i)
		for _, v := range nodes {
			if v < 0 || v >= int64(d.n) {
				return fmt.Errorf("the split names node %d, but the nodes are 0 to %d", v, d.n-1)
			}
			if d.split[v] != graph.Unused && d.split[v] != role {
				return fmt.Errorf("node %d is in two parts of the split", v)
			}
			d.split[v] = role
		}
	}
	return nil
}

// nonzero returns the nodes that a mask selects.
func nonzero[T comparable](mask []T) (nodes []int64) {
	var zero T
	for v, member := range mask {
		if member != zero {
			nodes = append(nodes, int64(v))
		}
	}
	return nodes
}

// rolesFrom reads a split from a column, and reports whether every cell names a role.
func rolesFrom(cells []string) ([]graph.Role, bool) {
	split := make([]graph.Role, len(cells))
	for v, cell := range cells {
		name := strings.ToLower(cell)
		if name == "val" || name == "valid" {
			name = roleNames[graph.Validation]
		}
		role := slices.Index(roleNames, name)
		if role < 0 {
			return nil, false
		}
		split[v] = graph.Role(role)
	}
	return split, true
}

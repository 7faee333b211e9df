package leak

import (
	"slices"

	"github.com/lgg-go/lggbench/lgg/eval/internal/records"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// valueTests returns the test of whether a real table's single values are anywhere in the synthetic graph, if it has
// any values. It takes the [typedPair.hidingPlaces], and each graph's holdings.
func (p typedPair) valueTests(i int, hidden [][]table.Column, held [2]holdings, further []table.Column) []test {
	pair := tables{original: oncePerOwner(p.Tables[0][i], held[0])}
	if pair.original.Columns == nil {
		return nil
	}
	if j := p.Partners[i]; j >= 0 && p.Tables[1][j].Len() > 0 {
		pair.synthetic = oncePerOwner(p.Tables[1][j], held[1])
	}
	pair.partners = table.Match(pair.original, pair.synthetic)
	pair = withoutPublicColumns(pair)
	var others []table.Column
	for j, columns := range hidden {
		if j != p.Partners[i] {
			others = append(others, columns...)
		}
	}
	return []test{valueTest(pair.withHidingPlaces(slices.Concat(others, p.headings(), further)))}
}

// withAllIDs returns a table's columns, with the ids that only links name in the blank cells of its column of ids.
func withAllIDs(t records.Table) table.Table {
	all := tableOf(t.Rows)
	if i := slices.Index(all.Names(), all.ID); i >= 0 && all.Columns[i].Missing != nil && t.Rows.IDs() != nil {
		all.Columns[i] = table.Column{Name: all.ID, Kind: table.Text, Texts: t.Rows.IDs()}
	}
	return all
}

// oncePerOwner returns a table in which a name counts once for each of [holdings.owners] who uses it, so that twenty
// payments from one card are one person's secret. An identifier counts once in all.
func oncePerOwner(t records.Table, held holdings) table.Table {
	all, lists := withAllIDs(t), held.owners(t)
	for i, c := range all.Columns {
		use := all.Use(c)
		if c.Identifier || use == table.AsIdentifier {
			all.Columns[i] = withoutRepeats(c, make([]int32, c.Len()))
			continue
		}
		if use != table.AsOneHot && use != table.AsFreeText {
			continue
		}
		const fewestValues = 20
		values, _ := c.Distinct()
		for j := 0; j < len(lists) && len(values) >= fewestValues; j++ {
			fewer := withoutRepeats(c, lists[j])
			isPersonal := 10*len(values) >= 9*countOf(fewer)
			if isPersonal && countOf(fewer) < countOf(all.Columns[i]) {
				all.Columns[i] = fewer
			}
		}
	}
	return all
}

// withoutRepeats blanks each cell whose value an earlier row of the same owner has.
func withoutRepeats(c table.Column, owners []int32) table.Column {
	_, values := c.Distinct()
	seen, rows := map[[2]int32]bool{}, table.AllRows(c.Len())
	for row, value := range values {
		use := [2]int32{owners[row], value}
		if seen[use] {
			rows[row] = -1
		}
		seen[use] = true
	}
	return c.Rows(rows)
}

func countOf(c table.Column) (cells int) {
	for row := range c.Len() {
		if c.Has(row) {
			cells++
		}
	}
	return cells
}

// hidingPlaces returns for each synthetic table the columns in which another table's values could lie. It blanks
// a value that the original has in that very column, where it belongs, unless it is a private id or its column
// is a category that mentions private names.
func (p typedPair) hidingPlaces() [][]table.Column {
	ids, names := map[string]bool{}, p.privateTexts()
	for _, t := range p.Tables[0] {
		for _, id := range t.Rows.IDs() {
			ids[id] = ids[id] || !t.Public
		}
	}
	places := make([][]table.Column, len(p.Tables[1]))
	for j, t := range p.Tables[1] {
		var home table.Table
		own, found := p.original(j)
		if found {
			home = withAllIDs(own)
		}
		all := withAllIDs(t)
		for _, c := range all.Columns {
			if found && (c.Kind == table.Real || c.Kind == table.Date || c.Kind == table.Boolean) {
				continue
			}
			native, _ := home.Column(c.Name) // One that is absent has no values.
			if c.Name == all.ID {
				native, _ = home.Column(home.ID)
			}
			belongs := map[string]bool{}
			values, _ := native.Distinct()
			mentions := native.Kind == table.Category && names.AreMentionedIn(native)
			for _, value := range values {
				belongs[value] = own.Public || !ids[value] && !mentions
			}
			c.Identifier = all.Use(c) == table.AsID || all.Use(c) == table.AsIdentifier
			c = withoutValues(c, belongs)
			if t.Name != "" {
				c.Name = t.Name + "." + c.Name
			}
			if countOf(c) > 0 {
				places[j] = append(places[j], c)
			}
		}
	}
	return places
}

// privateTexts returns the columns of free text in the original's private node sets, among which are their names.
func (p typedPair) privateTexts() (texts graph.Keys) {
	for _, t := range p.Tables[0] {
		for _, c := range t.Rows.Table().Columns {
			if !t.Public && !t.OfEdges && c.Kind == table.Text && (c.Known == nil || !c.Known.Public) {
				texts = texts.With(c)
			}
		}
	}
	return texts
}

func withoutValues(c table.Column, gone map[string]bool) table.Column {
	values, of := c.Distinct()
	rows := table.AllRows(c.Len())
	for row, value := range of {
		if value >= 0 && gone[values[value]] {
			rows[row] = -1
		}
	}
	return c.Rows(rows)
}

// headings returns, as columns, what the synthetic graph holds outside its tables and the original does not:
// names of tables and columns, rules, declared levels, and a plain graph's weights.
func (p typedPair) headings() []table.Column {
	known := map[string]bool{}
	for _, text := range schemaOf(p.Graphs[0], p.Tables[0]) {
		known[text] = true
	}
	fresh := table.Column{Name: "the schema", Kind: table.Text}
	fresh.Texts = slices.DeleteFunc(schemaOf(p.Graphs[1], p.Tables[1]), func(text string) bool { return known[text] })
	var columns []table.Column
	if !p.Graphs[1].Typed() {
		columns = besideTable(p.Graphs[0], p.Graphs[1])
	}
	if len(fresh.Texts) > 0 {
		columns = append(columns, fresh)
	}
	return columns
}

func schemaOf(g *graph.Graph, tables []records.Table) (texts []string) {
	for _, s := range g.NodeSets() {
		texts = slices.Concat(texts, []string{s.Name}, s.Table.Names(), s.Rules)
	}
	for _, r := range g.Relations() {
		texts = slices.Concat(texts, []string{r.Name}, r.Ends[:], r.Table.Names(), r.Rules)
	}
	for _, t := range tables {
		for _, c := range t.Rows.Table().Columns {
			if c.Known != nil {
				texts = append(texts, c.Known.Levels...)
			}
		}
	}
	return slices.Concat(texts, g.Table().Names())
}

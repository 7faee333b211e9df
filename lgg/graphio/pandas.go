package graphio

import (
	"encoding/json"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// unnamedIndex matches what pandas and Dask call an index that has no name, which other writers then copy.
var unnamedIndex = regexp.MustCompile(`^__(index_level_\d+|null_dask_index)__$`)

const ignoredIndex = "Ignored the unnamed index that pandas wrote."

func (c storedColumn) isUnnamedIndex() bool {
	return c.lengths == nil && unnamedIndex.MatchString(c.Name)
}

// followPandas applies what pandas says of a table in Parquet's metadata: which columns are categories, and any
// index that is a range and so is stored nowhere else.
func (t *storedTable) followPandas(text string) {
	var metadata struct {
		Index   []json.RawMessage `json:"index_columns"`
		Columns []struct {
			Name string `json:"field_name"`
			Type string `json:"pandas_type"`
		}
	}
	_ = json.Unmarshal([]byte(text), &metadata) // Without it, the table is still whole.
	categories := map[string]bool{}
	for _, c := range metadata.Columns {
		categories[c.Name] = c.Type == "categorical"
	}
	for i, c := range t.columns {
		if categories[c.Name] && c.lengths == nil && (c.isString || c.Kind == table.Integer) {
			t.columns[i].rawColumn = c.asText()
			t.columns[i].Kind = table.Category
		}
	}
	var index struct {
		Kind, Name        string
		Start, Stop, Step int64
	}
	if len(metadata.Index) != 1 || json.Unmarshal(metadata.Index[0], &index) != nil || index.Kind != "range" {
		return
	}
	// A part of a table may carry the range of the whole.
	if step := index.Step; step != 0 && (index.Stop-index.Start+step-max(-1, min(step, 1)))/step == int64(t.rows) {
		t.addRange(index.Name, index.Start, step)
	}
}

// addRange adds an index that counts the rows.
func (t *storedTable) addRange(name string, start, step int64) {
	if name == "" {
		name = "__index_level_0__"
	}
	if t.find(name) < 0 {
		c := integerColumn(mapped(countTo[int64](t.rows), func(row int64) int64 { return start + step*row }), false)
		c.Name = name
		t.columns = append(t.columns, storedColumn{rawColumn: c, isRange: true})
	}
}

// settleEdgeIndex drops an unnamed index, unless the ends can be nowhere else, as when a matrix was stacked.
// A typed graph keeps one that is more than a range, as its last column.
func (d *draft) settleEdgeIndex(t *storedTable) {
	index := slices.DeleteFunc(slices.Clone(t.columns), func(c storedColumn) bool {
		return c.isRange || !c.isUnnamedIndex()
	})
	t.columns = slices.DeleteFunc(t.columns, storedColumn.isUnnamedIndex)
	switch {
	case len(t.columns) < 2 && (len(t.columns) == 0 || t.columns[0].lengths == nil):
		t.columns = append(index, t.columns...)
	case d.keepsIndex:
		t.columns = append(t.columns, index...)
	case len(index) > 0:
		d.note(ignoredIndex)
	}
}

// settleNodeIndex drops an unnamed index, unless it may hold the ids. A range is then called id.
// The option id may name it as pandas does, or as index. One that lgg once took as a column stays.
func (d *draft) settleNodeIndex(t *storedTable, nodes map[string]int, option string) error {
	at := slices.IndexFunc(t.columns, storedColumn.isUnnamedIndex)
	if unnamedIndex.MatchString(option) {
		at = t.find(option)
	}
	if at < 0 || d.schema != nil && !t.columns[at].isRange {
		return nil
	}
	index := t.columns[at]
	t.columns = slices.DeleteFunc(t.columns, storedColumn.isUnnamedIndex)
	switch {
	case option == index.Name, option == "index" && t.find(option) < 0:
		index.Name = option
	case option != "" || !t.needsIndex(index, nodes):
		if !index.isRange {
			d.note(ignoredIndex)
		}
		return nil
	case index.isRange:
		if rival := slices.IndexFunc(t.columns, storedColumn.looksLikeIDs); rival >= 0 {
			return fmt.Errorf("the column %s names few of the nodes or none, and the rows' numbers name them all; "+
				"set the option id to that column or to index", prose.Quote(t.columns[rival].Name))
		}
		index.Name = "id"
		d.note("The node table has no column of ids, so its rows are the nodes from %s on.", index.text(0))
	}
	if index.isRange {
		t.columns = slices.Insert(t.columns, 0, index)
	} else {
		t.columns = append(t.columns, index)
	}
	return nil
}

// keyName matches the name of a column that is meant to hold ids.
var keyName = regexp.MustCompile(`(?i:(^|[^a-z])(id|node|vertex)$|^(node|user)id$)|[a-z]I[dD]$`)

func (c storedColumn) looksLikeIDs() bool {
	if c.lengths != nil || !keyName.MatchString(c.Name) {
		return false
	}
	return strings.EqualFold(c.Name, "id") || checkKey(c.asText()) == nil
}

// needsIndex reports whether an index names more of the nodes than any column that could be a key. One that is
// stored is also needed in a tie, which only the user can settle. The numbers of rows match small ids by chance,
// so a range must name every node, and yields to a column that names half, as any index does to one called id.
func (t *storedTable) needsIndex(index storedColumn, nodes map[string]int) bool {
	cells := index.asText().cells
	named := keyMatches(cells, nodes)
	if named == 0 || index.isRange && named < len(nodes) {
		return false
	}
	return !slices.ContainsFunc(t.columns, func(c storedColumn) bool {
		if c.lengths != nil {
			return false
		}
		rival := c.asText().cells
		matches := keyMatches(rival, nodes)
		if index.isRange || keyName.MatchString(c.Name) {
			return 2*matches >= named
		}
		return matches > named || slices.Equal(rival, cells)
	})
}

// keyMatches returns how many nodes the cells name, or 0 if they repeat them more than a key would by mistake.
func keyMatches(cells []string, nodes map[string]int) int {
	seen := make([]bool, len(nodes))
	count, repeats := 0, 0
	for _, cell := range cells {
		switch v, isNode := nodes[cell]; {
		case isNode && seen[v]:
			repeats++
		case isNode:
			seen[v] = true
			count++
		}
	}
	if 5*repeats > count {
		return 0
	}
	return count
}

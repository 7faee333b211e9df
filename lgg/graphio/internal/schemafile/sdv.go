package schemafile

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/table"
)

// SDVMark matches what only the Synthetic Data Vault's metadata has.
var SDVMark = regexp.MustCompile(`"METADATA_SPEC_VERSION"\s*:|"sdtype"\s*:\s*"`)

// SDVTable is what SDV calls the table of metadata that has only one.
const SDVTable = "table"

type sdvTable struct {
	Columns       ordered[sdvColumn] `json:"columns"`
	PrimaryKey    sdvKey             `json:"primary_key"`
	AlternateKeys []string           `json:"alternate_keys"`
	SequenceKey   string             `json:"sequence_key"`
	SequenceIndex string             `json:"sequence_index"`
}

type sdvColumn struct {
	Type           string `json:"sdtype"`
	Representation string `json:"computer_representation"`
	Format         string `json:"datetime_format"`
	PII            *bool  `json:"pii"`
}

type sdvRelationship struct {
	Parent    string `json:"parent_table_name"`
	Child     string `json:"child_table_name"`
	ParentKey sdvKey `json:"parent_primary_key"`
	ChildKey  sdvKey `json:"child_foreign_key"`
}

// An sdvKey is a column, or several for a composite key.
type sdvKey []string

func (k *sdvKey) UnmarshalJSON(data []byte) error {
	if bytes.HasPrefix(data, []byte(`"`)) {
		data = slices.Concat([]byte("["), data, []byte("]"))
	}
	return json.Unmarshal(data, (*[]string)(k))
}

// An ordered is a JSON object whose members keep their order.
type ordered[T any] struct {
	names  []string
	values map[string]T
}

func (o *ordered[T]) UnmarshalJSON(data []byte) error {
	if err := json.Unmarshal(data, &o.values); err != nil || o.values == nil {
		return err
	}
	decoder, seen := json.NewDecoder(bytes.NewReader(data)), map[string]bool{}
	_, err := decoder.Token()
	for err == nil && decoder.More() {
		token, _ := decoder.Token() // The object has been parsed once.
		if name, _ := token.(string); !seen[name] {
			o.names, seen[name] = append(o.names, name), true
		}
		err = decoder.Decode(new(json.RawMessage))
	}
	return err
}

// FromSDV converts SDV's metadata, of one table or of several, in its versions V1, SINGLE_TABLE_V1 and
// MULTI_TABLE_V1. The metadata names no files, so fileOf must find each table's. Without relationships, the
// columns of ids are the links, and setsOf names the node set of each.
func FromSDV(
	text string, fileOf func(table string) (string, error), setsOf func(columns []string) []string,
) (*Schema, error) {
	var m struct {
		sdvTable
		Version       string            `json:"METADATA_SPEC_VERSION"`
		Tables        ordered[sdvTable] `json:"tables"`
		Relationships []sdvRelationship `json:"relationships"`
	}
	if err := json.Unmarshal([]byte(text), &m); err != nil {
		return nil, fmt.Errorf("as SDV's metadata: %w", prose.JSONError(err))
	}
	versions := []string{"V1", "SINGLE_TABLE_V1", "MULTI_TABLE_V1"}
	if !slices.Contains(versions, cmp.Or(m.Version, "V1")) {
		return nil, prose.Unknown("METADATA_SPEC_VERSION", m.Version, versions)
	}
	if m.Tables.names == nil {
		m.Tables = ordered[sdvTable]{[]string{SDVTable}, map[string]sdvTable{SDVTable: m.sdvTable}}
	}
	targets, isParent := map[[2]string]string{}, map[string]bool{}
	for _, r := range m.Relationships {
		if err := r.check(m.Tables); err != nil {
			return nil,
				fmt.Errorf("the relationship from %s to %s: %w", prose.Quote(r.Child), prose.Quote(r.Parent), err)
		}
		targets[[2]string{r.Child, r.ChildKey[0]}], isParent[r.Parent] = r.Parent, true
	}
	s := &Schema{}
	for _, name := range m.Tables.names {
		file, err := fileOf(name)
		if err != nil {
			return nil, err
		}
		described := m.Tables.values[name]
		isFree := func(column string) bool { return targets[[2]string{name, column}] == "" }
		loose := described.looseLinks(len(m.Relationships) == 0, isFree)
		for i, set := range setsOf(loose) {
			for _, taken := m.Tables.values[set]; taken; _, taken = m.Tables.values[set] {
				set += "_"
			}
			targets[[2]string{name, loose[i]}] = set
			if s.Table(set) == nil {
				s.Tables = append(s.Tables, &Table{Name: set})
			}
		}
		t := &Table{Name: name, Files: Paths{file}, Columns: map[string]Column{}, Doubts: map[string]string{}}
		described.fill(t, targets, isParent[name])
		s.Tables = append(s.Tables, t)
	}
	return s, s.Check()
}

func (r sdvRelationship) check(tables ordered[sdvTable]) error {
	for _, name := range []string{r.Parent, r.Child} {
		if _, known := tables.values[name]; !known {
			return prose.Unknown("table", name, tables.names)
		}
	}
	switch columns := tables.values[r.Child].Columns.names; {
	case len(r.ChildKey) != 1 || len(r.ParentKey) != 1:
		return errors.New("a link is one column; join the columns of a composite key into one")
	case !slices.Equal(r.ParentKey, tables.values[r.Parent].PrimaryKey):
		return fmt.Errorf("%s is not the parent's primary key", prose.Quote(r.ParentKey[0]))
	case !slices.Contains(columns, r.ChildKey[0]):
		return prose.Unknown("column", r.ChildKey[0], columns)
	}
	return nil
}

// looseLinks returns the free columns that point at no table: the key of a sequence, and perhaps all other ids.
func (d sdvTable) looseLinks(allIDs bool, isFree func(column string) bool) (columns []string) {
	for _, name := range d.Columns.names {
		isKey := slices.Equal(d.PrimaryKey, sdvKey{name}) || slices.Contains(d.AlternateKeys, name)
		if isFree(name) && (name == d.SequenceKey || allIDs && !isKey && d.Columns.values[name].Type == "id") {
			columns = append(columns, name)
		}
	}
	return columns
}

// fill makes an edge list of a table with two links that nothing points at, and keeps its key as an identifier.
func (d sdvTable) fill(t *Table, targets map[[2]string]string, isParent bool) {
	var dates []string
	for _, name := range d.Columns.names {
		c := d.Columns.values[name]
		if to := targets[[2]string{t.Name, name}]; to != "" {
			t.Links = append(t.Links, Link{name, to})
		} else if kind := c.kind(); kind != "" {
			t.Columns[name] = Column{Kind: kind}
		}
		if t.Columns[name].Kind == table.Date {
			dates, t.Dates = append(dates, name), cmp.Or(t.Dates, c.order())
		}
	}
	isLink := func(link Link) bool { return slices.Equal(d.PrimaryKey, sdvKey{link.Column}) }
	if len(d.PrimaryKey) == 1 && (isParent || len(t.Links) != 2 || slices.ContainsFunc(t.Links, isLink)) {
		t.ID = d.PrimaryKey[0]
		delete(t.Columns, t.ID)
	}
	if t.Time = d.SequenceIndex; t.Time == "" && len(dates) == 1 && len(t.Links) >= 2 && !isParent {
		t.Time, t.Doubts["time"] = dates[0], "it is the table's only column of dates"
	}
}

// kind returns "" where the values must decide. SDV takes any type but its own five as personal, unless told not to.
func (c sdvColumn) kind() table.Kind {
	kinds := map[string]table.Kind{
		"datetime": table.Date, "categorical": table.Category, "boolean": table.Boolean, "id": Identifier,
	}
	switch {
	case kinds[c.Type] != "":
		return kinds[c.Type]
	case c.Type == "numerical" && strings.Contains(c.Representation, "Int"):
		return table.Integer
	case c.Type == "numerical", c.PII != nil && !*c.PII:
		return ""
	}
	return Identifier
}

// order returns that of a format such as %d/%m/%Y, or "".
func (c sdvColumn) order() string {
	if len(c.Format) < 2 {
		return ""
	}
	return map[string]string{"%d": "dmy", "%m": "mdy", "%y": "ymd"}[c.Format[:2]]
}

package graph

import (
	"bytes"
	"maps"
	"os"
	"reflect"
	"slices"
	"testing"
	"unsafe"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A rule says what Digest and subset do with a field. A snapshot holds them all.
type rule struct{ digested, dropped bool }

// A new field of Graph needs a line here, and a value in full.
var rules = map[string]rule{
	"skeleton.offsets":   {digested: true},
	"skeleton.neighbors": {digested: true},
	"skeleton.weights":   {digested: true},

	"nodeData.ids":         {},
	"nodeData.features":    {digested: true},
	"nodeData.labels":      {digested: true},
	"nodeData.verbatim":    {},
	"nodeData.split":       {digested: true},
	"nodeData.table":       {digested: true},
	"nodeData.first":       {},
	"nodeData.reading":     {},
	"nodeData.derived":     {digested: true},
	"nodeData.everDerived": {},

	"provenance.Name":       {},
	"provenance.Origin":     {},
	"provenance.NodeSource": {},
	"provenance.Public":     {},
	"provenance.Notes":      {dropped: true},
	"provenance.Files":      {dropped: true},
}

// full returns a path whose nodes are listed in the given order, and in which no field is zero.
func full(order ...int) *Graph {
	place := func(v int) int32 { return int32(slices.Index(order, v)) }
	g := check.Must(NewWeighted(3, []Edge{{place(0), place(1)}, {place(1), place(2)}}, []float64{2, 3}))
	g.nodeData = nodeData{
		ids:      arranged(order, "a", "b", "c"),
		features: Matrix{3, 1, arranged[float32](order, 1, 2, 3)},
		labels:   Labels{arranged[int32](order, 0, 1, Unlabeled), []string{"1.0", "2.5"}},
		verbatim: Labels{arranged[int32](order, 0, 1, 2), []string{"1", "2.5", "NA"}},
		split:    arranged(order, Train, Validation, Test),
		table: table.Table{ID: "day", Label: "size", Split: "note", Columns: []table.Column{
			{Name: "day", Kind: table.Date, Integers: arranged[int64](order, 4, 5, 6), Layout: "2006"},
			{Name: "size", Kind: table.Real, Reals: arranged(order, 1, 2.5, 0),
				Missing: arranged(order, false, false, true)},
			{Name: "note", Kind: table.Text, Texts: arranged(order, "x", "y", "z")},
			{Name: "town", Kind: table.Category, Integers: arranged[int64](order, 0, 1, 1), Levels: []string{"p", "q"}},
		}},
		first: table.Table{Columns: []table.Column{
			{Name: "size", Kind: table.Text, Texts: arranged(order, "$1", "$2.50", "-")},
		}},
		reading: Reading{
			Nodes:     Declarations{Columns: []table.Column{{Name: "day", Kind: table.Date, Layout: "2006"}}},
			Relations: map[string]Declarations{"calls": {Clock: Clock{Column: "at", Unit: 60}}},
			Label:     "size",
			Cells: table.Table{Columns: []table.Column{{
				Name: "town", Kind: table.Category, Integers: []int64{0, 0, 0}, Levels: []string{"Q"},
				Missing: arranged(order, true, true, false),
			}}},
		},
		derived:     true,
		everDerived: true,
	}
	g.provenance = provenance{
		"path", Origin{"sbm", "None.", true}, FromEdges, true, []string{"A note."},
		Files{
			[]string{"/e.csv"}, nil, TableFile{"e.csv", ",", nil}, []string{"w"}, [2]int{1, 2}, 3,
			TableFile{"n.csv", ";", nil},
			"l.json",
		},
	}
	return g
}

func arranged[T any](order []int, values ...T) (picked []T) {
	for _, v := range order {
		picked = append(picked, values[v])
	}
	return picked
}

// fields returns each field of each of g's groups, in a form that can be read and set.
// Node sets and relations have tests of their own.
func fields(g *Graph) map[string]reflect.Value {
	all := map[string]reflect.Value{}
	for group, values := range reflect.ValueOf(g).Elem().Fields() {
		if group.Name == "types" {
			continue
		}
		for field, value := range values.Fields() {
			all[group.Name+"."+field.Name] = reflect.NewAt(field.Type, unsafe.Pointer(value.UnsafeAddr())).Elem()
		}
	}
	return all
}

func TestEveryFieldHasARuleAndAValue(t *testing.T) {
	all := fields(full(0, 1, 2))
	check.Equal(t, "fields", slices.Sorted(maps.Keys(all)), slices.Sorted(maps.Keys(rules)))
	for name, value := range all {
		check.Equal(t, name+" is zero", value.IsZero(), false)
	}
}

func TestDigestSeesJustTheFieldsThatItShould(t *testing.T) {
	for name, rule := range rules {
		g := full(0, 1, 2)
		fields(g)[name].SetZero()
		check.Equal(t, name+" is digested", g.Digest() != full(0, 1, 2).Digest(), rule.digested)
	}
}

func TestASubsetCarriesEveryFieldWithItsNodes(t *testing.T) {
	got := fields(full(0, 1, 2).subset([]int{1, 2, 0}))
	for name, want := range fields(full(1, 2, 0)) {
		if rules[name].dropped {
			want.SetZero()
		}
		check.Equal(t, name, got[name].Interface(), want.Interface())
	}
}

// checkSnapshotIsFull expects every field but those that came after the snapshot's version.
func checkSnapshotIsFull(t *testing.T, data []byte, later ...string) {
	t.Helper()
	got := fields(check.Must(FromSnapshot(data)))
	for name, want := range fields(full(0, 1, 2)) {
		if slices.Contains(later, name) {
			want.SetZero()
		}
		check.Equal(t, name, got[name].Interface(), want.Interface())
	}
}

func TestASnapshotHoldsEveryField(t *testing.T) {
	var data bytes.Buffer
	check.OK(t, full(0, 1, 2).WriteSnapshot(&data))
	checkSnapshotIsFull(t, data.Bytes())
}

// The fixture is never regenerated.
func TestASnapshotOfVersion2Opens(t *testing.T) {
	checkSnapshotIsFull(t, check.Must(os.ReadFile("testdata/v2/path.snapshot")), "nodeData.first",
		"nodeData.reading")
}

// Nor is this one.
func TestASnapshotOfVersion3Opens(t *testing.T) {
	checkSnapshotIsFull(t, check.Must(os.ReadFile("testdata/v3/path.snapshot")), "nodeData.reading")
}

// Nor this.
func TestASnapshotOfVersion5Opens(t *testing.T) {
	checkSnapshotIsFull(t, check.Must(os.ReadFile("testdata/v5/path.snapshot")))
}

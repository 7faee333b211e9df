package graph

import (
	"bytes"
	"os"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// fullTyped returns a graph whose first set and first relation have no field that is zero.
// No real graph is like it, since a link has no table.
func fullTyped() *Graph {
	column := func(values ...int64) table.Table {
		return table.Table{Columns: []table.Column{{Name: "t", Kind: table.Integer, Integers: values}}}
	}
	clock := Clock{"t", time.Minute, true}
	layout := Layout{File: TableFile{"a.csv", ";", nil}, Columns: []string{"t"}}
	g := check.Must(New(3, []Edge{{0, 2}}))
	g.sets = []NodeSet{{
		Name: "a", Nodes: []int32{0, 1}, Table: column(1, 2), Features: Matrix{2, 1, []float32{3, 4}},
		Unlisted: []bool{false, true}, Clock: clock, Rules: []string{"t > 0"}, Public: true, Layout: layout,
	}, {Name: "b", Nodes: []int32{2}}}
	g.relations = []Relation{{
		Name: "r", From: "a", To: "b", Directed: true, Edges: []Edge{{0, 2}}, Table: column(5),
		Link: true, Ends: [2]string{"u", "v"}, Weight: "t", Clock: clock,
		Incomplete: Incomplete{[]int32{1}, []Edge{{1, NoNode}}, column(6)},
		Rules:      []string{"t > 1"}, Public: true, Layout: layout,
	}}
	return g
}

func (t types) parts() []any { return []any{t.sets, t.relations} }

func TestDigestSeesAllOfASetAndARelationButTheirLayout(t *testing.T) {
	for _, part := range []func(*Graph) any{
		func(g *Graph) any { return &g.sets[0] },
		func(g *Graph) any { return &g.relations[0] },
	} {
		for field := range reflect.TypeOf(part(fullTyped())).Elem().Fields() {
			g := fullTyped()
			value := reflect.ValueOf(part(g)).Elem().FieldByIndex(field.Index)
			check.Equal(t, field.Name+" is zero", value.IsZero(), false)
			value.SetZero()
			check.Equal(t, field.Name+" is digested", g.Digest() != fullTyped().Digest(),
				!slices.Contains([]string{"Layout", "Ends"}, field.Name))
		}
	}
}

func TestASnapshotHoldsEveryFieldOfATypedGraph(t *testing.T) {
	var data bytes.Buffer
	check.OK(t, fullTyped().WriteSnapshot(&data))
	check.Equal(t, "types", check.Must(FromSnapshot(data.Bytes())).parts(), fullTyped().parts())
}

// The fixture is never regenerated, and the digest never changes.
func TestASnapshotOfVersion4Opens(t *testing.T) {
	g := check.Must(FromSnapshot(check.Must(os.ReadFile("testdata/v4/typed.snapshot"))))
	check.Equal(t, "types", g.parts(), fullTyped().parts())
	check.Equal(t, "digest", g.Digest(), "57104ac60d6f6d33d136162612a0d1494bf55187634fcbede387a8209841cc56")
}

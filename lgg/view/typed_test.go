package view

import (
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

func TestAViewOfSeveralSetsHoldsEachOnesRowsAndTheStrands(t *testing.T) {
	schema := check.Must(madeup.Folder{
		"graph.toml": "[tables.u]\nfile='u.csv'\nid='id'\n[tables.i]\nfile='i.csv'\nid='id'\n" +
			"[tables.r]\nfile='r.csv'\nlinks={u='u',i='i'}\n",
		"u.csv": "id,name,age\n1,ann,30\n2,bo,40\n", "i.csv": "id,name\n1,pen\n",
		"r.csv": "u,i,note\n1,1,hush\n1,1,hush\n2,1,hush\n",
	}.Write(t.TempDir()))
	g := check.Must(graphio.Read(t.Context(), schema, graphio.Options{}))
	_, text, d := unpacked(t, Of(g))
	check.Equal(t, "menu", menuOf(d), []string{"set", "u.name", "age", "i.name", "degree"})
	check.Equal(t, "sets", d.Graphs[0].Sets, []int32{1, 1, 2})
	check.Equal(t, "columns", d.Graphs[0].Columns, []column{
		{"set", []string{"u", "u", "i"}, 0}, {"name", []string{"ann", "bo", ""}, 1},
		{"age", []string{"30", "40", ""}, 1}, {"name", []string{"", "", "pen"}, 2},
	})
	check.Equal(t, "strands", d.Graphs[0].Strands, []int32{0, 2, 2, 1, 1, 1, 1, 1})
	check.Says(t, d.Warning, "its number of rows")
	check.Equal(t, "a relation's cell is held", strings.Contains(text, "hush"), false)

	_, text, d = unpacked(t, Of(g).Columns().ColorBy("i.name"))
	check.Equal(t, "a shorter menu", menuOf(d), []string{"set", "i.name", "degree"})
	check.Equal(t, "a column that was left out is held", strings.Contains(text, "ann"), false)
}

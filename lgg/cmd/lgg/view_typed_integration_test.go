//go:build integration

package main

import (
	"fmt"
	"path/filepath"
	"testing"

	keys "github.com/go-rod/rod/lib/input"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/view"
)

func TestIntegrationAViewOfATypedGraphHasArrowsAndEachSetsRows(t *testing.T) {
	g := check.Must(lgg.Load(t.Context(), check.Must(madeup.Folder{
		"graph.toml": `
[tables.people]
file = "people.csv"
id = "id"
[tables.pets]
file = "pets.csv"
id = "id"
links = { owner = "people" }
[tables.calls]
file = "calls.csv"
links = { from = "people", to = "people" }
`,
		"people.csv": "id,age\nann,30\nbo,41\ncy,52\n", "pets.csv": "id,owner,kind\nrex,ann,dog\n",
		"calls.csv": "from,to\nann,bo\nann,bo\nann,bo\nbo,ann\nbo,cy\ncy,cy\n",
	}.Write(t.TempDir()))))
	path := filepath.Join(t.TempDir(), "view.html")
	check.OK(t, view.Of(g).Save(t.Context(), path))
	page := openBrowser(t).MustPage("file://" + path)
	shown := widgetOn(page, 0)
	const strand, people, pets = 0x787878, 0x0072b2, 0xe69f00
	for _, color := range []int{strand, people, pets} {
		check.Equal(t, fmt.Sprintf("%06x is drawn", color), dotsOf(shown.MustElement("canvas"), color) > 30, true)
	}
	photograph(t, page, "typed")
	for _, node := range [][2]string{
		{"rex", "idpets:rexneighbours1rows out1setpetskinddog"},
		{"ann", "idpeople:annneighbours2rows out3rows in2setpeopleage30"},
	} {
		shown.MustElement("input").MustSelectAllText().MustInput(node[0]).MustType(keys.Enter)
		check.Equal(t, "the row", textOf(shown.MustElement("dl")), node[1])
	}
	dotsOf(shown.MustElement("canvas"), people)
	photograph(t, page, "typed hover")
}

package fidelity_test

import (
	"fmt"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/fidelity"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
)

func TestMadeUpForeignIDsAndAddressesAreNotLostAndANewCategoryIs(t *testing.T) {
	draw := func(first int, address, kind string) *graph.Graph {
		people, orders := "id\n", "buyer,via,address,kind\n"
		for i := range 200 {
			people += fmt.Sprintf("U%d\n", first+i)
			orders += fmt.Sprintf("U%d,U%d,"+address+",%s%d\n", first+i, first+i%5, i, kind, i%2)
		}
		return realtyped.Read(t, madeup.Folder{"people.csv": people, "orders.csv": orders, "graph.toml": `
tables.people = { file = "people.csv", id = "id" }
tables.orders = { file = "orders.csv", links = { buyer = "people" } }
`})
	}
	differs := map[string]bool{}
	original, synthetic := draw(1000, "%d Mill Lane", "a"), draw(5000, "x-%d", "b")
	all := check.Must(fidelity.CompareTypedTables(t.Context(), original, synthetic))
	for _, c := range all[1].Columns {
		differs[c.Name] = len(c.Differences) > 0
	}
	check.Equal(t, "what differs", differs, map[string]bool{"via": false, "address": false, "kind": true})
}

package mosaic_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func payees(t *testing.T) *graph.Graph {
	t.Helper()
	rng := random.Seed(1).Rand()
	name := func(i int) string { return fmt.Sprintf("Anna Vrba%c%c", 'a'+i/26, 'a'+i%26) }
	return realtyped.Read(t, madeup.Folder{
		"graph.toml": `tables.people = { file = "people.csv", id = "id" }
tables.profiles = { file = "profiles.csv", id = "id", links = { id = "people" } }
tables.paid = { file = "paid.csv", links = { from = "people", to = "people" } }
`,
		"people.csv": lines("id,name,mail", 120, func(i int) string {
			return fmt.Sprintf("%d,%s,m%d@x.org", i, name(i), i)
		}),
		"profiles.csv": lines("id,mail", 90, func(i int) string { return fmt.Sprintf("%d,m%[1]d@x.org", i*7%120) }),
		"paid.csv": lines("from,to,payee,payer,clerk,memo,town", 1500, func(i int) string {
			from, to := rng.IntN(120), rng.IntN(120)
			return fmt.Sprintf("%d,%d,%s,%d,%s,%s,%s", from, to, []string{name(to), ""}[i%4/3], from,
				[]string{"Zdenek Bello", "Thuy Bello"}[rng.IntN(2)],
				[]string{"food", "gift", "Rent to " + name(3)}[i%3],
				[]string{"New York", "Santa Clara"}[rng.IntN(2)])
		}),
	})
}

func TestAColumnThatRepeatsItsTargetGetsThatRowsMadeUpValue(t *testing.T) {
	for _, scale := range []float64{0.4, 1, 2.3} {
		made := typedCopy(t, payees(t), scale)
		people, profiles := made.NodeSets()[0].Table, made.NodeSets()[1].Table
		_, rowOf := made.Places()
		cell := func(t table.Table, name string, row int32) string { return check.Must(t.Column(name)).Cell(int(row)) }
		links := edgesOf(made, "profiles.id")
		check.Equal(t, "profiles with a person", len(links), len(made.NodeSets()[1].Nodes))
		for _, e := range links {
			for _, name := range []string{"id", "mail"} {
				check.Equal(t, name, cell(profiles, name, rowOf[e.U]), cell(people, name, rowOf[e.V]))
			}
			id := graph.QualifiedID("profiles", cell(people, "id", rowOf[e.V]))
			check.Equal(t, "the node's id", made.ID(int(e.U)), id)
		}
		paid, blanks := check.Must(made.Relation("paid")), 0.0
		for row, e := range paid.Edges {
			check.Equal(t, "payer", cell(paid.Table, "payer", int32(row)), cell(people, "id", rowOf[e.U]))
			if payee := cell(paid.Table, "payee", int32(row)); payee != "" {
				check.Equal(t, "payee", payee, cell(people, "name", rowOf[e.V]))
			} else {
				blanks++
			}
		}
		check.Near(t, "blank payees", []float64{blanks / float64(len(paid.Edges))}, []float64{0.25}, 0.06)
	}
}

func TestNoPersonsNameIsKeptAsACategory(t *testing.T) {
	path := filepath.Join(t.TempDir(), "model.json")
	check.OK(t, fitTyped(t, payees(t)).Save(path))
	saved := string(check.Must(os.ReadFile(path)))
	for word, want := range map[string]bool{"Bello": false, "Vrba": false, "Santa Clara": true} {
		check.Equal(t, word+" is in the model", strings.Contains(saved, word), want)
	}
}

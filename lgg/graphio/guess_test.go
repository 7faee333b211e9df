package graphio_test

import (
	"cmp"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// guessed returns the guess for some paths, and the graph that it gives.
func guessed(t *testing.T, paths ...string) (string, *graph.Graph, error) {
	t.Helper()
	text, err := graphio.GuessSchema(t.Context(), paths, graphio.Options{})
	check.OK(t, err)
	schema := filepath.Join(t.TempDir(), "graph.toml")
	check.OK(t, os.WriteFile(schema, []byte(text), 0o600))
	g, err := graphio.Read(t.Context(), schema, graphio.Options{})
	return text, g, err
}

// checkSizes compares the node sets and the relations' rows with pandas', whatever they are called.
func checkSizes(t *testing.T, g *graph.Graph, want typedReference) {
	t.Helper()
	var sets, rows, wantRows []int
	for _, s := range g.NodeSets() {
		sets = append(sets, cmp.Or(s.Listed(), len(s.Nodes)))
	}
	for _, r := range g.Relations() {
		rows = append(rows, len(r.Edges))
	}
	for name, r := range want.Relations {
		if name != "route" && name != "plane_flies_to" { // Those go through two links.
			wantRows = append(wantRows, r.Rows-r.Empty)
		}
	}
	check.Equal(t, g.Name()+": node sets", slices.Sorted(slices.Values(sets)),
		slices.Sorted(maps.Values(want.NodeSets)))
	check.Equal(t, g.Name()+": rows", slices.Sorted(slices.Values(rows)), slices.Sorted(slices.Values(wantRows)))
}

func TestTheGuessForRealTablesGivesTheirGraph(t *testing.T) {
	references := typedReferences(t)
	for _, name := range realtyped.Names {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, g, err := guessed(t, check.Must(filepath.Abs(testgraph.Data(t, "typed", name))))
			t.Log(text)
			check.OK(t, err)
			checkSizes(t, g, references[name])
		})
	}
}

var bank = files{
	"customers.csv": "customer_id,email,age\n1,ann@example.org,30\n2,bob@example.org,1\n3,cy@example.org,2\n",
	"accounts.csv":  "account_id,customer_id,opened\n1,1,2020-01-01\n2,1,2021-01-01\n3,3,2022-01-01\n",
	"transfers.csv": "transfer_id,to_account,from_account,amount,sent\n" +
		"1,2,1,5.5,13/01/2024\n2,2,3,1.0,14/01/2024\n3,1,2,2.0,14/01/2024\n",
}

const bankRelations = "[transfers: accounts → accounts, 3 rows accounts.customer_id: accounts → customers, 3 rows]"

func TestAGuessLinksTablesAndMarksItsDoubts(t *testing.T) {
	text, g, err := guessed(t, bank.saved(t))
	t.Log(text)
	check.OK(t, err)
	check.Equal(t, "relations", relationsOf(g), bankRelations)
	check.Says(t, text, `links = { from_account = "accounts", to_account = "accounts" }`, `time = "sent"`,
		`columns.email = "identifier"`, `columns.transfer_id = "identifier"`, `columns.age = "integer"`)

	text, _, err = guessed(t, bank.edited("customers.csv", "\n2,", "\n3,").saved(t))
	check.Says(t, text, `id = "customer_id"  # CHECK: 3 rows have only 2 ids`)
	check.Fails(t, err, `the id "3" is on line 3 too`)
	text, _, _ = guessed(t, bank.edited("accounts.csv", "3,3,", "3,4,").saved(t))
	check.Says(t, text, "# CHECK: customers lacks 50% of the ids in customer_id")
	text, _, _ = guessed(t, bank.saved(t)+"/customers.csv")
	check.Says(t, text, "# CHECK: no table has links")
}

// As SDV's Metadata.save_to_json writes it.
const bankMetadata = `{"tables": {
	"customers": {"primary_key": "customer_id", "columns": {"customer_id": {"sdtype": "id", "regex_format": "[0-9]"},
		"email": {"sdtype": "email", "pii": true}, "age": {"sdtype": "categorical"}}},
	"accounts": {"primary_key": "account_id",
		"columns": {"account_id": {"sdtype": "id"}, "customer_id": {"sdtype": "id"},
		"opened": {"sdtype": "datetime", "datetime_format": "%Y-%m-%d"}}},
	"transfers": {"primary_key": "transfer_id", "columns": {"transfer_id": {"sdtype": "id"},
		"to_account": {"sdtype": "id"}, "from_account": {"sdtype": "id"},
		"amount": {"sdtype": "numerical", "computer_representation": "Float"},
		"sent": {"sdtype": "datetime", "datetime_format": "%d/%m/%Y"}}}},
"relationships": [
	{"parent_table_name": "customers", "child_table_name": "accounts",
		"parent_primary_key": "customer_id", "child_foreign_key": "customer_id"},
	{"parent_table_name": "accounts", "child_table_name": "transfers",
		"parent_primary_key": "account_id", "child_foreign_key": "from_account"},
	{"parent_table_name": "accounts", "child_table_name": "transfers",
		"parent_primary_key": ["account_id"], "child_foreign_key": ["to_account"]}],
"METADATA_SPEC_VERSION": "V1"}`

const leagueMetadata = `{"tables": {"matches": {"columns": {
	"winner_id": {"sdtype": "id"}, "loser_id": {"sdtype": "id"}}}}}`

func TestSDVsMetadataIsASchema(t *testing.T) {
	eitherOrder := strings.NewReplacer("13/", "03/", "14/", "04/").Replace(bank["transfers.csv"])
	f := bank.edited("metadata.json", bankMetadata).edited("transfers.csv", eitherOrder)
	_, converted, err := guessed(t, f.saved(t)+"/metadata.json")
	check.OK(t, err)
	for _, g := range []*graph.Graph{f.graph(t, "metadata.json", graphio.Options{}), f.graph(t, ".", graphio.Options{}),
		converted} {
		check.Equal(t, "relations", relationsOf(g), bankRelations)
		check.Equal(t, "first row", testgraph.Rows(g, "transfers")[0], "accounts:1 accounts:2 1 5.5 03/01/2024")
		check.Equal(t, "time", g.Relations()[0].Times()[0], check.Must(g.Relations()[0].Clock.Parse("2024-01-03")))
		customers := g.NodeSets()[0].Table.Columns
		check.Equal(t, "kinds", []any{customers[1].Identifier, customers[2].Kind}, []any{true, table.Category})
	}
	for _, fault := range [][3]string{
		{`["to_account"]`, `["to_account", "sent"]`, "composite key"},
		{`"parent_table_name": "customers"`, `"parent_table_name": "customer"`, `did you mean "customers"`},
		{`"V1"`, `"V2"`, "METADATA_SPEC_VERSION"},
		{`"customers": {`, `"extra": {}, "customers": {`, "such as extra.csv"},
		{`"primary_key": "account_id"`, `"primary_key": 5`, "SDV's metadata"},
	} {
		check.Fails(t, check.Err(f.edited("metadata.json", fault[0], fault[1]).read("metadata.json",
			graphio.Options{})), fault[2])
	}
	single := files{"visits.csv": "patient,day\nann,3\nann,5\nbob,4\n", "m.json": `{
		"METADATA_SPEC_VERSION": "SINGLE_TABLE_V1",
		"columns": {"patient": {"sdtype": "id"}, "day": {"sdtype": "numerical"}},
		"sequence_key": "patient", "sequence_index": "day"}`}
	g := single.graph(t, "m.json", graphio.Options{})
	check.Equal(t, "a sequence", []string{relationsOf(g), g.NodeSets()[1].Clock.Column},
		[]string{"[table.patient: table → patient, 3 rows]", "day"})
}

func FuzzGuess(f *testing.F) {
	f.Add(bank["accounts.csv"], bank["transfers.csv"])
	f.Add("0 1\n1 2\n", "id\n1\n")
	f.Fuzz(func(t *testing.T, first, second string) {
		folder := files{"accounts.csv": first, "transfers.csv": second}.saved(t)
		_, _ = graphio.GuessSchema(t.Context(), []string{folder}, graphio.Options{}) // It may not panic.
	})
}

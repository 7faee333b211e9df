package dataset_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestTheTypedExamplesHaveTheSizesThatTheManualGives(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	open := func(path string, err error) *graph.Graph {
		check.OK(t, err)
		return check.Must(dataset.Open(t.Context(), path, graphio.Options{}))
	}
	office, bank := open(dataset.ExampleFile("office/graph.toml")), open(dataset.ExampleFile("bank/graph.toml"))
	check.Says(t, office.String(), "staff: 150 nodes", "20,847 rows")
	check.Says(t, bank.String(), "accounts: 1,103 nodes", "accounts, 9,162 rows", "merchants, 19,703 rows")
	check.Equal(t, "notes", len(office.Notes())+len(bank.Notes()), 0)
	other := open(dataset.ExampleDraw("office/graph.toml", 2))
	check.Equal(t, "another seed gives the same", other.Digest() == office.Digest(), false)
	_, err := dataset.ExampleFile("bank/transfer.csv")
	check.Fails(t, err, `"transfers.csv"`)
	_, err = dataset.ExampleDraw("shop/graph.toml", 2)
	check.Fails(t, err, "office, bank")
}

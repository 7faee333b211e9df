package mosaic_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
)

// In the bank, an account that is paid by one other and does nothing else is its owner's second, for savings.
func TestAnAccountThatOnlySavesHasASiblingAndIsPaidSavings(t *testing.T) {
	made := typedCopy(t, realtyped.Bank(t, 800, 1), 1)
	owners, held := parentsIn(made, "accounts.owner"), map[int32]int{}
	for _, owner := range owners {
		held[owner]++
	}
	var idle, lone float64
	for account, owner := range owners {
		if made.Degree(int(account)) == 2 { // Its owner and its payer.
			idle++
			lone += float64(2 - held[owner])
		}
	}
	check.Near(t, "the share of such accounts that are their owner's only one", lone/idle, 0, 0.05)

	accounts, transfers := check.Must(made.NodeSet("accounts")), check.Must(made.Relation("transfers"))
	kinds, purposes := check.Must(accounts.Table.Column("kind")), check.Must(transfers.Table.Column("purpose"))
	for row, e := range transfers.Edges {
		kind := kinds.Cell(int(e.V - accounts.Nodes[0]))
		check.Equal(t, "a transfer to "+kind+" is a saving", purposes.Cell(row) == "saving", kind == "savings")
	}
}

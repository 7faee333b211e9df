package leak_test

import (
	"fmt"
	"testing"

	"github.com/lgg-go/lggbench/lgg/eval/leak"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
)

// holders draws 60 clients with four accounts each. A client's accounts have one nickname, and their fees one card.
// The two seeds after the first draw those. The holdings are an edge list, or with an id a table of two links.
func holders(t *testing.T, id string, seed, nicknames, cards uint64) *graph.Graph {
	t.Helper()
	rng := random.Seed(seed).Rand()
	accounts, held, fees := "account,nickname,product\n", "holding,client,account\n", "account,card\n"
	for account, place := range rng.Perm(240) {
		client := place / 4
		nickname, card := random.Seed(nicknames).At(client).Rand(), random.Seed(cards).For("card").At(client).Rand()
		accounts += fmt.Sprintf("%d,N%d,product %d\n", account, nickname.Int64N(1e12), rng.IntN(25))
		held += fmt.Sprintf("%d,%d,%[1]d\n", account, client)
		fees += fmt.Sprintf("%d,K%d\n", account, card.Int64N(1e12))
	}
	return realtyped.Read(t, madeup.Folder{"accounts.csv": accounts, "held.csv": held, "fees.csv": fees, "graph.toml": `
tables.clients = {}
tables.accounts = { file = "accounts.csv", id = "account" }
tables.fees = { file = "fees.csv", links = { account = "accounts" } }
[tables.held]
file = "held.csv"
links = { client = "clients", account = "accounts" }
` + id})
}

func TestAValueOnOneClientsAccountsIsThatClientsSecret(t *testing.T) {
	for _, id := range []string{"", `id = "holding"`} {
		g := holders(t, id, 1, 1, 1)
		expectAlarms(t, "other clients", g, holders(t, id, 2, 2, 2))
		alarms := expectAlarms(t, "real nicknames", g, holders(t, id, 2, 1, 2), leak.Values)
		check.Equal(t, "the columns", alarms[0].Columns, []string{"nickname"})
		alarms = expectAlarms(t, "real cards", g, holders(t, id, 2, 2, 1), leak.Values)
		check.Equal(t, "the columns", alarms[0].Columns, []string{"card"})
	}
}

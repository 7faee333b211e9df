package main

import (
	"cmp"
	"context"
	"errors"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// An account says where a command charges a release.
type account struct {
	name, ledger string
	practice     bool
}

func newAccount(cmd *cobra.Command) *account {
	a := &account{}
	cmd.Flags().StringVar(&a.name, "name", "", "the private release's name; a new one gives a new result, at a new cost")
	cmd.Flags().StringVar(&a.ledger, "ledger", "", "the `name` of the ledger to charge (default: the graph's)")
	cmd.Flags().BoolVar(&a.practice, "practice", false, "charge a practice ledger, which can be reset")
	return a
}

// checkUnused refuses the account's flags if nothing will be charged.
func (a *account) checkUnused(free bool) error {
	if free && *a != (account{}) {
		return errors.New("a result from a seed is not private and goes in no ledger; --name, --ledger and --practice need a method with an ε, and no --seed")
	}
	return nil
}

func (a *account) open(ctx context.Context, g *graph.Graph) (*dp.Ledger, error) {
	return openLedger(ctx, cmp.Or(a.ledger, g.Name()), a.practice)
}

// noticeRelease tells the owner what a release assumed, and what is left.
func noticeRelease(ctx context.Context, ledger *dp.Ledger, unit dp.Unit) error {
	progress.Notice(ctx, "The guarantee takes the nodes as given. If a node is listed only because it has an edge, list them all in a node table.")
	return noticeBalance(ctx, ledger, unit)
}

package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

func ledgerCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "ledger [NAME]", Short: "List the privacy ledgers, show one, or set its budget", Args: operands(0, 1)}
	out, flags := newPrinter(cmd), cmd.Flags()
	var budget dp.Guarantee
	flags.Float64Var(&budget.Epsilon, "budget", 0, "set the most `ε` that the releases for --unit may cost in all")
	flags.Float64Var(&budget.Delta, "delta", 0, "the budget's `δ`")
	flags.StringVar((*string)(&budget.Unit), "unit", "", "what the budget is for: `edge|node`")
	practice := flags.Bool("practice", false, "use the practice ledgers")
	reset := flags.Bool("reset", false, "forget a practice ledger's releases")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		ctx, setting := cmd.Context(), flags.Changed("budget")
		names, err := dp.Ledgers(*practice)
		switch {
		case err != nil:
			return err
		case setting != flags.Changed("unit") || flags.Changed("delta") && !setting:
			return errors.New("to set a budget, give both --budget and --unit")
		case len(args) == 0 && (setting || *reset):
			return errors.New("name the ledger to change")
		case len(args) == 0:
			return out.print(names, listLedgers(names))
		case !setting && !slices.Contains(names, args[0]):
			return prose.Unknown("ledger", args[0], names)
		}
		ledger, err := openLedger(ctx, args[0], *practice)
		if err == nil && setting {
			err = budget.Check()
		}
		if err == nil && *reset {
			err = ledger.Reset(ctx)
		}
		if err == nil && setting {
			err = ledger.SetBudget(ctx, budget)
		}
		if err != nil {
			return err
		}
		statement, err := ledger.Statement()
		if err != nil {
			return err
		}
		return out.print(statement, statement.String())
	}
	return cmd
}

func listLedgers(names []string) string {
	if len(names) == 0 {
		return "There are no ledgers."
	}
	var text strings.Builder
	for _, name := range names {
		fmt.Fprintln(&text, strconv.Quote(name))
	}
	return text.String()
}

func openLedger(ctx context.Context, name string, practice bool) (*dp.Ledger, error) {
	if practice {
		return dp.PracticeLedger(ctx, name)
	}
	return dp.OpenLedger(ctx, name)
}

// noticeBalance tells the user what the ledger has spent on a unit.
func noticeBalance(ctx context.Context, ledger *dp.Ledger, unit dp.Unit) error {
	statement, err := ledger.Statement()
	for _, account := range statement.Accounts {
		if account.Spent.Unit == unit {
			progress.Notice(ctx, fmt.Sprintf("Ledger %s: %v", prose.Quote(statement.Name), account))
		}
	}
	return err
}

package main

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/catalog"
	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp/advisor"
	"github.com/lgg-go/lggbench/lgg/eval/preview"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

func previewCommand() *cobra.Command {
	cmd := newCommand("preview METHOD [DATASET]", 1, 2,
		"Show what a private generator would keep at each ε, on a public or a simulated graph")
	out, flags, request := newPrinter(cmd), cmd.Flags(), preview.Request{}
	flags.Float64SliceVar(&request.Epsilons, "epsilon", nil, "the `list` of ε to try, between commas (default 1,2,4)")
	flags.StringVar((*string)(&request.Unit), "unit", "", "what to hide: `edge|node` (default: the generator's own)")
	flags.IntVar(&request.Runs, "runs", 3, "the simulated releases at each ε")
	flags.Uint64Var(&request.Seed, "seed", lgg.DefaultSeed, "the seed of their noise")
	options := flags.StringArray("set", nil, "a generator's `option=value`")
	about := flags.StringArray("about", nil,
		"in place of a DATASET, a rough and PUBLIC `fact=value`: nodes, mean_degree, max_degree or clustering")
	schema := flags.String("schema", "", "with --about, a schema `file` whose declared columns to simulate; "+
		"its tables are not opened")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx := cmd.Context()
		if request.Runs < 1 {
			return fmt.Errorf("--runs must be at least 1, not %d", request.Runs)
		}
		if request.Generator, err = catalog.Generator(args[0], *options...); err != nil {
			return err
		}
		facts, err := settings.With(advisor.Facts{}, *about)
		switch _, isDataset := dataset.Find(args[len(args)-1]); {
		case err != nil:
			return fmt.Errorf("--about: %w", err)
		case (len(args) == 2) == (*about != nil) || len(args) == 2 && *schema != "":
			return errors.New("name a DATASET, or give --about nodes=N --about mean_degree=D and any --schema")
		case len(args) == 1:
			request.Graph, err = preview.Simulated(ctx, facts, *schema)
		case !isDataset:
			return fmt.Errorf("%s is no named dataset, and a preview reads nothing private; lgg list datasets "+
				"names those, and --about describes a graph like yours", prose.Quote(args[1]))
		default:
			request.Graph, err = lgg.Load(ctx, args[1])
		}
		if err != nil {
			return err
		}
		p, err := request.Run(ctx)
		if err != nil {
			return err
		}
		return out.print(p, p.Table().Caption+"\n\n"+p.String())
	}
	return cmd
}

package main

import (
	"cmp"
	"errors"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench"
	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

func storeCommand() *cobra.Command {
	cmd := newCommand("store [list|prune]", 0, 1, "List the stored results of experiments, or delete some")
	cmd.Long = "List the stored results of experiments, or delete those that match every flag given, " +
		"and any that are damaged."
	out, flags := newPrinter(cmd), cmd.Flags()
	folder := flags.String("store", "", "the store's `folder` (default: lgg's own)")
	stale := flags.Bool("other-versions", false, "prune results by other versions of lgg")
	graphName := flags.String("graph", "", "prune results about the graph with this `name`")
	method := flags.String("method", "", "prune results of the method with this `name`")
	days := flags.Uint("older-than", 0, "prune results older than so many `days`")
	all := flags.Bool("all", false, "prune everything")
	selected := func(r bench.Record) bool {
		return (!*stale || r.Cell.Source != lggbench.Version()) &&
			(*graphName == "" || r.GraphName == *graphName) &&
			(*method == "" || r.Cell.Method == *method) &&
			(*days == 0 || time.Since(r.Finished).Hours() >= 24*float64(*days))
	}
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		dir, err := sys.FindHome()
		if err != nil {
			return err
		}
		store := bench.Store{Dir: cmp.Or(*folder, dir.Store())}
		chosen := *all || *stale || *graphName != "" || *method != "" || *days > 0
		var entries []bench.StoreEntry
		verb := "Holds"
		switch action := append(args, "list")[0]; {
		case action != "list" && action != "prune":
			return prose.Unknown("action", action, []string{"list", "prune"})
		case action == "list" && !chosen:
			entries, err = store.List()
		case action == "list":
			return errors.New("a flag says what to prune; write lgg store prune")
		case !chosen:
			return errors.New("say what to prune: --other-versions, --graph, --method, --older-than or --all")
		default:
			verb = "Deleted"
			entries, err = store.Prune(selected)
		}
		if err != nil {
			return err
		}
		return out.print(entries, describeStore(verb, entries))
	}
	return cmd
}

func describeStore(verb string, entries []bench.StoreEntry) string {
	t := figure.Table{Header: []string{"Graph", "Method", "Version", "Cells", "Newest"}}
	cells, bytes := 0, 0.0
	for _, h := range entries {
		version := fmt.Sprintf("%.12s", h.Version)
		if h.Version == lggbench.Version() {
			version = "this"
		}
		t.Rows = append(t.Rows, []figure.Cell{
			{Text: h.Graph}, {Text: h.Method}, {Text: version},
			{Text: prose.Number(float64(h.Cells), 0), Numeric: true}, {Text: h.Newest.Format(time.DateOnly)},
		})
		cells += h.Cells
		bytes += float64(h.Bytes)
	}
	summary := fmt.Sprintf("%s %s, in %.1f MB.", verb, prose.Count(cells, "cell"), bytes/1e6)
	if cells == 0 {
		return summary
	}
	return t.String() + summary
}

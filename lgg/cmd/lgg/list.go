package main

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
)

type listed struct {
	Name    string            `json:"name"`
	Title   string            `json:"title"`
	Summary string            `json:"summary"`
	Options []settings.Option `json:"options"`
}

type listedGenerator struct {
	listed
	Parameters []settings.Option `json:"parameters"` // Of its model, when there is no graph to fit.
}

func listCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "list generators|models|mechanisms|datasets", Short: "List the catalogue, with options", Args: operands(1, 1)}
	out := newPrinter(cmd)
	cmd.RunE = func(_ *cobra.Command, args []string) error {
		var text strings.Builder
		line := func(name, summary string) { fmt.Fprintf(&text, "%-20s %s\n", name, summary) }
		describe := func(options []settings.Option) {
			for _, option := range options {
				line("  "+option.Name, "  "+option.Help)
			}
		}
		var entries []listed
		switch args[0] {
		case "generators":
			var generators []listedGenerator
			for _, e := range lgg.Generators() {
				entry := listedGenerator{listed: listed{e.Method.Name(), e.Title, e.Summary, settings.List(e.Method)}}
				line(e.Method.Name(), e.Title+": "+e.Summary)
				describe(entry.Options)
				if model, err := lgg.ByHand(entry.Name); err == nil {
					entry.Parameters = settings.List(model)
					line("  without a graph:", "  by default "+strings.Join(settings.Assignments(model), " "))
					describe(entry.Parameters)
				}
				generators = append(generators, entry)
			}
			return out.print(generators, text.String())
		case "models":
			for _, e := range lgg.Models() {
				entries = append(entries, listed{e.Method.Name(), e.Title, e.Summary, append(settings.List(e.Method), settings.List(gnn.Options{})...)})
				line(e.Method.Name(), e.Title+": "+e.Summary)
				describe(settings.List(e.Method))
			}
			text.WriteString("\nOptions of every model:\n")
			describe(settings.List(gnn.Options{}))
		case "mechanisms":
			for _, e := range lgg.Mechanisms() {
				entries = append(entries, listed{e.Method.Name(), e.Title, e.Summary, settings.List(e.Method)})
				line(e.Method.Name(), e.Title+": "+e.Summary)
				describe(settings.List(e.Method))
			}
		case "datasets":
			for _, d := range dataset.All() {
				line(d.Name, d.Summary+" ("+d.Citation+")")
			}
			return out.print(dataset.All(), text.String())
		default:
			return prose.Unknown("list of", args[0], []string{"generators", "models", "mechanisms", "datasets"})
		}
		return out.print(entries, text.String())
	}
	return cmd
}

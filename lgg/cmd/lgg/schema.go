package main

import (
	"fmt"
	"math"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg/graphio"
)

func schemaCommand() *cobra.Command {
	cmd := newCommand("schema FILE…", 1, math.MaxInt, "Guess the graph.toml of tables, or convert SDV's metadata")
	var options graphio.Options
	addTextFlags(cmd, &options)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		text, err := graphio.GuessSchema(cmd.Context(), args, options)
		if err != nil {
			return err
		}
		_, err = fmt.Fprint(cmd.OutOrStdout(), text)
		return err
	}
	return cmd
}

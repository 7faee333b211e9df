package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestASweepIsPlannedRunListedPrunedAndVerified(t *testing.T) {
	workIn(t, map[string]string{
		"edges.csv": club["edges.csv"],
		"s.toml": "graphs = ['edges.csv']\ngenerators = ['sbm', 'ba']\nseeds = [1, 2]\n" +
			"aspects = ['fidelity']\nstore = 'cells'",
	})
	check.Equal(t, "plan", callJSON[object](t, "bench", "s.toml", "--plan"),
		object{"cells": 6.0, "done": 0.0, "missing": 6.0, "computed": 0.0})
	check.Equal(t, "counts", callJSON[counts](t, "bench", "s.toml", "-o", "out"), counts{Cells: 6, Computed: 6})
	check.Equal(t, "lines", strings.Count(string(check.Must(os.ReadFile("out/results.csv"))), "\n"), 1+6*13)
	check.Equal(t, "methods held", len(callJSON[[]object](t, "store", "--store", "cells")), 3)
	check.Equal(t, "pruned of other versions",
		len(callJSON[[]object](t, "store", "prune", "--store", "cells", "--other-versions")), 0)
	check.Equal(t, "pruned as old",
		len(callJSON[[]object](t, "store", "prune", "--store", "cells", "--older-than", "1")), 0)
	check.Equal(t, "pruned", callJSON[[]object](t, "store", "prune", "--store", "cells", "--graph", "edges", "--method",
		"ba")[0]["cells"], 2.0)
	check.Equal(t, "counts", callJSON[counts](t, "bench", "s.toml", "-o", "out"), counts{Cells: 6, Computed: 2})
	check.Equal(t, "values that agree", callJSON[object](t, "verify", "out")["same"], 78.0)
	check.OK(t, os.WriteFile("edges.csv", []byte("a,b\nb,c\n"), 0o666))
	callJSON[object](t, "redraw", "out")
	for says, args := range map[string]string{
		"not the graph that the spec pins": "verify out", "say what to prune": "store prune", "with -o": "bench s.toml",
		"needs --slurm": "bench s.toml -o out --time 5",
	} {
		status, _, stderr := call(t.Context(), strings.Fields(args)...)
		check.Says(t, fmt.Sprint(status, " ", stderr), "1 ", says)
	}
}

// BenchmarkSweep times the built command on 1,000 cells of a graph of four nodes, whose
// work is next to nothing: from an empty store, and again. Both write all the tables and figures.
func BenchmarkSweep(b *testing.B) {
	command := build(b, checkout)
	seeds := strings.Repeat("%d,", 250)
	var numbers []any
	for seed := range 250 {
		numbers = append(numbers, seed)
	}
	for _, stored := range []bool{false, true} {
		b.Run(fmt.Sprint("stored=", stored), func(b *testing.B) {
			b.Chdir(b.TempDir())
			check.OK(b, os.WriteFile("edges.csv", []byte("from,to\na,b\nb,c\nc,a\nc,d\n"), 0o666))
			spec := "graphs = ['edges.csv']\ngenerators = ['sbm', 'sw', 'ba']\naspects = ['fidelity']\n" +
				"store = 'cells'\nseeds = [" + seeds + "]"
			check.OK(b, os.WriteFile("s.toml", fmt.Appendf(nil, spec, numbers...), 0o666))
			check.Says(b, mustRunIn(b, "", nil, command, "bench", "s.toml", "-o", "out"),
				"1,000 cells, 1000 computed now;")
			for b.Loop() {
				b.StopTimer()
				if !stored {
					check.OK(b, os.RemoveAll("cells"))
				}
				b.StartTimer()
				mustRunIn(b, "", nil, command, "bench", "s.toml", "-o", "out")
			}
		})
	}
}

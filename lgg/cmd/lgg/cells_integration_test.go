//go:build integration

package main

import (
	"fmt"
	"os"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// BenchmarkCells times notebook cells from end to end, once Amazon Photo, its Mosaic copy and a trained GCN are
// declared. Each kind of cell runs in turn, with new text each time, and is compared with an empty Go cell.
func BenchmarkCells(b *testing.B) {
	if os.Getenv("LGG_DATA") == "" {
		b.Skip("LGG_DATA names no folder of datasets")
	}
	kinds := []struct{ name, code string }{
		{"empty", ""},
		{"degrees", "nb.Show(figure.Degrees(g, synthetic))"},
		{"accuracy", "nb.Show(trained.TestAccuracy)"},
	}
	const rounds = 9
	cells := []string{`var g = nb.Must(lgg.Load(nb.Ctx, "amazon-photo"))
var synthetic = nb.Must(lgg.Generate(nb.Ctx, g, mosaic.Mosaic{}))
var trained = nb.Must(lgg.Train(nb.Ctx, g, gnn.GCN{}))
%%` + tellTime(0)}
	for range rounds {
		for _, kind := range kinds {
			cells = append(cells, "%%\n"+kind.code+tellTime(len(cells)))
		}
	}
	folder, command := writeNotebook(b, cells...), build(b, checkout)
	for b.Loop() {
		output := mustRunIn(b, folder, nil, command, "run", "test.ipynb", "-o", "out", "--force")
		ends := regexp.MustCompile(`ended at (\d+)`).FindAllStringSubmatch(output, -1)
		check.Equal(b, "cells that ended", len(ends), len(cells))
		seconds := make([][]float64, len(kinds))
		for i := range len(ends) - 1 {
			taken := time.Duration(check.Must(strconv.Atoi(ends[i+1][1])) - check.Must(strconv.Atoi(ends[i][1])))
			seconds[i%len(kinds)] = append(seconds[i%len(kinds)], taken.Seconds())
		}
		median := func(kind int) float64 { return slices.Sorted(slices.Values(seconds[kind]))[rounds/2] }
		for i, kind := range kinds {
			b.ReportMetric(median(i), "s/"+kind.name)
			b.ReportMetric(median(i)/median(0), kind.name+"/empty")
		}
	}
}

func tellTime(cell int) string {
	return fmt.Sprintf("\nprintln(%d, \"ended at\", time.Now().UnixNano())", cell)
}

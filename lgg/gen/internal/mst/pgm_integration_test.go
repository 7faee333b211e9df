//go:build integration

package mst

import (
	"bytes"
	"cmp"
	"encoding/json"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"syscall"
	"testing"
	"time"

	"gonum.org/v1/gonum/stat/combin"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

var (
	pgmPython   = flag.String("pgm-python", "", "a Python that has private-pgm's dependencies, and matplotlib")
	pgmCheckout = flag.String("pgm-checkout", "", "a clone of github.com/ryan112358/private-pgm")
	pgmFolder   = flag.String("pgm-folder", "", "where to keep private-pgm's copies for later runs")
)

var pgmTables = []realTable{
	twitch,
	{name: "us-flights-2010", pattern: "typed/us-flights-2010/edges.csv",
		columns: "Carrier Departures Seats Passengers Aircraft Distance"},
	{name: "atp-tennis", pattern: "typed/atp-tennis/atp_matches_*.csv",
		columns: "surface tourney_level winner_ioc round minutes w_svpt"},
	{name: "nycflights13", pattern: "typed/nycflights13/flights-jan-mar.csv.gz",
		columns: "dep_delay arr_delay carrier origin dest"},
}

// discretised turns text into categories with declared levels. A column of over 32 different numbers is cut at its
// sixteenths. That is not private, and both sides get it for nothing.
func discretised(t table.Table) (coded table.Table) {
	for _, c := range t.Columns {
		var numbers []float64
		for _, text := range c.Texts {
			if x, ok := parseNumber(text); ok {
				numbers = append(numbers, x)
			}
		}
		slices.Sort(numbers)
		words := slices.Clone(c.Texts)
		isCut := c.Name != "Aircraft" && len(slices.Compact(slices.Clone(numbers))) > 32
		for row, text := range words {
			if x, ok := parseNumber(text); ok && isCut {
				rank, _ := slices.BinarySearch(numbers, x)
				text = strconv.Itoa(16 * rank / len(numbers))
			}
			words[row] = "=" + text
		}
		levels := slices.Compact(slices.Sorted(slices.Values(words)))
		column := table.Column{Name: c.Name, Kind: table.Category, Levels: levels, Known: &table.Known{Levels: levels}}
		for _, word := range words {
			column.Integers = append(column.Integers, int64(slices.Index(levels, word)))
		}
		coded.Columns = append(coded.Columns, column)
	}
	return coded
}

// A codedCopy holds each column's codes, and the CPU time that making them took.
type codedCopy struct {
	Codes   [][]int64
	Seconds float64
}

func codesOf(t table.Table) (codes [][]int64) {
	for _, c := range t.Columns {
		codes = append(codes, c.Integers)
	}
	return codes
}

// BenchmarkBesidePrivatePGM gives the same tables, domains and ρ to the authors' MST and to ours. It reports the mean
// total variation of all marginals of one, two and three columns, and the CPU time, as medians of five runs.
func BenchmarkBesidePrivatePGM(b *testing.B) {
	if *pgmPython == "" || *pgmCheckout == "" {
		b.Skip("name a Python with -pgm-python, and private-pgm's folder with -pgm-checkout")
	}
	folder := cmp.Or(*pgmFolder, b.TempDir())
	for _, r := range pgmTables {
		original := discretised(r.read(b))
		b.Run(r.name+"/private-pgm", func(b *testing.B) {
			scoreCopies(b, original, func(seed int) codedCopy {
				return theirCopy(b, original, seed, filepath.Join(folder, fmt.Sprintf("%s-%d.json", r.name, seed)))
			})
		})
		b.Run(r.name+"/lgg", func(b *testing.B) {
			scoreCopies(b, original, func(seed int) codedCopy {
				var before, after syscall.Rusage
				check.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &before))
				_, drawn := copyOf(b, original, shareOf(2, seed))
				check.OK(b, syscall.Getrusage(syscall.RUSAGE_SELF, &after))
				took := after.Utime.Nano() + after.Stime.Nano() - before.Utime.Nano() - before.Stime.Nano()
				return codedCopy{codesOf(drawn), time.Duration(took).Seconds()}
			})
		})
	}
}

func theirCopy(b *testing.B, original table.Table, seed int, kept string) (drawn codedCopy) {
	b.Helper()
	if _, err := os.Stat(kept); err != nil {
		epsilon := shareOf(2, seed).Epsilon()
		var levels []int
		for _, c := range original.Columns {
			levels = append(levels, len(c.Levels))
		}
		given := map[string]any{"rho": epsilon * epsilon / 2, "levels": levels, "codes": codesOf(original)}
		const script = "testdata/time_private_pgm.py"
		cmd := exec.CommandContext(b.Context(), *pgmPython, script, *pgmCheckout, strconv.Itoa(seed))
		var messages bytes.Buffer
		cmd.Stdin, cmd.Stderr = bytes.NewReader(check.Must(json.Marshal(given))), &messages
		printed, err := cmd.Output()
		if err != nil {
			b.Fatalf("%v: %s", err, &messages)
		}
		check.OK(b, os.WriteFile(kept, printed, 0o666))
	}
	testgraph.ReadJSON(b, kept, &drawn)
	return drawn
}

func scoreCopies(b *testing.B, original table.Table, draw func(seed int) codedCopy) {
	b.Helper()
	figures := map[string][]float64{}
	for seed := range 5 {
		drawn := draw(seed)
		figures["cpu-s"] = append(figures["cpu-s"], drawn.Seconds)
		for ways := 1; ways <= 3; ways++ {
			unit := fmt.Sprintf("%d-way", ways)
			figures[unit] = append(figures[unit], meanVariation(codesOf(original), drawn.Codes, ways))
		}
	}
	reportMedians(b, figures)
}

// meanVariation is over the marginals of so many columns, whose codes are under 1024.
func meanVariation(original, drawn [][]int64, ways int) (mean float64) {
	joined := func(codes [][]int64, columns []int) []int64 {
		keys := make([]int64, len(codes[0]))
		for _, column := range columns {
			for row, code := range codes[column] {
				keys[row] = keys[row]<<10 | code
			}
		}
		return keys
	}
	marginals := combin.Combinations(len(original), ways)
	for _, columns := range marginals {
		mean += variation(joined(original, columns), joined(drawn, columns)) / float64(len(marginals))
	}
	return mean
}

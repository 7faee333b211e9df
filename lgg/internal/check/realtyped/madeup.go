package realtyped

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Office reads a made-up office of so many people from a temporary folder. Each seed is an honest draw.
func Office(tb testing.TB, people int, seed uint64) *graph.Graph {
	tb.Helper()
	return Read(tb, madeup.Office(people, random.Seed(seed)))
}

// Bank is [Office] for a made-up bank.
func Bank(tb testing.TB, customers int, seed uint64) *graph.Graph {
	tb.Helper()
	return Read(tb, madeup.Bank(customers, random.Seed(seed)))
}

// Read saves some files and their graph.toml in a temporary folder, and reads that.
func Read(tb testing.TB, files madeup.Folder) *graph.Graph {
	tb.Helper()
	dir := tb.TempDir()
	check.Must(files.Write(dir))
	return check.Must(graphio.Read(tb.Context(), dir, graphio.Options{}))
}

// Package realtyped opens the real typed graphs in $LGG_DATA/typed for tests. It is apart from package
// testgraph so that only the tests which read them depend on package graphio.
package realtyped

import (
	"embed"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

// Names are those of the datasets. Their node sets and edge lists are called as in the reference values.
// The relations of nycflights13 are the links flight.origin, flight.dest, flight.tailnum and flight.carrier.
var Names = []string{
	"bitcoin-otc", "collegemsg", "us-flights-2010", "hospital-contacts", "atp-tennis", "movielens-small",
	"nycflights13", "dblp-hetero", "nba",
}

//go:embed schemas
var schemas embed.FS

var quotedFile = regexp.MustCompile(`"[^"]+\.(csv|gz|txt|npy|npz)"`)

// Schema saves a dataset's schema in a temporary folder, and returns its path. It names the files where they are.
func Schema(tb testing.TB, name string) string {
	tb.Helper()
	folder := check.Must(filepath.Abs(testgraph.Data(tb, "typed", name)))
	text := string(check.Must(schemas.ReadFile("schemas/" + name + ".toml")))
	text = quotedFile.ReplaceAllStringFunc(text, func(quoted string) string {
		return strconv.Quote(filepath.Join(folder, quoted[1:len(quoted)-1]))
	})
	path := filepath.Join(tb.TempDir(), name+".toml")
	check.OK(tb, os.WriteFile(path, []byte(text), 0o600))
	return path
}

// Open reads a dataset, and skips the test if $LGG_DATA is not set.
func Open(tb testing.TB, name string) *graph.Graph {
	tb.Helper()
	g, err := graphio.Read(tb.Context(), Schema(tb, name), graphio.Options{})
	check.OK(tb, err)
	return g
}

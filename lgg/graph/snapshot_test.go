package graph_test

import (
	"bytes"
	"os"
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestSnapshotHoldsEverythingAndNoticesBeingCut(t *testing.T) {
	check.Property(t, func(t *rapid.T) {
		g := testgraph.Rich(t).WithName("name").WithNotes("A note.")
		var data bytes.Buffer
		check.OK(t, g.WriteSnapshot(&data))
		back := check.Must(graph.FromSnapshot(data.Bytes()))
		check.Equal(t, "graph", testgraph.Describe(back), testgraph.Describe(g))
		check.Equal(t, "name, note and digest", []string{back.Name(), back.Notes()[0], back.Digest()},
			[]string{"name", "A note.", g.Digest()})
		check.Fails(t, check.Err(graph.FromSnapshot(data.Bytes()[:rapid.IntRange(0, data.Len()-1).Draw(t, "length")])),
			"damaged")
	})
}

func TestSnapshotKeepsWhatPrivateMethodsAsk(t *testing.T) {
	verbatim := graph.Labels{Of: []int32{0, 1}, Classes: []string{"1", "NA"}}
	g := check.Must(check.Must(testgraph.Parse("a-b").WithTable(ages)).WithTableFeatures())
	g = check.Must(check.Must(g.WithTable(table.Table{})).WithVerbatimLabels(verbatim))
	for _, public := range []bool{false, true} {
		var data bytes.Buffer
		check.OK(t, g.WithPublic(public).WriteSnapshot(&data))
		back := check.Must(graph.FromSnapshot(data.Bytes()))
		check.Equal(t, "public", back.Public(), public)
		check.Equal(t, "verbatim labels", back.VerbatimLabels(), verbatim)
		check.Equal(t, "own features", back.HasOwnFeatures(), false)
	}
}

// The fixture is never regenerated: a new version of the format gets a new one beside it.
func TestASnapshotOfVersion1Opens(t *testing.T) {
	data := check.Must(os.ReadFile("testdata/v1/club.snapshot"))
	g := check.Must(graph.FromSnapshot(data))
	check.Equal(t, "graph", testgraph.Describe(g), testgraph.Describe(testgraph.Stored()))
	check.Equal(t, "name and notes", append([]string{g.Name()}, g.Notes()...), []string{"club", "A note."})
	check.Equal(t, "public", g.Public(), false)
	check.Equal(t, "files", g.Files(), graph.Files{
		Paths: []string{"/data/links.csv"}, Edges: graph.TableFile{Name: "links.csv", Separator: ","},
		Header: []string{"w", "a", "b"},
		Ends:   [2]int{1, 2}, Weight: 0, Nodes: graph.TableFile{Name: "people.parquet"}, Lists: "lists.json",
	})

	later := bytes.Replace(data, []byte(`"Version":1`), []byte(`"Version":6`), 1)
	check.Is(t, check.Err(graph.FromSnapshot(later)), versioned.ErrNewer)
	check.Fails(t, check.Err(graph.FromSnapshot(bytes.Replace(later, []byte(`"club"`), []byte(`[1,23]`), 1))),
		"newer lgg")
}

package graphio_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

const graphMLWithTimes = `<graphml><key id="t" for="edge" attr.name="when" attr.type="string"/>
<key id="w" for="edge" attr.name="weight" attr.type="double"><default>1.5</default></key>
<graph edgedefault="directed"><node id="a"/><node id="b"/>
<edge source="a" target="b"><data key="t">2024-01-02</data></edge>
<edge source="b" target="a"><data key="t">2024-01-01</data><data key="w">2</data></edge></graph></graphml>`

func TestOneFileKeepsItsRowsAndColumns(t *testing.T) {
	directed := graphio.Options{Directed: true}
	for _, c := range []struct {
		name, text string
		options    graphio.Options
		want       string
	}{
		{"e.csv", "note,to,from\nx,a,b\ny,a,b\nz,b,b\n", directed, "b a x, b a y, b b z"},
		{"e.csv", "payee_id,payer_id\n1,2\n1,3\n", directed, "2 1, 3 1"},
		{"e.csv", "source,target,n\n1,2,5\n3,,6\n,,7\nNA,1,8\n2,1.0,9\n", directed, "1 2 5, 2 1 9"},
		{"e.csv", "source,target\nNA,ZA\nZA,DE\n", directed, "NA ZA, ZA DE"},
		{"e.txt", "1 2 5 1300000000\n2 1 6 1300000001\n", graphio.Options{Time: "4"},
			"1 2 5 1300000000, 2 1 6 1300000001"},
		{"e.txt", "3 4\n0 1\n1 2\n2 0\n0 2\n", directed, "0 1, 1 2, 2 0, 0 2"},
		{"e.txt", "a b {'weight': 2}\nb a {'weight': 3}\n", directed, "a b 2.0, b a 3.0"},
		{"e.csv", "userId,movieId,stars\n1,1,5\n2,1,4\n2,,3\n", graphio.Options{TwoMode: true},
			"user:1 movie:1 5, user:2 movie:1 4"},
		{"out.e", "% bip unweighted\n1 1\n2 1\n", directed, "source:1 target:1, source:2 target:1"},
		{"e.graphml", graphMLWithTimes, graphio.Options{Directed: true, Time: "when"},
			"a b 1.5 2024-01-02, b a 2.0 2024-01-01"},
		{"e.json", `[{"source":1,"target":2,"k":"x"},{"source":2,"target":1,"k":"y"}]`, directed, "1 2 x, 2 1 y"},
		{"e.npy", array("<f4", "3, 3", []float32{0, 1, 0, 1, 0, 1, 0, 0, 0}), directed, "0 1, 1 2, 1 0"},
	} {
		g := files{c.name: c.text}.graph(t, c.name, c.options)
		check.Equal(t, c.text, strings.Join(testgraph.Rows(g, ""), ", "), c.want)
		r := g.Relations()[0]
		check.Equal(t, "directed and timed", []bool{r.Directed, r.Timed()},
			[]bool{c.options.Directed || c.options.TwoMode, c.options.Time != ""})
		copied := check.Must(graphio.Read(t.Context(), folderOf(t, g, ""), graphio.Options{}))
		check.Equal(t, "copied", testgraph.Rows(copied, ""), testgraph.Rows(g, ""))
		check.Equal(t, "source", copied.NodeSource(), g.NodeSource())
	}
}

func TestOptionsThatDoNotFitAFileAreRefused(t *testing.T) {
	const sent = "from,to,sent\n1,2,2024-01-01\n2,3,never\n"
	checkReadings(t, "e.csv", []reading{
		{text: sent, options: graphio.Options{Time: "send"}, fails: `did you mean "sent"`},
		{text: sent, options: graphio.Options{Time: "sent"}, fails: `line 3, column "sent": "never"`},
		{text: sent, options: graphio.Options{Time: "to"}, fails: "taken as an end"},
		{text: "1,2,3\n", options: graphio.Options{Time: "t"}, fails: "a number from 1 to 3"},
		{text: "from,to\n,\t\nNA,NA\n", options: graphio.Options{Directed: true}, fails: "no row has both"},
		{name: "e.graphml", text: graphMLWithTimes, options: graphio.Options{TwoMode: true}, fails: "is for a table"},
		{name: "e.dot", text: "graph { a -- b }", options: graphio.Options{Directed: true}, fails: "is undirected"},
		{text: sent, options: graphio.Options{Relation: "e"}, fails: "is a plain graph"},
		{text: sent, want: "1-2, 2-3", note: "give --directed, --time COLUMN or --two-mode"},
	})
}

func TestANodeTableJoinsATypedFile(t *testing.T) {
	f := files{
		"e.csv": "userId,movieId\n1,1\n2,1\n2,3\n", "movies.csv": "movieId,genre\n1,drama\n2,drama\n",
		"films.csv": "id,genre\n1,drama\n3,farce\n4,farce\n", "either.csv": "id\n1\n2\n3\n",
	}
	g := f.graph(t, "e.csv", graphio.Options{TwoMode: true, NodeTable: "movies.csv", Label: "genre"})
	check.Equal(t, "ids", g.IDs(), strings.Fields("user:1 user:2 movie:1 movie:2 movie:3"))
	check.Equal(t, "classes", classes(g), []string{"", "", "drama", "drama", ""})
	check.Equal(t, "source", g.NodeSource(), graph.PartlyDeclared)
	checkRoundTrip(t, g)
	folder := files{"edges.csv": f["e.csv"], "nodes.csv": f["movies.csv"]}
	inFolder := folder.graph(t, ".", graphio.Options{TwoMode: true, Label: "genre"})
	check.Equal(t, "in a folder", classes(inFolder), classes(g))
	byIDs := f.graph(t, "e.csv", graphio.Options{TwoMode: true, NodeTable: "films.csv"})
	check.Equal(t, "by its ids", byIDs.NodeSets()[1].Listed(), 3)
	check.Fails(t, check.Err(f.read("e.csv", graphio.Options{TwoMode: true, NodeTable: "either.csv"})), "do not show")

	options := graphio.Options{OneMode: true, NodeTable: "films.csv", Label: "genre"}
	plain := f.graph(t, "e.csv", options)
	options.Directed = true
	typed := f.graph(t, "e.csv", options)
	check.Equal(t, "the same skeleton and nodes", []any{typed.Plain().Digest(), typed.IDs(), typed.NodeSource()},
		[]any{plain.Digest(), plain.IDs(), plain.NodeSource()})
	checkRoundTrip(t, typed)
}

func TestTwoNodeSetsAreNeverMergedInSilence(t *testing.T) {
	rng := random.Seed(1).Rand()
	rows := func(count int, row func(i int) [2]int) string {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, "%d,%d\n", row(i)[0], row(i)[1])
		}
		return text.String()
	}
	draws := make([][2]int, 3000)
	for i := range draws {
		draws[i] = [2]int{1 + rng.IntN(60), 1 + rng.IntN(400)}
	}
	ratings := rows(3000, func(i int) [2]int { return draws[i] })
	for _, text := range []string{
		"userId,movieId\n1,1\n2,1\n", "customer,product,price\na,b,1.5\nb,c,2.5\n", ratings, "a_id,q_id\n" + ratings,
		"uid,iid\n1,1\n2,1\n", "patient,medication\n1,1\n2,1\n",
	} {
		f := files{"e.csv": text}
		for _, options := range []graphio.Options{{}, {Directed: true}} {
			_, err := f.read("e.csv", options)
			check.Is(t, err, graphio.ErrTwoSets)
			check.Fails(t, err, "--two-mode", "--one-mode")
		}
		check.Equal(t, "as two", len(f.graph(t, "e.csv", graphio.Options{TwoMode: true}).NodeSets()), 2)
		check.Equal(t, "as one", f.graph(t, "e.csv", graphio.Options{OneMode: true}).Typed(), false)
	}
	loopless := slices.DeleteFunc(slices.Clone(draws), func(e [2]int) bool { return e[0] == e[1] })
	for name, text := range map[string]string{
		"usual names":     "source,target\n" + ratings,
		"counterparts":    "winner_id,loser_id\n" + ratings,
		"no id in common": "userId,movieId\n1,11\n2,11\n",
		"peers":           "respondent,friend\n" + ratings,
		"one kind":        "user,author\n1,2\n2,3\n",
		"a tree":          rows(500, func(i int) [2]int { return [2]int{i / 3, i + 1} }),
		"a crawl":         rows(len(loopless), func(i int) [2]int { return loopless[i] }),
		"one range":       rows(3000, func(i int) [2]int { return [2]int{draws[i][1], draws[2999-i][1]} }),
	} {
		if _, err := (files{"e.csv": text}).read("e.csv", graphio.Options{}); err != nil {
			t.Errorf("%s: %v", name, err)
		}
	}
	for _, header := range []string{"pupil_id,tutor_id", "bee,flower"} {
		g := files{"e.csv": header + "\n1,2\n2,3\n"}.graph(t, "e.csv", graphio.Options{})
		check.Says(t, notesOf(g), "as ids of one node set", "--two-mode")
	}
}

func TestRealFilesNeedOnlyAnOption(t *testing.T) {
	references := typedReferences(t)
	for name, c := range map[string]struct {
		edges, nodes string
		options      graphio.Options
	}{
		"bitcoin-otc":       {"soc-sign-bitcoinotc.csv.gz", "", graphio.Options{Directed: true, Time: "4"}},
		"collegemsg":        {"collegemsg.csv.gz", "", graphio.Options{Directed: true, Time: "Timestamp"}},
		"us-flights-2010":   {"edges.csv", "nodes.csv", graphio.Options{Directed: true}},
		"hospital-contacts": {"edges.csv", "nodes.csv", graphio.Options{Time: "Time"}},
		"movielens-small":   {"ratings.csv", "movies.csv", graphio.Options{TwoMode: true, Time: "timestamp"}},
		"nba":               {"nba_relationship.txt", "nba.csv", graphio.Options{Directed: true}},
	} {
		if c.nodes != "" {
			c.options.NodeTable = testgraph.Data(t, "typed", name, c.nodes)
		}
		g, err := graphio.Read(t.Context(), testgraph.Data(t, "typed", name, c.edges), c.options)
		check.OK(t, err)
		checkSizes(t, g, references[name])
	}
	for _, path := range []string{
		"movielens-small/ratings.csv", "dblp-hetero/pa.txt", "dblp-hetero/pc.txt", "dblp-hetero/pt.txt",
	} {
		t.Run(path, func(t *testing.T) {
			check.Is(t, check.Err(graphio.Read(t.Context(), testgraph.Data(t, "typed", path), graphio.Options{})),
				graphio.ErrTwoSets)
		})
	}
}

func FuzzEdgeRows(f *testing.F) {
	f.Add("source,target,t\n1,2,5\n3,,6\nNA,1,8\n", uint8(3))
	f.Add("3 4\n0 1\n1 2\n2 0\n0 2\n", uint8(1))
	f.Add("userId,movieId,t\n1,1,2024-01-01\n2,1,\n", uint8(6))
	f.Fuzz(func(t *testing.T, text string, flags uint8) {
		options := graphio.Options{Directed: flags&1 != 0, Time: []string{"", "3"}[flags>>1&1], TwoMode: flags&4 != 0}
		g, err := files{"e.csv": text}.read("e.csv", options)
		if err != nil {
			check.Plain(t, err, []byte(text))
		} else if g.Typed() {
			copied, err := graphio.Read(t.Context(), folderOf(t, g, ""), graphio.Options{})
			check.OK(t, err)
			check.Equal(t, "rows", len(copied.Relations()[0].Edges), len(g.Relations()[0].Edges))
		}
	})
}

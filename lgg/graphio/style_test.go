package graphio_test

import (
	"compress/gzip"
	"fmt"
	"io"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/table"
)

// savedTables are tables of people as programs save them, with any keys that a schema needs to read them.
var savedTables = map[string]struct{ text, keys string }{
	"pandas": {text: ",id,age,score,seen\n0,1,31.0,0.25,2024-01-05 10:00:00+01:00\n" +
		"1,2,,1.5,2024-07-05 10:00:00+02:00\n2,3,40.0,3.0,\n"},
	"pandas, quoting all": {text: `"id","name","age"` + "\n" + `"1","Ann","31"` + "\n" + `"2","",""` + "\n" +
		`"3","Cy ""C""","7"` + "\n"},
	"write.csv": {text: `"","id","town","pay","born","ok"` + "\n" + `"1",1,"Oslo",1.5,1990-02-03,TRUE` + "\n" +
		`"2",2,NA,NA,NA,NA` + "\n" + `"3",3,"Oslo",3,2001-12-30,FALSE` + "\n"},
	"write.table": {text: `"id" "town" "pay"` + "\n" + `"1" 1 "New York" 1.5` + "\n" + `"2" 2 "Oslo" NA` + "\n" +
		`"3" 3 "Oslo" 2` + "\n"},
	"Excel in Germany": {
		text: "id;Stadt;Preis;Umsatz\r\n1;K\xf6ln;1,50;1.200\r\n2;Bonn, Rhein;12,00;2.000.000\r\n3;K\xf6ln;#NV;15\r\n",
		keys: `encoding = "windows-1252"`,
	},
	"Excel's UTF-8":   {text: "\ufeffid,town,pay\r\n1,Köln,\"1,200.50\"\r\n2,a|b,7.10\r\n3,Köln,0.00\r\n"},
	"Excel's Unicode": {text: asUTF16("id\ttown\tpay\r\n1\tKöln\t$1,200.50\r\n2\tBonn\t$7.10\r\n3\tKöln\t$0.00\r\n")},
	"a database": {text: "id\tphone\tleft\tseen\n1\t+44 7700 900148\t\\N\t2024-01-05 10:00:00 EST\n" +
		"2\t\\N\t2020-01-01\t2024-07-05 10:00:00 EDT\n3\t+44 7700 900149\t\\N\t\\N\n"},
	"no header": {text: "1,Oslo,1.50\n2,Oslo,2.25\n3,Bergen,\n", keys: `names = ["id", "town", "pay"]`},
}

func TestATypedTableIsWrittenAsItWasSaved(t *testing.T) {
	for name, saved := range savedTables {
		t.Run(name, func(t *testing.T) {
			original := files{"people.txt": saved.text, "calls.csv": "a,b\r\n1,2\r\n3,NA\r\n", "graph.toml": `
				[tables.calls]
				file = "calls.csv"
				links = { a = "people", b = "people" }
				[tables.people]
				file = "people.txt"
				id = "id"
				` + saved.keys}
			g := original.graph(t, ".", graphio.Options{})
			checkRoundTrip(t, g)
			got := filesIn(folderOf(t, g, ""))
			check.Equal(t, "files", []string{got["people.txt"], got["calls.csv"]},
				[]string{saved.text, original["calls.csv"]})
		})
	}
}

func TestAPlainGraphsTablesAreWrittenAsTheyWereSaved(t *testing.T) {
	for name, saved := range savedTables {
		t.Run(name, func(t *testing.T) {
			original := files{"people.txt": saved.text, "calls.csv": "\ufeff\"from\",\"to\"\r\n1,2\r\n2,3\r\n"}
			options := graphio.Options{NodeTable: "people.txt", ID: "id", Encoding: "windows-1252"}
			g := original.graph(t, "calls.csv", options)
			folder := filepath.Join(t.TempDir(), "copy")
			check.OK(t, check.Err(graphio.Destination{Path: folder, Like: g.Files()}.Write(t.Context(), g)))
			got := filesIn(folder)
			check.Equal(t, "files", []string{got["people.txt"], got["calls.csv"]},
				[]string{saved.text, original["calls.csv"]})
			copied, err := graphio.Read(t.Context(), folder, graphio.Options{})
			check.OK(t, err)
			check.Equal(t, "digest", copied.Digest(), g.Digest())
		})
	}
}

// payments returns a folder with an edge list in some files, and the schema's further keys for it.
func payments(keys string, tables files) files {
	return tables.with("graph.toml", "[tables.people]\n[tables.pay]\nlinks = { a = \"people\", b = \"people\" }\n"+keys)
}

// withRows returns g with other rows of its only relation, and the mark of a synthetic graph.
func withRows(g *graph.Graph, rows []int) *graph.Graph {
	g = check.Must(g.WithRelation(check.Must(g.Relation("")).Rows(rows)))
	return g.WithOrigin(graph.Origin{Method: "mosaic", Guarantee: "None.", Seeded: true})
}

func TestOtherRowsGetTheOriginalsFilesAndForms(t *testing.T) {
	g := payments(`file = ["deep/q1.csv.gz", "deep/q2.csv.gz"]
		names = ["a", "note", "b", "sum", "branch"]
		rules = ["sum <= branch"]
		columns = { note = "drop", branch = "integer" }`, files{
		"deep/q1.csv.gz": gzipped("1;secret;2;1,50;007\r\n"),
		"deep/q2.csv.gz": gzipped("2;secret;3;NULL;012\r\n3;secret;1;20,00;345\r\n"),
	}).graph(t, ".", graphio.Options{})
	copied := withRows(g, []int{2, 1, 0, 0, 1, 2})
	folder := folderOf(t, copied, "")
	got := filesIn(folder)
	unpacked := func(name string) string {
		return string(check.Must(io.ReadAll(check.Must(gzip.NewReader(strings.NewReader(got[name]))))))
	}
	check.Equal(t, "the first part", unpacked("q1.csv.gz"), "3;1;20,00;345\r\n2;3;NULL;012\r\n")
	check.Equal(t, "the second", unpacked("q2.csv.gz"),
		"1;2;1,50;007\r\n1;2;1,50;007\r\n2;3;NULL;012\r\n3;1;20,00;345\r\n")
	check.Says(t, got["graph.toml"], `rules = ["sum <= branch"]`, `decimal = ","`)
	for _, secret := range []string{"deep", "note", "secret"} {
		check.Equal(t, secret, strings.Contains(got["graph.toml"]+got["lgg.json"], secret), false)
	}
	check.Equal(t, "digest", check.Must(graphio.Read(t.Context(), folder, graphio.Options{})).Digest(), copied.Digest())

	few := withRows(g, []int{0})
	back, err := graphio.Read(t.Context(), folderOf(t, few, ""), graphio.Options{})
	check.OK(t, err)
	check.Equal(t, "rows beside an empty part", len(back.Relations()[0].Edges), 1)
}

func TestALongTableKeepsFormsThatShowLate(t *testing.T) {
	zone := check.Must(time.LoadLocation("America/New_York"))
	text := []byte("a,b,at,sum\n")
	for row := range 9000 {
		at, sum := time.Date(2024, 1, 1, 0, 20*row, 0, 0, time.UTC).In(zone), fmt.Sprintf("%.2f", float64(row)/20)
		if row == 8000 {
			sum = "NA"
		}
		text = fmt.Appendf(text, "%d,%d,%s,%s\n", row%7, row%11, at.Format(time.RFC3339), sum)
	}
	g := files{"pay.csv": string(text)}.graph(t, "pay.csv", graphio.Options{Directed: true, Time: "at"})
	if got := filesIn(folderOf(t, g, ""))["pay.csv"]; got != string(text) {
		t.Errorf("the file ends in %q, and ended in %q", got[len(got)-40:], text[len(text)-40:])
	}
}

func TestTimesMayStopAtTheDayTheMinuteOrTheSecond(t *testing.T) {
	const text = "a,b,at\n1,2,2024-01-05\n2,3,2024-01-05 10:30\n3,1,2024-01-05 10:30:15\n1,3,2024-01-06 00:00:01.5\n"
	g := files{"pay.csv": text}.graph(t, "pay.csv", graphio.Options{Directed: true, Time: "at"})
	times := g.Relations()[0].Times()
	check.Equal(t, "seconds since the first", []int64{(times[1] - times[0]) / 1e6, (times[2] - times[0]) / 1e6},
		[]int64{37_800, 37_815})
	checkRoundTrip(t, g)
	check.Equal(t, "file", filesIn(folderOf(t, g, ""))["pay.csv"], text)
	undeclared := files{"pay.csv": text}.graph(t, "pay.csv", graphio.Options{Directed: true})
	check.Says(t, strings.Join(undeclared.Notes(), " "), "a schema can give it the kind date")
}

func TestNoFormulaHidesBehindAnotherSeparator(t *testing.T) {
	g := payments(`file = "pay.csv"`, files{"pay.csv": "a,b,note\n1,2,x;=1+1\n2,3,x;y\n3,1,+1 2\n1,3,+A1\n"}).
		graph(t, ".", graphio.Options{})
	check.Equal(t, "file", filesIn(folderOf(t, g, ""))["pay.csv"],
		"a,b,note\n1,2,\"x;=1+1\"\n2,3,x;y\n3,1,+1 2\n1,3,\"'+A1\"\n")
}

func TestACopyThatBreaksADeclaredLimitStillOpens(t *testing.T) {
	g := payments(`file = "pay.csv"
		columns.how = { kind = "category", levels = ["card", "cash"], public = true }
		columns.code = { kind = "integer", range = [0, 9] }`,
		files{"pay.csv": "a,b,how,code\n1,2,card,1\n2,3,cash,2\n"}).
		graph(t, ".", graphio.Options{})
	r := g.Relations()[0]
	r.Table.Columns = slices.Clone(r.Table.Columns)
	r.Table.Columns[0].Levels, r.Table.Columns[1].Integers = []string{"card", "other"}, []int64{1, 10}
	back, err := graphio.Read(t.Context(), folderOf(t, check.Must(g.WithRelation(r)), ""), graphio.Options{})
	check.OK(t, err)
	columns := back.Relations()[0].Table.Columns
	check.Equal(t, "limits", []*table.Known{columns[0].Known, columns[1].Known},
		[]*table.Known{{Levels: []string{"card", "cash", "other"}, Public: true}, nil})
}

func TestIncompleteRowsKeepValuesThatOnlyTheyHave(t *testing.T) {
	g := payments(`file = "pay.csv"
		empty_link = -1
		columns.how = "category"`, files{"pay.csv": "a,b,how\n1,-1,card\n2,3,card\n"}).graph(t, ".", graphio.Options{})
	r := g.Relations()[0]
	r.Incomplete.Table.Columns = []table.Column{
		{Name: "how", Kind: table.Category, Levels: []string{"cash"}, Integers: []int64{0}},
	}
	got := filesIn(folderOf(t, check.Must(g.WithRelation(r)), ""))["pay.csv"]
	check.Equal(t, "file", got, "a,b,how\n1,-1,cash\n2,3,card\n")
}

func TestMadeUpTextGetsTheMarkForNoValue(t *testing.T) {
	g := payments(`file = "pay.csv"
		columns.note = "text"`, files{"pay.csv": "a,b,note\n1,2,rent\n2,3,NULL\n"}).graph(t, ".", graphio.Options{})
	r := g.Relations()[0]
	r.Table.Columns = []table.Column{r.Table.Columns[0].Rows([]int{-1, 0})}
	got := filesIn(folderOf(t, check.Must(g.WithRelation(r)), ""))["pay.csv"]
	check.Equal(t, "file", got, "a,b,note\n1,2,NULL\n2,3,rent\n")
}

func TestASavedIndexStaysAnIdentifierBesideIncompleteRows(t *testing.T) {
	g := payments(`file = "pay.csv"`, files{"pay.csv": ",a,b,n\n0,1,2,7\n1,2,,9\n2,3,1,4\n"}).
		graph(t, ".", graphio.Options{})
	r := g.Relations()[0]
	check.Equal(t, "marks", []bool{
		r.Table.Columns[0].Identifier, r.Incomplete.Table.Columns[0].Identifier, r.Table.Columns[1].Identifier,
	}, []bool{true, true, false})
}

func TestACopyListsNoNodeThatOnlyLinksNamed(t *testing.T) {
	g := files{"pay.csv": "a,b\n1,7\n2,8\n", "people.csv": "id,age\n1,30\n2,40\n", "graph.toml": `
		tables.people = { file = "people.csv", id = "id" }
		tables.pay = { file = "pay.csv", links = { a = "people", b = "people" } }`}.graph(t, ".", graphio.Options{})
	folder := filepath.Join(t.TempDir(), "copy")
	notes := check.Must(graphio.Write(t.Context(), folder, withRows(g, []int{0, 0})))
	got := filesIn(folder)
	check.Equal(t, "files", []string{got["people.csv"], got["pay.csv"]},
		[]string{"id,age\n1,30\n2,40\n", "a,b\n1,7\n1,7\n"})
	check.Says(t, strings.Join(notes, " "), "Left out 1 node")
}

func TestACopysArraysHaveTheOriginalsFormsAndItsLinksIndexThem(t *testing.T) {
	features := arrays{
		"indptr": array("<i8", "4,", []int64{0, 1, 1, 2}), "indices": array("<i8", "2,", []int64{1, 0}),
		"data": array("<f4", "2,", []float32{5, 7}), "shape": array("<i8", "2,", []int64{3, 2}),
	}
	g := files{
		"cites.txt": "0 2\n2 1\n", "x.npz": features.npz(), "train.npy": array("<i8", "1,", []int64{2}),
		"graph.toml": `
		tables.papers = { arrays = { features = "x.npz", train = "train.npy" } }
		tables.cites = { file = "cites.txt", names = ["a", "b"], links = { a = "papers", b = "papers" } }`,
	}.graph(t, ".", graphio.Options{})
	folder := folderOf(t, withRows(check.Must(g.WithIDs([]string{"10", "11", "12"})), []int{0, 1}), "")
	got := filesIn(folder)
	check.Equal(t, "files", slices.Sorted(maps.Keys(got)),
		strings.Fields(".lgg-files cites.txt graph.toml lgg.json train.npy x.npz"))
	check.Equal(t, "links", got["cites.txt"], "0 2\n2 1\n")
	check.Says(t, got["train.npy"], "<i8", "(1,)")
	check.Equal(t, "digest", check.Must(graphio.Read(t.Context(), folder, graphio.Options{})).Digest(), g.Digest())
}

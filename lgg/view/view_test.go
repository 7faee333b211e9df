package view

import (
	"compress/gzip"
	"crypto/sha256"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/table"
)

const markup = `</script><b>$x$`

func people() *graph.Graph {
	g := testgraph.Parse("ann-bo-cy ann-di ed").WithName(markup)
	g = check.Must(g.WithLabels(graph.Labels{Of: []int32{0, 1, 1, -1, 0}, Classes: []string{"well", "unwell"}}))
	return check.Must(g.WithTable(table.Table{Columns: []table.Column{
		{Name: "age", Kind: table.Integer, Integers: []int64{30, 40, 50, 60, 70}},
		{Name: markup, Kind: table.Text, Texts: []string{"secret", markup, "c", "d", "e"}},
	}}))
}

// unpacked returns a view's HTML, and the data in it, as JSON and as a value.
func unpacked(t *testing.T, v View) (page, text string, d data) {
	t.Helper()
	page = check.Must(check.Must(v.Widget(t.Context())).HTML())
	packed := regexp.MustCompile(`data-packed="(.*?)"`).FindStringSubmatch(page)[1]
	reader := check.Must(gzip.NewReader(base64.NewDecoder(base64.StdEncoding, strings.NewReader(packed))))
	text = string(check.Must(io.ReadAll(reader)))
	check.OK(t, json.Unmarshal([]byte(text), &d))
	return page, text, d
}

func menuOf(d data) (names []string) {
	for _, k := range d.Colorings {
		names = append(names, k.Name)
	}
	return names
}

func TestAViewHoldsTheGraphAndSaysSo(t *testing.T) {
	page, _, d := unpacked(t, Of(people()).ColorBy("age"))
	g := d.Graphs[0]
	check.Equal(t, "ids", g.IDs, []string{"ann", "bo", "cy", "di", "ed"})
	check.Equal(t, "edges", g.Edges, []int32{1, 2, 0, 1, 0, 0, 0, 0})
	check.Equal(t, "columns", g.Columns, []column{
		{"label", []string{"well", "unwell", "unwell", "", "well"}, 0},
		{"age", []string{"30", "40", "50", "60", "70"}, 0},
		{markup, []string{"secret", markup, "c", "d", "e"}, 0},
	})
	check.Equal(t, "menu", menuOf(d), []string{"label", "age", markup, "degree"})
	check.Equal(t, "colours", g.Colors[d.Coloring], []int32{0, 8, 16, 24, 31})
	check.Near(t, "the longer side", float64(max(g.Width, g.Height)), 100_000, 1)
	check.Says(t, d.Warning, `every row of "label", "age"`)
	check.Says(t, page, "Anyone who gets this notebook", "&lt;/script&gt;&lt;b&gt;")
	check.Equal(t, "tags", strings.Count(page, "</script>")+strings.Count(page, "<b>"), 1)
}

func TestColumnsLeavesTheOthersOut(t *testing.T) {
	_, text, d := unpacked(t, Of(people()).Columns().ColorBy("age"))
	check.Equal(t, "menu", menuOf(d), []string{"age", "degree"})
	check.Equal(t, "what was left out", regexp.MustCompile(`secret|well`).FindAllString(text, -1), nil)
	check.Says(t, d.Warning, `every row of "age".`)

	_, _, d = unpacked(t, Of(people()).Columns(markup))
	check.Equal(t, "menu", menuOf(d), []string{"label", markup, "degree"})

	schooling := table.Column{Name: "degree", Kind: table.Text, Texts: []string{"secret"}}
	g := check.Must(testgraph.Parse("ann").WithTable(table.Table{Columns: []table.Column{schooling}}))
	_, text, _ = unpacked(t, Of(g).Columns())
	check.Equal(t, "a column called degree is held", strings.Contains(text, "secret"), false)
}

func TestEverySmallGraphHasAView(t *testing.T) {
	for _, g := range testgraph.Ladder() {
		_, text, d := unpacked(t, Of(g, g))
		check.Equal(t, g.Name()+": places", len(d.Graphs[1].X), g.NumNodes())
		check.Equal(t, g.Name()+": the script would meet a null", strings.Contains(text, "null"), false)
	}
}

func TestASavedViewIsPrivateAndAllowsOnlyItsScript(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	path := filepath.Join(t.TempDir(), "view.html")
	check.OK(t, Of(people()).Save(t.Context(), path))
	check.Equal(t, "mode", check.Must(os.Stat(path)).Mode().Perm(), 0o600)
	page := string(check.Must(os.ReadFile(path)))
	sum := sha256.Sum256([]byte(regexp.MustCompile(`(?s)<script>(.*)</script>`).FindStringSubmatch(page)[1]))
	check.Says(t, page, "default-src 'none'", "<title>&lt;/script&gt;",
		`script-src 'sha256-`+base64.StdEncoding.EncodeToString(sum[:])+`'"`)
	check.Fails(t, Of(people()).Save(t.Context(), "view.png"), "saved as .html")
}

func TestMistakesAreNamed(t *testing.T) {
	var wide table.Table
	for i := range 13 {
		wide.Columns = append(wide.Columns, table.Column{Name: fmt.Sprint(i), Kind: table.Real})
		wide.Columns[i].Reals = make([]float64, mostNodes)
	}
	most := check.Must(check.Must(graph.New(mostNodes, nil)).WithTable(wide))
	for phrase, v := range map[string]View{
		"no graph":                   {},
		"no graph to":                Of(nil),
		`"agee" (did you mean "age"`: Of(people()).ColorBy("agee"),
		`"ag" (did you mean "age"`:   Of(people()).Columns("ag"),
		"does not hold numbers":      Of(people()).SizeBy(markup),
		"holds 400,000 nodes":        Of(most, people()),
		"holds 5,000,000 cells":      Of(most),
	} {
		check.Fails(t, check.Err(v.Widget(t.Context())), phrase)
	}
}

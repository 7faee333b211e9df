package gocell_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/gocell"
)

const declared = `import maths "math"
var g = nb.Must(lgg.Load(nb.Ctx, "gostd"))
type chain struct { *chain; link int }
func main() { ghost := 1 }`

func TestTabCompletesAnUnfinishedCell(t *testing.T) {
	n := newNotebook(t)
	complete := func(code string) []string {
		_, names := n.Complete(t.Context(), code)
		return names
	}
	check.Equal(t, "before any cell has run", complete("figure.Deg"), []string{"Degrees"})
	n.remember(declared)
	for code, want := range map[string][]string{
		"%%\ng.num":                       {"NumEdges", "NumNodes"},
		"var f = figure.Deg":              {"Degrees"},
		"!ls\n%%\nnb.Show(g.Table().Nam":  {"Names"},
		"if g.HasE":                       {"HasEdge"},
		"for _, v := range g.Neig":        {"Neighbors"},
		"h := g.WithName(\"é\")\nh.Dig":   {"Digest"},
		"var g = \"anew\"\n%%\ng.":        nil,
		"strings.ToUpperS":                {"ToUpperSpecial"},
		"maths.Sqrt2":                     {"Sqrt2"},
		"audi":                            {"audit"},
		"x := gen.Job{Nodes: 1, Orig":     {"Original"},
		"x := gen.BTER{":                  {"AttributeOptions"},
		"gen.BTER{}.MinG":                 {"MinGroup"},
		"chain{}.":                        {"chain", "link"},
		"func f(width int) {\nprint(widt": {"width"},
		"gho":                             nil,
		`nb.Show("g.`:                     nil,
		"// g.":                           nil,
	} {
		check.Equal(t, code, complete(code), want)
	}
	start, names := n.Complete(t.Context(), "g.")
	check.Equal(t, "start", start, "")
	check.Equal(t, "methods", slices.Contains(names, "Ego"), true)
	check.Equal(t, "unexported names", slices.ContainsFunc(names, func(name string) bool { return name[0] > 'Z' }),
		false)
}

func TestShiftTabExplainsTheNameOrTheCall(t *testing.T) {
	n := newNotebook(t)
	n.remember(declared)
	help := func(code string) string {
		before, after, _ := strings.Cut(code, "|")
		return n.Help(t.Context(), before, after)
	}
	for _, code := range []string{"figure.Deg|rees(g)", "%%\nnb.Show(figure.Degrees(g, |))", "figure.Degrees(g)|"} {
		check.Says(t, help(code), "func figure.Degrees(graphs ...*graph.Graph)", "Degrees draws")
	}
	for code, want := range map[string]string{
		"g|":                     "var g *graph.Graph",
		"g.Ego(|":                "Ego returns the subgraph",
		"fig|ure":                "Start with Picture",
		"gen.AttributeOptions{|": "MinGroup int // ",
		"g.Table().I|D":          "These roles name",
		"strings.Cut(|":          "Cut slices s",
	} {
		check.Says(t, help(code), want)
	}
	check.Equal(t, "help on nothing", help("unknown|"), "")
}

func FuzzAnyCellCanBeCompleted(f *testing.F) {
	for _, code := range []string{
		"", ")", "func (", "func () x", "x := []T{{", "%%\n%%\na.", "import \"", "var (\nx", "a\x00b",
		"type T[P any] P",
	} {
		f.Add(code)
	}
	session := gocell.Session{Folder: f.TempDir(), Library: check.Must(filepath.Abs("../../..")), Go: "go"}
	f.Fuzz(func(t *testing.T, code string) {
		session.Help(t.Context(), code, "")
		start, names := session.Complete(t.Context(), code)
		check.Equal(t, "the code ends with the start", strings.HasSuffix(code, start), true)
		check.Equal(t, "in order", slices.IsSorted(names), true)
	})
}

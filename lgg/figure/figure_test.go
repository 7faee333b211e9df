package figure_test

import (
	"bytes"
	"context"
	"encoding/xml"
	"errors"
	"fmt"
	"image/color"
	"image/png"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/titles"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const hostile = `<script>&"$x_1$\input{a}|*b*`

// sampleRows has two methods, one of them with a hostile name and an undefined value.
func sampleRows() (rows result.Rows) {
	accuracy := result.Metric{
		Key: "a", Title: "Accuracy", Aspect: result.Utility, Goal: result.Higher, Unit: result.Percent, Decimals: 1,
	}
	size := result.Metric{Key: "s", Title: "Size", Aspect: result.Fidelity, Goal: result.Match}
	for seed := range uint64(2) {
		for i, method := range []string{result.Original, "one", hostile} {
			sizes := []result.Value{result.Count(1000), result.Count(1200), result.Undefined("it broke")}
			for _, m := range []result.Measurement{
				{Metric: accuracy, Value: result.Number(0.75 - float64(i)/4 + float64(seed)/8)},
				{Metric: size, Value: sizes[i]},
			} {
				rows = append(rows, result.Row{Graph: "g", Method: method, Seed: seed, Measurement: m})
			}
		}
	}
	return rows
}

func everyFigure() []figure.Figure {
	g := testgraph.Planted(40, 1).WithName(hostile)
	g = check.Must(g.WithLabels(graph.Labels{Of: g.Labels().Of, Classes: []string{hostile, "ε\x00", "北京"}}))
	return []figure.Figure{
		figure.Adjacency(g, g), figure.Degrees(g, g), figure.Drawing(g, testgraph.Parse(hostile+"-0")),
		figure.Metrics(sampleRows()), figure.Ranks(sampleRows()),
		figure.Frontiers(sampleRows(), "a", "s", "a"),
		figure.Distributions(check.Must(stats.Options{Sources: 20}.Distributions(context.Background(), g, g))...),
	}
}

// svgTexts returns the text in an SVG file, which must be well formed and have no script.
func svgTexts(t *testing.T, svg []byte) (texts []string) {
	t.Helper()
	for decoder := xml.NewDecoder(bytes.NewReader(svg)); ; {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return texts
		}
		check.OK(t, err)
		switch token := token.(type) {
		case xml.StartElement:
			if token.Name.Local == "script" || strings.Contains(fmt.Sprint(token.Attr), "NaN ") {
				t.Errorf("the SVG has %v", token)
			}
		case xml.CharData:
			if text := strings.TrimSpace(string(token)); text != "" {
				texts = append(texts, text)
			}
		}
	}
}

// spaced returns a figure's texts with blanks between them.
func spaced(t *testing.T, f figure.Figure) string {
	t.Helper()
	return strings.Join(svgTexts(t, check.Must(f.Render("svg"))), " ")
}

func refused(t *testing.T, f figure.Figure, phrase string) {
	t.Helper()
	check.Fails(t, check.Err(f.Render("svg")), phrase)
}

func TestFiguresAreReproducibleInEveryFormatAndKeepTextAsText(t *testing.T) {
	for i, f := range everyFigure() {
		for format, start := range map[string]string{"svg": "<?xml", "png": "\x89PNG", "pdf": "%PDF"} {
			path := filepath.Join(t.TempDir(), "figure."+format)
			check.OK(t, f.WithResolution(60).Save(path))
			saved := check.Must(os.ReadFile(path))
			check.Equal(t, f.Caption+" as "+format, bytes.HasPrefix(saved, []byte(start)), true)
			again := check.Must(everyFigure()[i].WithResolution(60).Render(format))
			check.Equal(t, "the same bytes again", bytes.Equal(again, saved), true)
		}
		check.Says(t, strings.Join(svgTexts(t, check.Must(f.Render("svg"))), "\n"), "<script>")
		picture := check.Must(png.DecodeConfig(bytes.NewReader(check.Must(f.WithWidth(figure.Column).Render("png")))))
		check.Equal(t, "dots across a column", picture.Width, 990)
	}
}

func TestEveryCornerCaseCanBeDrawn(t *testing.T) {
	for _, g := range testgraph.Ladder() {
		distributions := check.Must(stats.Options{}.Distributions(t.Context(), g))
		for _, f := range []figure.Figure{
			figure.Adjacency(g), figure.Degrees(g), figure.Drawing(g, g), figure.Distributions(distributions...),
		} {
			svg := check.Must(f.Render("svg"))
			check.Says(t, strings.Join(svgTexts(t, svg), "\n"), g.Name())
			check.Equal(t, g.Name()+" has a coordinate that is not a number",
				regexp.MustCompile(`[ ",ML-](NaN|\+?Inf)`).Match(svg), false)
		}
	}
}

// share returns how much of a figure has one colour.
func share(f figure.Figure, want color.RGBA) float64 {
	picture := check.Must(png.Decode(bytes.NewReader(check.Must(f.WithResolution(100).Render("png")))))
	size, count := picture.Bounds().Size(), 0
	for dot := range size.X * size.Y {
		if color.RGBAModel.Convert(picture.At(dot%size.X, dot/size.X)) == want {
			count++
		}
	}
	return float64(count) / float64(size.X*size.Y)
}

func init() {
	titles.Register(0, "first", "First")
	titles.Register(1, "second", "Second")
}

func TestAMethodKeepsItsColourWhoeverElseIsShown(t *testing.T) {
	rows := sampleRows().Where(func(r result.Row) bool { return r.Method == "one" })
	for i := range rows {
		rows[i].Method = "second"
	}
	blue, orange := color.RGBA{0x00, 0x72, 0xb2, 0xff}, color.RGBA{0xe6, 0x9f, 0x00, 0xff}
	for _, f := range []figure.Figure{figure.Ranks(rows), figure.Metrics(rows)} {
		check.Equal(t, "the first's colour and the second's", []bool{share(f, blue) > 0, share(f, orange) > 0},
			[]bool{false, true})
	}
}

func TestHighlightsAreWhatIsAskedForOrWhatDiffers(t *testing.T) {
	g, vermilion := testgraph.Parse("a-b-c-a"), color.RGBA{0xd5, 0x5e, 0x00, 0xff}
	var marked []bool
	for _, f := range []figure.Figure{
		figure.Drawing(g, g), figure.Drawing(g, testgraph.Parse("a-b-c")),
		figure.Highlight{Nodes: []string{"a"}}.Drawing(g), figure.Highlight{Edges: [][2]string{{"c", "a"}}}.Drawing(g),
	} {
		marked = append(marked, share(f, vermilion) > 0)
	}
	check.Equal(t, "highlighted", marked, []bool{false, true, true, true})
}

func TestWhatCannotBeDrawnIsAnError(t *testing.T) {
	g := testgraph.Parse("a-b c")
	for phrase, f := range map[string]figure.Figure{
		"no graph":        figure.Degrees(),
		"nothing to rank": figure.Ranks(nil),
		"no results":      figure.Metrics(nil),
		"2 to 40 inches":  figure.Degrees(g).WithWidth(0),
		"holds 1,000,000": figure.Drawing(check.Must(graph.New(1_000_001, nil))),
		`no node "z"`:     figure.Highlight{Nodes: []string{"z"}}.Drawing(g),
		"no edge between": figure.Highlight{Edges: [][2]string{{"a", "c"}}}.Drawing(g),
	} {
		refused(t, f, phrase)
	}
	check.Fails(t, figure.Degrees(g).Save(filepath.Join(t.TempDir(), "figure.jpg")), "choose from svg, png, pdf")
}

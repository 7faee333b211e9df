package figure

import (
	"bytes"
	"fmt"
	"image"
	"image/color"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgimg"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestAMethodHasOneColourAndOneMarkerInEveryFigure(t *testing.T) {
	for _, method := range []string{"listed", "mine"} {
		paint, _ := lookOf(method)
		want := drawn(Metrics(madeUp(method))).shapesIn(paint)
		check.Equal(t, method+"'s markers", len(want), 1)
		for _, rows := range []result.Rows{
			madeUp(method),
			madeUp("yours", "hollow", method+"(k=2)", method+"(k=10)"),
			madeUp("hollow", method, "yours").Renamed(method, "Ours"),
		} {
			for name, f := range figuresOf(rows) {
				got := drawn(f).shapesIn(paint)
				switch name {
				case "Transfer", "Adjacency", "Mixing": // Here a method is a panel.
				case "Ranks", "Histogram", "Scatter", "Boxes", "Bars": // These have the colour, and no marker.
					check.Equal(t, name+" has "+method+"'s colour", len(got) > 0, true)
				default:
					check.Equal(t, fmt.Sprint(name, " of ", rows.Rivals()), got, want)
				}
			}
		}
	}
}

// clashingNames returns two names that draw the same marker, in different colours.
func clashingNames() (first, second string) {
	firstPaint, firstMarker := lookOf("a")
	for i := 0; ; i++ {
		if paint, m := lookOf(fmt.Sprint("b", i)); m == firstMarker && paint != firstPaint {
			return "a", fmt.Sprint("b", i)
		}
	}
}

func TestMethodsThatDrawOneMarkerStayApartAndKeepTheirsAmongAll(t *testing.T) {
	a, b := clashingNames()
	aPaint, _ := lookOf(a)
	bPaint, _ := lookOf(b)
	both := drawn(Metrics(madeUp(b, a)))
	check.Equal(t, "the same marker", maps.Equal(both.shapesIn(aPaint), both.shapesIn(bPaint)), false)
	for name, f := range figuresOf(madeUp(b)) {
		unmarked := []string{"Transfer", "Adjacency", "Ranks", "Mixing", "Histogram", "Scatter", "Boxes", "Bars"}
		if !slices.Contains(unmarked, name) {
			check.Equal(t, name, drawn(f.Among(a, b)).shapesIn(bPaint), both.shapesIn(bPaint))
		}
	}
	published := check.Must(Report{Methods: []string{b}}.Render(madeUp(a, b)))["figures/g-privacy.svg"]
	want := check.Must(Metrics(madeUp(b).Aspect(result.Privacy)).Among(a, b).Render("svg"))
	check.Equal(t, "a report draws among the methods that it leaves out", bytes.Equal(published, want), true)
}

func TestAListedMethodNeverYieldsItsMarker(t *testing.T) {
	_, want := lookOf("listed")
	check.Equal(t, "beside a mechanism with the same", castOf([]string{"a-mechanism", "listed"})["listed"], want)
}

func TestAsManyMethodsAsThereAreMarkersGetOneEachInAnyOrder(t *testing.T) {
	methods := []string{"listed", "hollow"}
	for i := range ownMarkers {
		methods = append(methods, fmt.Sprint("method ", i))
	}
	markers := castOf(methods)
	check.Equal(t, "markers", len(slices.Compact(slices.Sorted(maps.Values(markers)))), len(methods))
	slices.Reverse(methods)
	check.Equal(t, "in reverse", castOf(methods), markers)
}

func TestVariantsDifferInDashesAndGrowWithTheirOption(t *testing.T) {
	var methods []string
	for epsilon := range strings.FieldsSeq("20 10 5 2 1 0.5 0.1 1e-05") {
		methods = append(methods, "listed(epsilon="+epsilon+")")
	}
	dashes, radius := map[string]bool{}, vg.Length(math.Inf(1))
	for _, s := range stylesOf(methods) {
		dashes[fmt.Sprint(s.line(1).Dashes)] = true
		check.Equal(t, s.title+" is smaller than the one before", s.glyph(1).Radius < radius, true)
		radius = s.glyph(1).Radius
	}
	check.Equal(t, "patterns", len(dashes), len(methods))
}

func TestMarkersDifferInBlackAndWhite(t *testing.T) {
	var pictures []image.Image
	for m := range marker(listedMarkers + ownMarkers) {
		c := vgimg.NewWith(vgimg.UseWH(8, 8), vgimg.UseDPI(300))
		page := draw.New(c)
		page.DrawGlyph(draw.GlyphStyle{Color: ink, Radius: 2.3, Shape: m}, page.Center())
		pictures = append(pictures, c.Image())
	}
	isDark := func(c color.Color) bool { return color.GrayModel.Convert(c).(color.Gray).Y < 128 }
	for i, a := range pictures {
		for j, b := range pictures[:i] {
			differing, side := 0, a.Bounds().Dx()
			for dot := range side * side {
				differing += either(isDark(a.At(dot%side, dot/side)) != isDark(b.At(dot%side, dot/side)), 1, 0)
			}
			if differing < 25 { // A square of 1.2 points a side.
				t.Errorf("markers %d and %d differ in %d dots", i, j, differing)
			}
		}
	}
}

//go:build integration

package main

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"testing"
	"time"

	"github.com/go-rod/rod"
	keys "github.com/go-rod/rod/lib/input"
	"github.com/go-rod/rod/lib/proto"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// markup would run, or turn into a formula, if it were not kept as text.
const markup = `</script><img src=x onerror="window.ran=1">$x_1$`

// viewCells show a slider, and then a grid of 1,600 nodes beside a ring of 200.
// Node n820 of the grid has markup for its note, and the ring is all in Lima.
var viewCells = []string{`import (
	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/nb"
	"github.com/lgg-go/lggbench/lgg/table"
	"github.com/lgg-go/lggbench/lgg/view"
)
const markup = ` + strconv.Quote(markup) + `
func made(name string, n, side int32) *graph.Graph {
	var edges []graph.Edge
	var ids []string
	city := table.Column{Name: "city", Kind: table.Category, Levels: []string{"Oslo", "Lima", markup}}
	age := table.Column{Name: "age", Kind: table.Integer}
	note := table.Column{Name: "note " + markup, Kind: table.Text}
	for v := range n {
		if (v+1)%side > 0 || side == n {
			edges = append(edges, graph.Edge{U: v, V: (v + 1) % n})
		}
		if v >= side {
			edges = append(edges, graph.Edge{U: v - side, V: v})
		}
		ids = append(ids, fmt.Sprint(name[:1], v))
		city.Integers = append(city.Integers, int64(map[bool]int32{false: 3 * v / n, true: 1}[side == n]))
		age.Integers = append(age.Integers, int64(20+v%side%41))
		note.Texts = append(note.Texts, map[bool]string{false: "plain", true: markup + " needle"}[v == 820])
	}
	g := nb.Must(nb.Must(graph.New(int(n), edges)).WithIDs(ids))
	return nb.Must(g.WithTable(table.Table{Columns: []table.Column{city, age, note}})).WithName(name)
}
%%
nb.Slider(markup, []float64{1, 2, 3}, func(n float64) figure.Figure {
	return figure.Drawing(made(fmt.Sprint("ring of ", 4*n), 4*int32(n), 4*int32(n)))
})`, `%%
v := view.Of(made("net "+markup, 1600, 40), made("synthetic", 200, 200)).ColorBy("city")
nb.Show(v)
nb.Check(v.Save(nb.Ctx, "view.html"))`}

// widgetOn waits for the nth widget of a page to start, and returns its shadow tree.
func widgetOn(page *rod.Page, n int) *rod.Element {
	const find = `n => document.querySelectorAll("[data-packed]")[n]`
	page.MustWait(`n => !!(`+find+`)(n)?.shadowRoot`, n)
	host := page.MustElementByJS(find, n)
	host.MustEval(`() => this.scrollIntoView({block: "center", behavior: "instant"})`)
	return host.MustShadowRoot()
}

func textOf(e *rod.Element) string { return e.MustProperty("textContent").Str() }

// photograph saves a screenshot among the test's artifacts, which go test -artifacts keeps.
func photograph(t *testing.T, page *rod.Page, name string) {
	t.Helper()
	page.MustScreenshot(filepath.Join(t.ArtifactDir(), name+".png"))
}

func checkSlider(t *testing.T, page *rod.Page) {
	t.Helper()
	slider := widgetOn(page, 0)
	picture := slider.MustElement("img")
	check.Equal(t, "the label at first", textOf(slider.MustElement("output")), markup+" = 2")
	before := picture.MustProperty("src").Str()
	slider.MustElement("input").MustType(keys.ArrowRight)
	check.Equal(t, "the label", textOf(slider.MustElement("output")), markup+" = 3")
	check.Says(t, picture.MustProperty("alt").Str(), "ring of 12")
	check.Equal(t, "the picture is the same", picture.MustProperty("src").Str() == before, false)
	picture.MustWait(`() => this.naturalWidth > 300`)
}

// dotsOf counts a canvas's dots of a colour, once it is drawn.
func dotsOf(canvas *rod.Element, color int) int {
	canvas.MustWait(`() => this.ariaBusy == "false"`)
	return canvas.MustEval(`async color => {
		await new Promise(requestAnimationFrame)
		const {data} = this.getContext("2d").getImageData(0, 0, this.width, this.height)
		let count = 0
		for (let i = 0; i < data.length; i += 4) count += (data[i] << 16 | data[i+1] << 8 | data[i+2]) == color
		return count
	}`, color).Int()
}

// checkView uses the view of viewCells as a person would.
func checkView(t *testing.T, page *rod.Page, n int, name string) {
	t.Helper()
	const oslo, lima = 0x0072b2, 0xe69f00
	view := widgetOn(page, n)
	canvases := view.MustElements("canvas")
	net, ring := canvases[0], canvases[1]
	left, right := net.MustShape().Box(), ring.MustShape().Box()
	check.Equal(t, "side by side", left.Y == right.Y && left.X+left.Width < right.X, true)
	check.Equal(t, "the title", textOf(view.MustElement("figcaption")), "net "+markup+": 1,600 nodes, 3,120 edges")
	check.Says(t, textOf(view.MustElement(".warning")), `every row of "city", "age"`, "Anyone who gets")
	check.Equal(t, "the legend", textOf(view.MustElement(".legend")), "OsloLima"+markup)
	whole := dotsOf(net, oslo)
	check.Equal(t, "Oslo and Lima in each", []bool{
		whole > 0, dotsOf(net, lima) > 0, dotsOf(ring, oslo) > 0, dotsOf(ring, lima) > 0,
	}, []bool{true, true, false, true})
	photograph(t, page, name)

	// Keys such as d d, which delete a cell elsewhere in JupyterLab, are only text here.
	box, found, row := view.MustElement("input"), view.MustElement(".found"), view.MustElement("dl")
	box.MustClick()
	page.Keyboard.MustType([]keys.Key("add")...)
	check.Says(t, textOf(found), "0 nodes")
	page.Keyboard.MustType(slices.Repeat([]keys.Key{keys.Backspace}, 3)...).MustType([]keys.Key("needle")...)
	check.Says(t, textOf(found), "1 node found")
	check.Equal(t, "Oslo's dots, which do not match", dotsOf(net, oslo), 0)
	page.Keyboard.MustType(keys.Enter)
	wanted := fmt.Sprintf("idn820neighbours4cityLimaage40note %s%[1]s needle", markup)
	check.Equal(t, "the row that was found", textOf(row), wanted)
	box.MustSelectAllText().MustInput("N82").MustType(keys.Enter)
	check.Says(t, textOf(found)+textOf(row), "1 of 11 nodes", "idn82neighbours")
	box.MustSelectAllText().MustInput("n820").MustType(keys.Enter).MustSelectAllText().MustType(keys.Backspace)
	check.Equal(t, "a row shows", row.MustVisible(), false)

	// The search left n820 in the middle.
	unlit := dotsOf(net, lima)
	left = net.MustShape().Box()
	x, y := left.X+left.Width/2, left.Y+left.Height/2
	page.Mouse.MustMoveTo(x, y)
	row.MustWaitVisible()
	check.Equal(t, "the row under the pointer", textOf(row), wanted)
	lit := dotsOf(net, lima)
	check.Equal(t, fmt.Sprintf("only neighbours are lit: %d dots of %d", lit, unlit), 0 < lit && lit < unlit/10, true)
	photograph(t, page, name+" hover")

	idAt := func(x, y float64) string {
		page.Mouse.MustMoveTo(x, y)
		page.MustEval(`() => new Promise(requestAnimationFrame)`)
		return regexp.MustCompile(`n\d+`).FindString(textOf(row))
	}
	page.Mouse.MustDown(proto.InputMouseButtonLeft).MustMoveTo(x+60, y+40).MustUp(proto.InputMouseButtonLeft)
	check.Equal(t, "the node stayed in the middle", idAt(x, y) == "n820", false)
	check.Equal(t, "the node that was dragged", idAt(x+60, y+40), "n820")
	time.Sleep(400 * time.Millisecond) // The wheel goes on scrolling a page that has just scrolled.
	for range 4 {
		page.Mouse.MustScroll(0, -200)
	}
	net.MustWait(`() => this.ariaBusy == "false"`)
	check.Equal(t, "the node under the pointer, after a zoom", idAt(x+61, y+40), "n820")
	photograph(t, page, name+" zoom")
	page.Mouse.MustMoveTo(x, left.Y-10)
	check.Equal(t, "Oslo's dots, which are out of sight", dotsOf(net, oslo), 0)
	view.MustElement(`[title="Show all"]`).MustClick()
	check.Equal(t, "Oslo's dots, with all in sight", dotsOf(net, oslo), whole)

	view.MustElement("select").MustSelect("age")
	check.Equal(t, "the colour bar", textOf(view.MustElement(".legend")), "2030405060")
	const oldest = 0x081d58
	check.Equal(t, "Oslo and the oldest", []bool{dotsOf(net, oslo) > 0, dotsOf(ring, oldest) > 0}, []bool{false, true})
	check.Equal(t, "markup ran", page.MustEval(`() => "ran" in window`).Bool(), false)
}

func TestIntegrationAViewAndASliderWorkInExportedPages(t *testing.T) {
	folder := writeNotebook(t, viewCells...)
	withMarkdown(t, folder, `<script>window.ran = 1</script><img src="data:," onerror="window.ran = 1">`)
	mustRunIn(t, folder, nil, build(t, checkout), "run", "test.ipynb", "-o", "out")
	page, outside := watchedPage(t, "file://")
	for n, name := range []string{"view.html", "out/test.html"} {
		path := filepath.Join(folder, name)
		text := string(check.Must(os.ReadFile(path)))
		check.Equal(t, "references", fetchedAddress.FindAllString(text, -1), slices.Repeat([]string{"<script"}, n+1))
		page.MustNavigate("file://" + path).MustWaitLoad()
		checkView(t, page, n, filepath.Base(name))
		added := page.MustEval(`() => {
			document.body.append(Object.assign(document.createElement("script"), {text: "window.ran = 1"}))
			return "ran" in window
		}`)
		check.Equal(t, "another script ran", added.Bool(), false)
	}
	checkSlider(t, page)
	check.Equal(t, "requests", outside(), nil)
}

func TestIntegrationRunAllPassesASliderAndAViewWorksInLab(t *testing.T) {
	folder := writeNotebook(t, viewCells...)
	t.Setenv("JUPYTERLAB_SETTINGS_DIR", t.TempDir()) // The theme is kept there.
	server, token, stop := startLab(t, folder)
	defer stop()
	page, outside := watchedPage(t, server)
	page.MustNavigate(server + "/lab/tree/test.ipynb" + token + "&reset")
	choose := func(menu string, items ...string) {
		page.MustElementR(".lm-MenuBar-itemLabel", "^"+menu+"$").MustClick()
		for _, item := range items {
			page.MustElementR(".lm-Menu-itemLabel", "^"+item+"$").MustClick()
		}
	}
	page.MustElementR(".jp-StatusBar-TextItem", `Go \(lgg, CPU\) \| (Idle|Unknown)`)
	choose("Run", "Run All Cells")
	page.MustElementR(".jp-InputPrompt", `\[2\]`)
	checkSlider(t, page)
	checkView(t, page, 1, "lab")
	check.Equal(t, "cells", len(page.MustElements(".jp-CodeCell")) >= len(viewCells), true)

	choose("File", "Save Notebook")
	page.MustWait(`() => !document.querySelector(".jp-mod-dirty")`)
	choose("Settings", "Theme", "JupyterLab Dark")
	page.MustElement(`body[data-jp-theme-light="false"]`)
	page.MustNavigate(server + "/lab/tree/test.ipynb" + token)
	view := widgetOn(page, 1)
	check.Equal(t, "dots, after a reload", dotsOf(view.MustElement("canvas"), 0x0072b2) > 0, true)
	check.Says(t, view.MustElement(".warning").MustEval(`() => getComputedStyle(this).color`).Str(), "255, 255, 255")
	photograph(t, page, "lab dark")

	// A notebook that has changed since JupyterLab saved it is not trusted.
	withMarkdown(t, folder, "Changed.")
	page.MustNavigate(server + "/lab/tree/test.ipynb" + token)
	output := page.MustElementR(".jp-OutputArea-output", "trust the notebook").MustScrollIntoView()
	output.MustElement("img").MustWait(`() => this.naturalWidth > 300`)
	check.Says(t, output.MustText(), "net "+markup, "Anyone who gets this notebook")
	check.Equal(t, "widgets", len(page.MustElements("[data-packed]")), 0)
	photograph(t, page, "lab untrusted")
	check.Equal(t, "requests", outside(), nil)
}

//go:build integration

package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/go-rod/rod"
	keys "github.com/go-rod/rod/lib/input"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// A typist works in the last cell of a notebook in JupyterLab.
type typist struct {
	*rod.Page
	t *testing.T
}

func (ty typist) press(held keys.Key, key keys.Key) {
	check.OK(ty.t, ty.KeyActions().Press(held).Type(key).Do())
}

// write replaces the cell's code.
func (ty typist) write(code string) {
	ty.Keyboard.MustType(keys.Escape)
	ty.MustElements(".jp-Notebook .cm-content").Last().MustClick()
	ty.press(keys.ControlLeft, keys.KeyA)
	ty.MustInsertText(code)
}

// start runs some code, and returns its cell.
func (ty typist) start(code string) *rod.Element {
	ty.write(code)
	cell := ty.MustElements(".jp-Notebook .jp-CodeCell").Last()
	ty.press(keys.ShiftLeft, keys.Enter)
	return cell
}

// sees waits for an element whose text matches a pattern.
func (ty typist) sees(selector, pattern string) *rod.Element {
	ty.t.Helper()
	element, err := ty.Timeout(time.Minute).ElementR(selector, pattern)
	if err != nil {
		ty.t.Fatalf("no %s matches %q:\n%s", selector, pattern, ty.MustElement(".jp-Notebook").MustText())
	}
	return element
}

// await waits for a cell's output to match a pattern.
func (ty typist) await(cell *rod.Element, pattern string) {
	ty.t.Helper()
	const matches = `pattern => new RegExp(pattern).test(this.querySelector(".jp-OutputArea")?.innerText.trim())`
	if cell.Timeout(time.Minute).Wait(rod.Eval(matches, pattern)) != nil {
		ty.t.Fatalf("the output does not match %s:\n%s", pattern, cell.MustText())
	}
}

// says runs some code, and waits for its output to match a pattern.
func (ty typist) says(code, pattern string) {
	ty.t.Helper()
	ty.await(ty.start(code), pattern)
}

func TestIntegrationMistakesAreCheapInJupyterLab(t *testing.T) {
	folder := writeNotebook(t, "")
	server, token, stop := startLab(t, folder)
	defer stop()
	ty := typist{
		openBrowser(t).MustPage(server + "/lab/tree/test.ipynb" + token + "&reset").Timeout(4 * time.Minute), t,
	}
	ty.MustElementR(".jp-StatusBar-TextItem", `Go \(lgg, CPU\) \| (Idle|Unknown)`)

	ty.write("var picture = figure.D")
	ty.Keyboard.MustType(keys.Tab)
	ty.sees(".jp-Completer-item", "Degrees")
	ty.says("var g = nb.Must(graph.Parse(\"a-b-c-a\"))\nnb.Show(g.NumEdges() * 1111)", "3333")
	ty.write("g.")
	ty.Keyboard.MustType(keys.Tab)
	ty.sees(".jp-Completer-item", "Degree")
	ty.write("%%\nnb.Show(figure.Degrees(")
	ty.press(keys.ShiftLeft, keys.Tab)
	ty.sees(".jp-Tooltip", "share of nodes with at least each degree")

	ty.says("%%\nnb.Show(figure.Degres(g))", `undefined: figure.Degres \(did you mean "Degrees"`)

	ty.says(`var absent = nb.Must(lgg.Load(nb.Ctx, "absent.csv"))`, "absent.csv: file does not exist")
	const slow = `var slow = func() int { println("waiting"); <-nb.Ctx.Done(); return nb.Must(0, nb.Ctx.Err()) }()`
	cell := ty.start(slow)
	ty.await(cell, "waiting")
	ty.Keyboard.MustType(keys.Escape, keys.KeyI, keys.KeyI) // It interrupts the kernel.
	ty.await(cell, "lgg: interrupted")
	ty.says("%%\nnb.Show(g.NumEdges() * 2222)", "^6666$")

	ty.says("%%\nfigure.Degrees(g).Save(\"test.ipynb/degrees.pdf\")", "is not a folder")
	ty.says("%%\nfigure.Degrees(g).Save(\"new/degrees.pdf\")\nnb.Show(\"saved\")", "saved")
	check.Must(os.Stat(filepath.Join(folder, "new", "degrees.pdf")))

	cell = ty.start("%with_inputs\n!read word; echo \"got $word\"")
	ty.sees(".jp-Stdin-input", "^").MustInput("it").MustType(keys.Enter)
	ty.await(cell, "got it")
}

func TestIntegrationAKernelLeavesNoFiles(t *testing.T) {
	folder, temporary := writeNotebook(t, "var g = nb.Must(graph.Parse(\"a-b\"))"), t.TempDir()
	mustRunIn(t, folder, []string{"TMPDIR=" + temporary}, build(t, checkout), "run", "test.ipynb", "-o", "out")
	for _, entry := range check.Must(os.ReadDir(temporary)) {
		t.Errorf("%s was left", entry.Name())
	}
}

func TestIntegrationACellMeansWhatGoSays(t *testing.T) {
	folder := writeNotebook(t, strings.Join([]string{
		"var raw = `a\n%d\n!b\n%%\npackage`",
		"var count int\nvar _ = func() int { count++; return 0 }()",
		"func init() { count += 10 }\nfunc init() { count += 100 }",
		"type A[K, V any] struct{}\nfunc (A[K, V]) String() string { return \"a\" }",
		"type B[K any] struct{}\nfunc (B[K]) String() string { return \"b\" }",
		"%%\npackages := fmt.Sprint(len(raw), count, A[int, int]{}, B[int]{})",
		"%%\nos.WriteFile(\"seen\", []byte(packages), 0o666)",
	}, "\n"))
	mustRunIn(t, folder, nil, build(t, checkout), "run", "test.ipynb", "-o", "out")
	check.Equal(t, "values", string(check.Must(os.ReadFile(filepath.Join(folder, "seen")))), "18 111 a b")
}

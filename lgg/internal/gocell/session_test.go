package gocell_test

import (
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/gocell"
)

// A notebook plays gonb's part, with this checkout as the library.
type notebook struct {
	gocell.Session
	t      *testing.T
	module string
}

func newNotebook(t *testing.T) notebook {
	t.Helper()
	library := check.Must(filepath.Abs("../../.."))
	n := notebook{gocell.Session{Folder: t.TempDir(), Library: library, Go: "go", Tools: build.ToolDir}, t, t.TempDir()}
	n.goTool("mod", "init", "cell")
	n.goTool("work", "init", ".", library)
	return n
}

func (n notebook) goTool(arguments ...string) {
	cmd := exec.Command("go", arguments...)
	cmd.Dir = n.module
	check.OK(n.t, cmd.Run())
}

func (n notebook) write(name, text string) string {
	path := filepath.Join(n.module, name)
	check.OK(n.t, os.MkdirAll(filepath.Dir(path), 0o777))
	check.OK(n.t, os.WriteFile(path, []byte(text), 0o666))
	return path
}

// remember gives the session the declarations of earlier cells.
func (n notebook) remember(declarations string) {
	check.OK(n.t, n.AddImports(n.write("main.go", "package main\n"+declarations+"\n")))
}

// run builds and runs a cell after some earlier declarations. It returns the output, or the compiler's complaints.
func (n notebook) run(earlier, cell string, flags ...string) (string, error) {
	check.Must(n.Begin(cell))
	own, statements, _ := strings.Cut(cell, "%%\n")
	n.remember(earlier + "\n" + own + "\nfunc main() {\n" + statements + "\n}")
	if complaints, err := n.Build(n.t.Context(), n.binary(), flags...); err != nil {
		return complaints, fmt.Errorf("%w: %s", err, complaints)
	}
	cmd := exec.Command(n.binary())
	cmd.Dir = n.module
	output, err := cmd.CombinedOutput()
	return string(output), err
}

func (n notebook) binary() string { return filepath.Join(n.module, "program") }

func TestStatementsNeedNoMarkBeforeThem(t *testing.T) {
	n := newNotebook(t)
	for cell, want := range map[string]string{
		"nb.Show(1)":                           "func main() { nb.Show(1)\n}",
		"var a = f(\n1,\n)\n// b\nb := a // c": "var a = f(\n1,\n)\n// b\nfunc main() { b := a // c\n}",
	} {
		check.Equal(t, cell, check.Must(n.Begin(cell)), want)
	}
	for _, cell := range []string{
		"", "// x", "var a = 1", "%%\nf()", "func main() {\nf()\n}", "%%bash\nls", "!ls \\\n-l",
		"type T struct{\nA int\n}",
		"var s = `\nf()\n`", "import (\n\"os\"\n)",
	} {
		check.Equal(t, cell, check.Must(n.Begin(cell)), cell)
	}
}

func TestWhatGonbWouldMisreadIsReworded(t *testing.T) {
	n := newNotebook(t)
	for cell, want := range map[string]string{
		"%%\nf()\n%% x\ng()":                  "%%\nf()\n\ng()",
		"!echo `\n% \n%%\npackages := 1":      "!echo `\n\n%%\n packages := 1",
		"var s = `\n%d\n!rm\n%%\n`\n%%\nf()":  "var s = `\n`+`%d\n`+`!rm\n`+`%%\n`\n%%\nf()",
		"func init() {}\n%ls\nfunc init() {}": "func init() {}\n%ls\nfunc init_02() {}",
	} {
		check.Equal(t, cell, check.Must(n.Begin(cell)), want)
	}
	for _, cell := range []string{
		"%%writefile a\n%%\n%%\nvar _ = `\n!", "%%\nvar _ = 1", "const _ = 1", "var _, a = f()",
	} {
		check.Equal(t, cell, check.Must(n.Begin(cell)), cell)
	}
}

func FuzzACellKeepsItsLines(f *testing.F) {
	f.Add("var (\n_ = `\n%`\n)\nfunc (a A[B]) C() {}\nfunc init() {}\nfunc init(\n%%\n%%\nvar _")
	f.Add("var")
	session := gocell.Session{Folder: f.TempDir()}
	f.Fuzz(func(t *testing.T, cell string) {
		defer func() { check.OK(t, os.Remove(filepath.Join(session.Folder, "history"))) }()
		added := strings.Count(check.Must(session.Begin(cell)), "\n") - strings.Count(cell, "\n")
		if added < 0 || added > 1 {
			t.Errorf("it gained %d lines", added)
		}
	})
}

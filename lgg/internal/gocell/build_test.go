package gocell_test

import (
	"bytes"
	"debug/elf"
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

const noisy = `import ("fmt"; "os"; renamed "strings")
func say(word string) string { fmt.Print(word, " "); return word }
const (
	first = iota
	second
)
var (
	broken = func() int { os.Exit(3); return 0 }()
	byKey  = map[string]int{key: second}
	key    = say("key")
	left, right = say("left"), renamed.ToUpper("r")
	viaMethod = say("method")
)
type box[T any] struct{ broken T }

//go:noinline
func (b *box[T]) String() string { return viaMethod }

//go:noinline
func stale() int { return "no longer compiles" }`

func TestACellRunsItsOwnDeclarationsAndThoseThatItUses(t *testing.T) {
	n := newNotebook(t)
	for cell, want := range map[string]string{
		"%%\nfmt.Print(1)":                               "1",
		`var mine = say("mine")`:                         "mine ",
		"%%\nfmt.Print(byKey)":                           "key map[key:1]",
		"%%\nfmt.Print(right)":                           "left R",
		"%%\nfmt.Print(&box[int]{})":                     "method method",
		"%%\nbroken := 2\nfmt.Print(broken)":             "2",
		`func init() { say("init") }`:                    "init ",
		"%%\nfmt.Print(new(box[int]).broken)":            "method 0",
		"var _, _ = say(\"a\"), 0\n%%\nfmt.Print(\"b\")": "a b",
	} {
		check.Equal(t, cell, check.Must(n.run(noisy, cell)), want)
	}
	check.Equal(t, "an earlier effect", check.Must(n.run(noisy+"\nvar _ = say(\"always\")", "")), "always ")
	check.Equal(t, "with flags", check.Must(n.run(noisy, "%%\nfmt.Print(key)", "-gcflags=-N")), "key key")
	check.Fails(t, check.Err(n.run(noisy, "%%\nfmt.Print(broken)")), "exit status 3")
}

func TestLinesKeepTheirNumbers(t *testing.T) {
	n := newNotebook(t)
	const cell = "%%\nos.Getwd()\nnb.Check(os.ErrClosed)"
	output, _ := n.run(noisy, cell)
	program := string(check.Must(os.ReadFile(n.module + "/main.go")))
	before, _, _ := strings.Cut(program, "nb.Check")
	line := strings.Count(before, "\n") + 1
	check.Equal(t, "output", output, fmt.Sprintf("lgg: file already closed\n  at %s/main.go:%d\n", n.module, line))
}

func TestOnlyACellThatNeedsGoMLXLinksIt(t *testing.T) {
	n := newNotebook(t)
	const earlier = `import "fmt"
var g = nb.Must(lgg.Load(nb.Ctx, "gostd"))
var synthetic = nb.Must(lgg.Generate(nb.Ctx, g, gen.BTER{}, lgg.Nodes(50)))
var trained = nb.Must(lgg.Train(nb.Ctx, g, gnn.GCN{}))`
	for cell, linked := range map[string]bool{
		"%%\nfmt.Print(synthetic.NumNodes())": false, "%%\nfmt.Print(50 + 0*len(lgg.Models()))": true,
	} {
		check.Equal(t, cell, check.Must(n.run(earlier, cell)), "50")
		functions := check.Must(check.Must(elf.Open(n.binary())).Section(".gopclntab").Data())
		check.Equal(t, cell, bytes.Contains(functions, []byte("github.com/gomlx/")), linked)
	}
}

func TestADroppedErrorEndsTheCell(t *testing.T) {
	n := newNotebook(t)
	const earlier = `import "os"
func three() (int, string, error) { return 0, "", os.ErrClosed }`
	for statement, want := range map[string]string{
		`figure.Degrees(nb.Must(graph.Parse("a-b"))).Save("main.go/degrees.pdf")`: "is not a folder",
		`os.Open("absent")`:                 "no such file",
		`if three(); true {}`:               "already closed",
		`func() { func() { three() }() }()`: "already closed",
	} {
		output, err := n.run(earlier, "%%\n"+statement+"\nprintln(\"went on\")")
		check.Fails(t, err, "exit status 1")
		check.Says(t, output, want)
	}
	const handled = "%%\n_, _ = os.Open(\"absent\")\nerr := 1\nos.Getwd()\ndefer three()\nprint(err)"
	check.Equal(t, "output", check.Must(n.run(earlier, handled)), "1")
}

func TestAMisspeltNameIsNamed(t *testing.T) {
	n := newNotebook(t)
	const earlier = `var friends = nb.Must(graph.Parse("a-b"))`
	check.Must(n.run(earlier, "%%\nreport, count := 1, 2\nprint(report, count)"))
	for statement, want := range map[string]string{
		"figure.Degres(friends)": `undefined: figure.Degres (did you mean "Degrees"?)`,
		"figur.Degrees(friends)": `undefined: figur (did you mean "figure"?)`,
		"fmt.Prinltn(1)":         `undefined: fmt.Prinltn (did you mean "Println"?)`,
		"lgg.Trian()":            `undefined: lgg.Trian (did you mean "Train"?)`,
		"print(freinds)":         `undefined: freinds (did you mean "friends"?)`,
		"friends.NumNode()":      `(did you mean "NumNodes"?)`,
		"_ = gen.Job{Nodse: 1}":  `(did you mean "Nodes"?)`,
		"print(count)":           "count := lasts for one cell, so write var count = above the %%",
		"report.String()":        "report := lasts for one cell",
	} {
		output, err := n.run(earlier, "%%\n"+statement)
		check.Fails(t, err, "exit status 1")
		check.Says(t, output, want)
	}
}

func TestACellSeesEachEditOfTheUsersOwnCode(t *testing.T) {
	n := newNotebook(t)
	for _, word := range []string{"old", "new"} {
		n.write("mine/mine.go", "package mine\nconst Word = `"+word+"`")
		check.Equal(t, "a package", check.Must(n.run(`import "cell/mine"`, "%%\nprint(mine.Word)")), word)
	}
	n.write("beside.go", "package main\nfunc tell() { print(word) }")
	check.Equal(t, "a file beside the cell", check.Must(n.run(`var word = "used"`, "%%\ntell()")), "used")
}

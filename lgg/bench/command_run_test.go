package bench_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/bench"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/result"
)

// shell returns a command that is a script in a new folder. It gets the input, output, nodes and seed.
func shell(t *testing.T, script string) bench.Command {
	t.Helper()
	c := bench.Command{
		Method: "mine", Dir: t.TempDir(), Args: []string{"sh", "mine.sh", "{input}", "{output}", "{nodes}", "{seed}"},
	}
	check.OK(t, os.WriteFile(filepath.Join(c.Dir, "mine.sh"), []byte(script), 0o666))
	return c
}

func with(c bench.Command) bench.Grid {
	e := experiment()
	e.Methods = []bench.Method{{Generator: c, Storable: true}}
	return e
}

func TestACommandGetsItsSeedAndSizeAndNoTestLabel(t *testing.T) {
	c := shell(t, `cp "$1" seen.npz; cp "$1" "$2"; echo "$3 $4 $5" > told`)
	c.Args, c.Options = append(c.Args, "k is {k}"), []string{"k=a b; $c"}
	e := with(c)
	e.Seeds, e.Sizes = []uint64{7}, []int{40}
	g := e.Graphs[0]
	check.Equal(t, "edges", check.Must(newRunner(t).Run(t.Context(), e)).Summary("mine(k=a b; $c)", "edges").Values,
		[]float64{float64(g.NumEdges())})
	check.Equal(t, "arguments", string(check.Must(os.ReadFile(filepath.Join(c.Dir, "told")))), "40 7 k is a b; $c\n")
	seen := check.Must(graphio.Read(t.Context(), filepath.Join(c.Dir, "seen.npz"), graphio.Options{}))
	for v, role := range g.Split() {
		check.Equal(t, "label", seen.Label(v),
			map[bool]int{true: graph.Unlabeled, false: g.Label(v)}[role == graph.Test])
	}
}

func TestACommandsFilesAreInItsCellsHash(t *testing.T) {
	r, c := newRunner(t), shell(t, `cp "$1" "$2"`)
	c.Files = []string{"weights"}
	check.Fails(t, check.Err(r.Plan(with(c))), "weights", "no such file")
	for _, step := range []struct {
		file, text string
		computed   int
	}{{"weights", "1", 2}, {"other", "1", 0}, {"weights", "2", 1}, {"mine.sh", `cp "$1" "$2" # Edited.`, 1}} {
		check.OK(t, os.WriteFile(filepath.Join(c.Dir, step.file), []byte(step.text), 0o666))
		check.Equal(t, "cells computed after writing "+step.file, check.Must(r.Run(t.Context(), with(c))).Computed,
			step.computed)
	}
}

func TestACommandsFailuresAreToldApartAndLeaveNoFile(t *testing.T) {
	temporary := t.TempDir()
	for script, want := range map[string]struct {
		status result.Status
		says   string
	}{
		"echo starting; echo no module named torch >&2; exit 3": {result.Crashed,
			"(exit status 3) sh: no module named torch"},
		"true":                               {result.Failed, "reading its output"},
		`echo rubbish > "$2"`:                {result.Failed, "output.npz"},
		"trap '' TERM; sleep 99":             {result.OutOfTime, "2 s"},
		"head -c 400000000 /dev/zero | tail": {result.OutOfMemory, "0.1 GB"},
	} {
		r, e := newRunner(t), with(shell(t, script))
		t.Setenv("TMPDIR", temporary)
		e.Limits = bench.Limits{Seconds: 20, Gigabytes: 0.1}
		if want.status == result.OutOfTime {
			e.Limits.Seconds = 2
		}
		row := check.Must(r.Run(t.Context(), e)).Rows[1]
		check.Equal(t, script, row.Status, want.status)
		check.Says(t, row.Value.Reason(), want.says)
	}
	check.Equal(t, "files left", len(check.Must(os.ReadDir(temporary))), 0)
}

func TestACommandMayGiveClassesByNameOrByNumber(t *testing.T) {
	g := check.Must(testgraph.Parse("a-b-c").WithLabels(graph.Labels{Of: []int32{0, 1, 2},
		Classes: []string{"x", "y", "z"}}))
	classOfHub := func(labels ...string) (string, error) {
		c := shell(t,
			`printf 'source,target\n0,1\n1,2\n' > "$2/edges.csv"; `+
				`printf 'id,label\n0,%s\n1,%s\n2,%s\n' `+strings.Join(labels, " ")+` > "$2/nodes.csv"`)
		c.Format = "csv"
		synthetic, err := check.Must(c.Fit(t.Context(), g, random.Seed(1))).Sample(t.Context(), 3, random.Seed(1))
		if err != nil {
			return "", err
		}
		check.Equal(t, "classes", synthetic.Labels().Classes, g.Labels().Classes)
		hub := 0
		for synthetic.Degree(hub) < 2 {
			hub++
		}
		return synthetic.Labels().Classes[synthetic.Label(hub)], nil
	}
	check.Equal(t, "classes", []string{check.Must(classOfHub("y", "z", "y")), check.Must(classOfHub("0", "2", "0"))},
		[]string{"z", "z"})
	check.Fails(t, check.Err(classOfHub("0", "3", "0")), "neither all names")
}

func TestAMalformedCommandIsRefusedBeforeAnyWork(t *testing.T) {
	for says, args := range map[string][]string{
		"names no program": nil, "holds {output}": {"true"}, `did you mean "{seed}"`: {"true", "{output}", "{sead}"},
		"not found": {"no-such-program", "{output}"},
	} {
		check.Fails(t, check.Err(newRunner(t).Plan(with(bench.Command{Method: "mine", Args: args}))), says)
	}
}

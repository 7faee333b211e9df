//go:build integration

package kept_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

const cell = `package main

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/random"
)

var (
	ctx    = context.Background()
	g, _   = dataset.Open(ctx, "gostd", graphio.Options{})
	out, _ = gen.Run(ctx, gen.Job{Generator: mosaic.Mosaic{}, Original: g, FitOnly: true}, random.Seed(1))
)

func main() {
	fmt.Printf("%T in %v\n", out.Model, out.Timing.Fit)
`

// The linker drops the methods that a cell does not call, so each cell's types differ from the last one's.
func TestAnotherProgramGetsTheModelAndCanCallItsMethods(t *testing.T) {
	folder := inKernel(t)
	run := func(folder, statements string) []string {
		path := filepath.Join(t.TempDir(), "main.go")
		check.OK(t, os.WriteFile(path, []byte(cell+statements+"\n}"), 0o666))
		command := exec.CommandContext(t.Context(), "go", "run", "-ldflags=-s -w", path)
		command.Env = append(os.Environ(), "LGG_KEPT="+folder)
		output, err := command.CombinedOutput()
		if err != nil {
			t.Fatalf("%v: %s", err, output)
		}
		return strings.Split(string(output), "\n")
	}
	const sample = "h, _ := out.Model.Sample(ctx, 200, random.Seed(1)); fmt.Println(h.Digest())"
	first, second, third, fresh := run(folder, ""), run(folder, sample), run(folder, "_ = 1"), run("", sample)
	check.Says(t, first[0], "*mosaic.Model in")
	check.Equal(t, "the time of the fit", []string{second[0], third[0]}, []string{first[0], first[0]})
	check.Equal(t, "the sample", second[1], fresh[1])
}

package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Spent is what the program's own run took, without the writing and reading of graphs.
type Spent struct {
	Wall    time.Duration
	Process *os.ProcessState
}

// Run has the program make a stand-in of n nodes, or for 0 as many as g has.
// If the program ends with a status other than 0, the error is a [sys.Failure].
func (p Program) Run(ctx context.Context, g *graph.Graph, n int, seed uint64) (standIn *graph.Graph, spent Spent, err error) {
	dir, err := os.MkdirTemp("", "lgg-")
	if err != nil {
		return nil, spent, err
	}
	defer os.RemoveAll(dir)
	input, output := filepath.Join(dir, "input"), filepath.Join(dir, "output")
	if p.Format != "csv" {
		input, output = input+".npz", output+".npz"
	} else if err := os.Mkdir(output, 0o700); err != nil {
		return nil, spent, err
	}
	if _, err := graphio.Write(ctx, input, anonymous(g)); err != nil {
		return nil, spent, err
	}
	pairs := []string{"{input}", input, "{output}", output, "{nodes}", fmt.Sprint(cmp.Or(n, g.NumNodes())), "{seed}", fmt.Sprint(seed)}
	for _, option := range p.Options {
		name, value, _ := strings.Cut(option, "=")
		pairs = append(pairs, "{"+name+"}", value)
	}
	if spent, err = p.execute(ctx, strings.NewReplacer(pairs...)); err != nil {
		return nil, spent, err
	}
	if standIn, err = graphio.Read(ctx, output, graphio.Options{}); err == nil {
		standIn, err = conformed(anonymous(standIn), g)
	}
	if err != nil {
		return nil, spent, errors.New("reading its output: " + strings.ReplaceAll(err.Error(), dir+"/", ""))
	}
	src := random.Seed(seed)
	standIn = standIn.Shuffled(src.For("shuffle")).EnsureSplit(g.Shares(), src.For("stand-in split"))
	return anonymous(standIn).WithName(p.Method).WithOrigin(graph.Origin{Method: p.Method, Guarantee: gen.NoGuarantee, Seeded: true}), spent, nil
}

// execute runs the program, and ends whatever that has started.
func (p Program) execute(ctx context.Context, arguments *strings.Replacer) (Spent, error) {
	args := slices.Clone(p.Args)
	for i, arg := range args {
		args[i] = arguments.Replace(arg)
	}
	start := time.Now()
	state, err := sys.RunContained(ctx, p.Dir, args)
	return Spent{time.Since(start), state}, err
}

// anonymous returns g without its ids, and without its node table, which could hold hidden labels.
func anonymous(g *graph.Graph) *graph.Graph {
	g, _ = g.WithTable(table.Table{}) // Neither can fail.
	g, _ = g.WithIDs(nil)
	return g
}

// conformed returns a stand-in with the original's classes, which it may give by name or by number.
func conformed(standIn, original *graph.Graph) (*graph.Graph, error) {
	if own, want := standIn.Features().Cols, original.Features().Cols; own != 0 && own != want {
		return nil, fmt.Errorf("it has %s, and the input has %d", prose.Count(own, "feature"), want)
	}
	labels, classes := standIn.Labels(), original.Labels().Classes
	if labels.Classes == nil || classes == nil {
		return standIn.WithLabels(graph.Labels{})
	}
	byName := !slices.ContainsFunc(labels.Classes, func(name string) bool { return !slices.Contains(classes, name) })
	meaning := make([]int32, len(labels.Classes))
	for i, name := range labels.Classes {
		class, err := strconv.Atoi(name)
		if byName {
			class = slices.Index(classes, name)
		} else if err != nil || class < 0 || class >= len(classes) {
			return nil, fmt.Errorf("its classes, %s, are neither all names of the input's nor all their numbers", prose.List(labels.Classes))
		}
		meaning[i] = int32(class)
	}
	of := slices.Clone(labels.Of)
	for v, class := range of {
		if class != graph.Unlabeled {
			of[v] = meaning[class]
		}
	}
	return standIn.WithLabels(graph.Labels{Of: of, Classes: classes})
}

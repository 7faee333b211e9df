package bench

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

// run has the program make a graph of n nodes, or for 0 as many as g has. The usage is that of the program alone,
// without the writing and reading of graphs. If its status is not 0, the error is a [sys.CommandError].
// The nodes stay in the order that the program gave them, since that order can leak.
func (c Command) run(ctx context.Context, g *graph.Graph, n int, seed uint64) (_ *graph.Graph, u usage, err error) {
	dir, remove, err := sys.TempDir(os.TempDir())
	if err != nil {
		return nil, u, err
	}
	defer remove()
	input, output := filepath.Join(dir, "input"), filepath.Join(dir, "output")
	if !c.takesTables(g) {
		g = g.Plain()
	}
	if c.Format != "csv" && !g.Typed() {
		input, output = input+".npz", output+".npz"
	} else if err := os.Mkdir(output, 0o700); err != nil {
		return nil, u, err
	}
	if _, err := graphio.Write(ctx, input, anonymous(g)); err != nil {
		return nil, u, err
	}
	start := time.Now()
	process, err := sys.RunContained(ctx, c.Dir, c.arguments(input, output, cmp.Or(n, g.NumNodes()), seed))
	if err != nil {
		return nil, u, err
	}
	u = usageOf(process, time.Since(start))
	synthetic, err := c.readOutput(ctx, output, g, n)
	if err != nil {
		return nil, u, errors.New("reading its output: " + strings.ReplaceAll(err.Error(), dir+"/", ""))
	}
	if synthetic.Split() == nil && g.Labels().Of != nil && slices.Equal(synthetic.Labels().Of, g.Labels().Of) {
		synthetic, _ = synthetic.WithSplit(g.Split()) // Its nodes stand for the input's, one for one.
	}
	synthetic = synthetic.EnsureSplit(g.Shares(), random.Seed(seed).For("stand-in split"))
	origin := graph.Origin{Method: c.Method, Guarantee: gen.NoGuarantee, Seeded: true}
	return anonymous(synthetic).WithName(c.Method).WithOrigin(origin), u, nil
}

// arguments returns the Args with their placeholders replaced.
func (c Command) arguments(input, output string, n int, seed uint64) (args []string) {
	pairs := []string{"{input}", input, "{output}", output, "{nodes}", fmt.Sprint(n), "{seed}", fmt.Sprint(seed)}
	for _, option := range c.Options {
		name, value, _ := strings.Cut(option, "=")
		pairs = append(pairs, "{"+name+"}", value)
	}
	replacer := strings.NewReplacer(pairs...)
	for _, arg := range c.Args {
		args = append(args, replacer.Replace(arg))
	}
	return args
}

// anonymous returns g without its ids, and without its node table, which could hold hidden labels.
// A typed graph keeps both, since its tables are what is copied, and they lose a label's column when it is hidden.
func anonymous(g *graph.Graph) *graph.Graph {
	if g.Typed() {
		return g
	}
	g, _ = g.WithTable(table.Table{}) // Neither can fail.
	g, _ = g.WithIDs(nil)
	return g
}

// readOutput reads what a program wrote when it was asked for n nodes. The graph has
// the original's classes, which the program may give by name or by number.
func (c Command) readOutput(ctx context.Context, path string, original *graph.Graph, n int) (*graph.Graph, error) {
	var options graphio.Options
	if graphio.SchemaFiles(ctx, path) == nil {
		options = options.Like(original)
	}
	synthetic, err := graphio.Read(ctx, path, options)
	if err != nil {
		return nil, err
	}
	if err := c.checkSameNodes(original, synthetic, n); err != nil {
		return nil, err
	}
	synthetic = anonymous(synthetic)
	own, want := synthetic.Features().Cols, original.Features().Cols
	if own != 0 && own != want && !synthetic.HasTableFeatures() {
		return nil, fmt.Errorf("it has %s, and the input has %d", prose.Count(own, "feature"), want)
	}
	labels, classes := synthetic.Labels(), original.Labels().Classes
	if labels.Classes == nil || classes == nil {
		return synthetic.WithLabels(graph.Labels{})
	}
	isNew := func(name string) bool { return !slices.Contains(classes, name) }
	byName := !slices.ContainsFunc(labels.Classes, isNew)
	meaning := make([]int32, len(labels.Classes))
	for i, name := range labels.Classes {
		class, err := strconv.Atoi(name)
		if byName {
			class = slices.Index(classes, name)
		} else if err != nil || class < 0 || class >= len(classes) {
			return nil, fmt.Errorf("its classes, %s, are neither all names of the input's nor all their numbers",
				prose.List(labels.Classes))
		}
		meaning[i] = int32(class)
	}
	of := slices.Clone(labels.Of)
	for v, class := range of {
		if class != graph.Unlabeled {
			of[v] = meaning[class]
		}
	}
	return synthetic.WithLabels(graph.Labels{Of: of, Classes: classes})
}

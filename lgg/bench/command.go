package bench

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

// A Command is a generator that is another program. It is started once for each
// synthetic graph, without a shell, and in its arguments these are replaced:
//
//	{input}   the graph to learn from
//	{output}  where it must write the synthetic graph, in the same format
//	{nodes}   how many nodes that should have
//	{seed}    the seed
//
// The input has no ids and no node table. In an experiment it lacks the test
// labels, except for the membership attacks, where it lacks the held-out records.
//
// A typed graph is given as a folder with its graph.toml and its tables, ids included, and the output is a folder too.
// With a Format, the program gets only its skeleton.
type Command struct {
	Method string   // Its name in results.
	Args   []string // The program and its arguments.
	Dir    string   // Where it runs, and where Files lie; by default the current folder.
	// Files are all else that its results depend on, so that they are computed again if one
	// changes. An argument that is the path of a file inside Dir counts as one.
	Files   []string
	Options []string // As "name=value". Each replaces {name} too, and shows in the method's label.
	Format  string   // "npz", the default, or "csv" for a folder with edges.csv and nodes.csv.
	// Predicted gives it a prediction in place of each hidden label, if utility or privacy is measured.
	Predicted bool
	BibTeX    string
	// SameNodes says that at the input's size, node v of the output stands for node v of the input.
	// An [eval.NodeWise] measure can then compare them. The synthetic graph still has no ids.
	SameNodes bool
}

// Name returns the Method.
func (c Command) Name() string { return c.Method }

// takesTables reports whether the program gets a graph's tables, and not only its skeleton.
func (c Command) takesTables(g *graph.Graph) bool { return g.Typed() && c.Format == "" }

// Fit only remembers g, since the program fits and samples in one run.
func (c Command) Fit(ctx context.Context, g *graph.Graph, _ random.Source) (gen.Model, error) {
	if err := c.check(); err != nil {
		return nil, err
	}
	return commandModel{c, g}, ctx.Err()
}

type commandModel struct {
	Command
	input *graph.Graph
}

func (m commandModel) Sample(ctx context.Context, n int, src random.Source) (*graph.Graph, error) {
	synthetic, _, err := m.run(ctx, m.input, n, seedFrom(src))
	return synthetic, err
}

// seedFrom returns a seed that any language's generator accepts.
func seedFrom(src random.Source) uint64 { return uint64(src.Rand().Int32()) }

var placeholder = regexp.MustCompile(`^\{\w+\}$`)

// check returns what is wrong with the name, the format, the placeholders or the path of the program.
func (c Command) check() error {
	switch {
	case c.Method == "" || strings.ContainsAny(c.Method, "()"):
		return fmt.Errorf("a command needs a name without brackets, not %s", prose.Quote(c.Method))
	case len(c.Args) == 0:
		return errors.New("the command names no program")
	case c.Format != "" && c.Format != "npz" && c.Format != "csv":
		return prose.Unknown("format", c.Format, []string{"npz", "csv"})
	}
	known, needed := []string{"{input}", "{nodes}", "{seed}"}, []string{"{output}"}
	for _, option := range c.Options {
		name, _, _ := strings.Cut(option, "=")
		needed = append(needed, "{"+name+"}")
	}
	known = append(known, needed...)
	for _, arg := range c.Args {
		if placeholder.MatchString(arg) && !slices.Contains(known, arg) {
			return prose.Unknown("placeholder", arg, known)
		}
	}
	for _, name := range needed {
		if !strings.Contains(strings.Join(c.Args, " "), name) {
			return fmt.Errorf("no argument of the command holds %s", name)
		}
	}
	program := c.Args[0]
	if strings.Contains(program, "/") {
		program = c.path(program)
	}
	_, err := exec.LookPath(program)
	return err
}

// path returns the absolute path of a file that the command names.
func (c Command) path(name string) string {
	if !filepath.IsAbs(name) {
		name, _ = filepath.Abs(filepath.Join(c.Dir, name)) // Without a current folder, opening it fails too.
	}
	return name
}

// inputs returns the Files, and the arguments that count as such, in order of name.
func (c Command) inputs() []string {
	names := slices.Clone(c.Files)
	for _, arg := range c.Args {
		if info, err := os.Stat(c.path(arg)); err == nil && info.Mode().IsRegular() && filepath.IsLocal(arg) {
			names = append(names, arg)
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// digest sums up all that the command's results depend on, but for its name and options.
func (c Command) digest() (string, error) {
	if err := c.check(); err != nil {
		return "", err
	}
	parts := []any{c.Args, c.Format, c.Predicted, c.SameNodes}
	for _, name := range c.inputs() {
		digest, err := sys.FileDigest(c.path(name))
		if err != nil {
			return "", err
		}
		parts = append(parts, name, digest)
	}
	return hashOf(parts), nil
}

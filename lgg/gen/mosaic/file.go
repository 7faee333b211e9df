package mosaic

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/gen/internal/columns"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
)

var errNoTiles = errors.New("the model has no tiles")

// Save writes the model as JSON, with a line for each list of numbers.
func (m *Model) Save(path string) error {
	if len(m.params.Tiles) == 0 {
		return errNoTiles
	}
	return modelfile.Kind{Generator: m.params.Origin.Method, Version: m.params.version()}.Write(path, m.params)
}

// version returns the least version that a file needs to hold the model.
func (c *parameters) version() int {
	guessed, byTile := func(k kind) bool { return k.Guessed }, func(c column) bool { return c.Tiles != nil }
	f := cmp.Or(c.Features, &features{})
	if slices.ContainsFunc(c.Kinds, guessed) || slices.ContainsFunc(f.Columns, byTile) || f.OneHots != nil ||
		c.Ring != nil {
		return 4
	}
	return c.Table.Version()
}

// Load implements [gen.Loader]. It refuses a model whose parts do not fit together.
func (o Mosaic) Load(ctx context.Context, path string) (gen.Model, error) {
	return load(ctx, o.Name(), path)
}

// Load implements [gen.Loader].
func (o Private) Load(ctx context.Context, path string) (gen.Model, error) {
	return load(ctx, o.Name(), path)
}

func load(ctx context.Context, name, path string) (gen.Model, error) {
	var file struct {
		parameters
		typedFile
		nodeFile
	}
	latest := max(columns.LatestVersion, typedVersion, nodeVersion)
	if err := (modelfile.Kind{Generator: name, Version: latest}).Read(path, &file); err != nil {
		return nil, err
	}
	m, err := gen.Model(&Model{params: file.parameters}), file.check(name)
	if file.Typed != nil && name == (Mosaic{}).Name() {
		m, err = &TypedModel{*file.Typed}, file.Typed.check()
	}
	if file.Node != nil && name == (Private{}).Name() {
		m, err = &NodeModel{*file.Node}, file.Node.check()
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return m, ctx.Err()
}

func (c *parameters) check(name string) error {
	switch {
	case len(c.Tiles) == 0:
		return errNoTiles
	case len(c.Tiles) > 3*mostTiles || max(len(c.Kinds), len(c.Bands)) > mostTiles+1:
		return fmt.Errorf("the model has more than %d tiles, or %d classes or bands", 3*mostTiles, mostTiles)
	case c.Origin.Method != name || c.Origin.Guarantee == "":
		return fmt.Errorf("the origin must name %s and its guarantee", name)
	case len(c.Kinds) < len(c.Classes) || len(c.Kinds) > len(c.Classes)+1 && !c.Kinds[len(c.Classes)].Guessed:
		return fmt.Errorf("there are %d kinds for %d classes", len(c.Kinds), len(c.Classes))
	case !c.Targets.valid():
		return errors.New("a figure of the whole graph is one that no graph can have")
	case c.nodes() > graph.MaxNodes:
		return fmt.Errorf("the model has more than %d nodes", graph.MaxNodes)
	}
	for i, k := range c.Kinds {
		if !k.Edges.Keyed(i, len(c.Kinds)) {
			return fmt.Errorf("kind %d may have edges only to itself and to later kinds", i)
		}
	}
	most := float64(c.nodes())
	for i, b := range c.Bands {
		if !within(b.Mean, 0, most) || !within(b.Deviation, 0, most) || b.Triangles < 0 {
			return fmt.Errorf("band %d has a negative number, or degrees beyond the number of nodes", i)
		}
		if !b.Edges.Keyed(i, len(c.Bands)) {
			return fmt.Errorf("band %d may have edges only to itself and to later bands", i)
		}
	}
	for i, t := range c.Tiles {
		if err := c.checkTile(i, t); err != nil {
			return fmt.Errorf("tile %d %w", i, err)
		}
	}
	if err := errors.Join(c.Ring.check(c.nodes(), c.edges()), c.Table.Check()); err != nil || c.Features == nil {
		return err
	}
	return c.Features.check(len(c.Kinds), len(c.Tiles))
}

func (c *parameters) checkTile(i int, t tile) error {
	size := t.Kinds.Total()
	switch {
	case size == 0 || !t.Kinds.Keyed(0, len(c.Kinds)):
		return errors.New("needs nodes, of kinds that the model has")
	case !t.Edges.Keyed(i, len(c.Tiles)):
		return errors.New("may have edges only to itself and to later tiles")
	case float64(t.Edges.Total()) > float64(size)*float64(c.nodes()):
		return errors.New("has more edges than its nodes can bear")
	case t.Triangles < 0 || t.Components < 0 || t.Components > size:
		return errors.New("has a negative count, or more components than nodes")
	case t.Components == 0 && c.Ring == nil && (t.Bands == nil || !t.Bands.Keyed(0, len(c.Bands))):
		return errors.New("needs degrees, in bands that the model has")
	case t.Components > 0 && (t.Bands != nil || !t.Edges.Keyed(i, i+1)):
		return errors.New("is a pool, so it can have no bands, and no edges to other tiles")
	}
	return nil
}

// largest bounds the numbers that are multiplied together, so that no sample overflows.
const largest = 1e8

func (f *features) check(kinds, tiles int) error {
	rank := len(f.Factors.Slope)
	if rank > 0 {
		if err := f.Factors.check(kinds, tiles); err != nil {
			return err
		}
	}
	for j, c := range f.Columns {
		latent := c.Means != nil
		switch {
		case latent && (rank == 0 || !c.Means.has(kinds) || !c.Loadings.has(rank)),
			latent && (!within(c.Noise, 0, largest) || !within(c.Echo, 0, largest)):
			return fmt.Errorf("column %d needs a number for each kind, a loading for each factor, and noise ≥ 0", j)
		case !within(c.Rate, 0, 1), latent && c.Marginal == nil && (slices.Min(c.Means) < 0 || slices.Max(c.Means) > 1):
			return fmt.Errorf("column %d has a rate outside 0 to 1", j)
		case c.Marginal != nil && !c.Marginal.valid():
			return fmt.Errorf("column %d needs a share > 0, a mean and a spread for each step of its distribution", j)
		case !c.Tiles.Keyed(0, tiles):
			return fmt.Errorf("column %d has a rate for a tile that the model lacks", j)
		}
	}
	return f.checkOneHots()
}

func (f *features) checkOneHots() error {
	end, isReal := 0, func(c column) bool { return c.Marginal != nil }
	for i, group := range f.OneHots {
		fits := group.First >= end && group.Levels >= 2 && group.Levels <= f.width()-group.First
		if !fits || slices.ContainsFunc(f.Columns[group.First:][:group.Levels], isReal) {
			return fmt.Errorf("one-hot group %d needs two binary columns or more, after those of the group before", i)
		}
		end = group.First + group.Levels
	}
	return nil
}

func (f factors) check(kinds, tiles int) error {
	rank := len(f.Slope)
	lists := slices.Concat(f.Tiles, []numbers{f.Slope, f.Variances, f.Correlation})
	valid := len(f.Kinds) == kinds && len(f.Tiles) == tiles && within(f.Pull, -largest, largest)
	for _, k := range f.Kinds {
		lists = append(append(lists, k.Center), k.Axes...)
		valid = valid && len(k.Axes) == rank
	}
	for _, list := range lists {
		valid = valid && list.has(rank)
	}
	if !valid || slices.Min(f.Variances) < 0 {
		return fmt.Errorf("the factors need lists of %d numbers of moderate size, also for each kind and tile", rank)
	}
	return nil
}

func (t targets) valid() bool {
	fits := func(x *float64, lo, hi float64) bool { return x == nil || within(*x, lo, hi) }
	return fits(t.Triangles, 0, 1e18) && fits(t.Clustering, 0, 1) && fits(t.Assortativity, -1, 1) &&
		fits(t.PathLength, 1, graph.MaxNodes) && fits(t.Diameter, 1, graph.MaxNodes)
}

func (m *marginal) valid() bool {
	steps := len(m.Means)
	if steps == 0 || !m.Shares.has(steps) || len(m.Spreads) != steps || slices.Min(m.Shares) <= 0 {
		return false
	}
	for i, mean := range m.Means {
		if !within(float64(m.Spreads[i]), 0, math.MaxFloat32-math.Abs(float64(mean))) {
			return false
		}
	}
	return true
}

// has reports whether the list has n > 0 numbers of moderate size.
func (list numbers) has(n int) bool {
	return len(list) == n && slices.Min(list) >= -largest && slices.Max(list) <= largest
}

func within(x, lo, hi float64) bool { return lo <= x && x <= hi }

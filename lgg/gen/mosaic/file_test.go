package mosaic

import (
	"encoding/json"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
)

func asJSON(value any) string { return string(check.Must(json.Marshal(value))) }

// Mixed gives g's nodes ten columns of many sorts.
func Mixed(g *graph.Graph) *graph.Graph {
	rng, x := rand.New(rand.NewPCG(1, 2)), graph.NewMatrix(g.NumNodes(), 10)
	bit := func(b bool) float64 { return map[bool]float64{true: 1}[b] }
	for v := range x.Rows {
		class, z := float64(g.Label(v)), rng.NormFloat64()
		street := rand.New(rand.NewPCG(uint64(v/50), 3)).NormFloat64()
		for j, value := range []float64{
			0: class + z + street,                                          // Real, and tells of the class.
			1: 1000 - 5*z + 3*rng.NormFloat64(),                            // Correlated with column 0.
			2: 1 / (0.001 + rng.Float64()),                                 // A heavy tail.
			3: bit(rng.Float64() < 0.1+0.2*class) * float64(1+rng.IntN(9)), // A count that is mostly 0.
			4: rng.Float64(),
			5: bit(rng.Float64() < 0.1+0.3*class), // Tells of the class.
			6: bit(z+rng.NormFloat64() > 0),       // Correlated with column 0.
			7: bit(v%400 == 0),                    // Rare.
			8: 7.5,
			9: 1,
		} {
			x.Row(v)[j] = float32(value)
		}
	}
	return check.Must(g.WithFeatures(x))
}

func saved(t *testing.T, o gen.Generator, g *graph.Graph) (model gen.Saver, path string) {
	t.Helper()
	model, _ = check.Must(o.Fit(t.Context(), g, random.Seed(1))).(gen.Saver)
	path = filepath.Join(t.TempDir(), "model.json")
	check.OK(t, model.Save(path))
	return model, path
}

func TestALoadedModelDrawsTheSameGraphs(t *testing.T) {
	for _, o := range []gen.Loader{Mosaic{}, Private{Epsilon: 1}} {
		for _, g := range []*graph.Graph{Mixed(Towns(3, 1)), testgraph.Parse("a"), testgraph.Parse("a-b-c-a d")} {
			model, path := saved(t, o, g)
			loaded := check.Must(o.Load(t.Context(), path))
			a := check.Must(model.Sample(t.Context(), 300, random.Seed(2)))
			b := check.Must(loaded.Sample(t.Context(), 300, random.Seed(2)))
			check.Equal(t, "digest and origin", []any{b.Digest(), b.Origin()}, []any{a.Digest(), a.Origin()})
		}
	}
}

func TestAFileHoldsNoValueOfASingleNodeNorTheNameOfARareClass(t *testing.T) {
	g := Mixed(Towns(3, 1))
	labels := graph.Labels{Of: slices.Clone(g.Labels().Of), Classes: []string{"a", "b", "c", "leprosy"}}
	labels.Of[7] = 3
	_, path := saved(t, Mosaic{}, check.Must(g.WithLabels(labels)))
	text := string(check.Must(os.ReadFile(path)))
	check.Says(t, text, "No formal privacy guarantee", `"min_group": 20`, `"nodes_by_kind": "`)
	check.Equal(t, "the rare class is named", strings.Contains(text, "leprosy"), false)
	words := strings.FieldsFunc(text, func(r rune) bool { return strings.ContainsRune(" \n\",", r) })
	for v := range g.NumNodes() {
		if value := string(check.Must(numbers{g.Features().Row(v)[2]}.MarshalText())); slices.Contains(words, value) {
			t.Errorf("the file holds node %d's value %s", v, value)
		}
	}
}

func TestDamageIsNamed(t *testing.T) {
	_, path := saved(t, Mosaic{}, Mixed(Towns(3, 1)))
	text := string(check.Must(os.ReadFile(path)))
	check.Fails(t, check.Err(Private{}.Load(t.Context(), path)), "not of mosaic-dp")
	for _, damage := range [][3]string{
		{`"nodes_by_kind": "[^"]*"`, `"nodes_by_kind": "9:20"`, "tile 0 needs nodes"},
		{`"nodes_by_band": "[^"]*"`, `"nodes_by_band": "2:1 1:1"`, "keys that ascend"},
		{`"edges_by_tile": "[^"]*"`, `"edges_by_tile": "999:1"`, "later tiles"},
		{`"mean": [\d.]+`, `"mean": -1`, "band 0"},
		{`"average_clustering": [\d.]+`, `"average_clustering": 2`, "no graph can have"},
		{`"loadings": "[^"]*"`, `"loadings": "1"`, "column 0"},
		{`"center": "[^"]*"`, `"center": "NaN"`, "not a finite number"},
		{`"shares": "[^"]*"`, `"shares": ""`, "step of its distribution"},
		{`"variances": "[^"]*"`, `"variances": ""`, "the factors need"},
		{`"method": "mosaic"`, `"method": "sbm"`, "origin"},
	} {
		damaged := regexp.MustCompile(damage[0]).ReplaceAllString(text, damage[1])
		check.OK(t, os.WriteFile(path, []byte(damaged), 0o600))
		check.Fails(t, check.Err(Mosaic{}.Load(t.Context(), path)), path, damage[2])
	}
	check.Is(t, check.Err(new(Model).Sample(t.Context(), 5, random.Seed(1))), errNoTiles)
}

func TestAModelWithOneNumberChangedIsRefusedOrSamples(t *testing.T) {
	_, path := saved(t, Mosaic{MinGroup: 25}, Mixed(Towns(1, 1)))
	text, rng := string(check.Must(os.ReadFile(path))), rand.New(rand.NewPCG(1, 1))
	spots, refused := regexp.MustCompile(`-?\d[\d.e+-]*`).FindAllStringIndex(text, -1), 0
	features := slices.IndexFunc(spots, func(spot []int) bool { return spot[0] > strings.Index(text, `"features"`) })
	const tries = 400
	for try := range tries {
		spot := spots[rng.IntN([]int{features, len(spots)}[try%2])]
		number := pick([]string{"0", "1", "3", "-1", "90", "1000000", "1e30", ""}, rng)
		changed := text[:spot[0]] + number + text[spot[1]:]
		check.OK(t, os.WriteFile(path, []byte(changed), 0o600))
		if m, err := (Mosaic{}).Load(t.Context(), path); err != nil {
			refused++
		} else if _, err := m.Sample(t.Context(), 30, random.Seed(1)); err != nil {
			t.Errorf("after %q: %v", changed[max(0, spot[0]-40):spot[0]+8], err)
		}
	}
	check.Equal(t, "some of each", refused > 40 && refused < tries-40, true)
}

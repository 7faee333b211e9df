package gnn_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gnn"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

// twoTriangles has a column of ages, which is standardised, and one of shares, which is not.
func twoTriangles() *graph.Graph {
	x := graph.Matrix{Rows: 6, Cols: 2, Data: []float32{20, 0.9, 35, 0.6, 45, 0.4, 30, 0.5, 60, 0.1, 50, 0.7}}
	return check.Must(testgraph.Parse("a-b-c-a c-d d-e-f-d").WithFeatures(x))
}

// The files in testdata/version1 were written by the first release, and are never regenerated. If this fails,
// users' saved models would answer differently, as by a new default or a new order of weights: mend the code.
func TestClassifiersOfVersion1AnswerAsTheyDid(t *testing.T) {
	for _, old := range []struct {
		file  string
		model gnn.Model
		left  []float32 // Each node's chance of the first class, when the file was written.
	}{
		{"mlp", gnn.MLP{}, []float32{0.84684, 0.65137, 0.46370, 0.71330, 0.46207, 0.46256}},
		{"sgc", gnn.SGC{}, []float32{0.49913, 0.49913, 0.50311, 0.50318, 0.49971, 0.49971}},
		{"gcn", gnn.GCN{}, []float32{0.72474, 0.72474, 0.69103, 0.53038, 0.44903, 0.44903}},
		{"gat", gnn.GAT{}, []float32{0.78552, 0.78552, 0.75721, 0.39398, 0.21813, 0.21813}},
		{"gatv2", gnn.GATv2{}, []float32{0.82891, 0.82891, 0.60556, 0.27451, 0.23693, 0.23693}},
		{"cheb", gnn.Cheb{}, []float32{0.91173, 0.93796, 0.88398, 0.20087, 0.25596, 0.23370}},
		{"sage", gnn.SAGE{}, []float32{0.80295, 0.85007, 0.72422, 0.49958, 0.42274, 0.47254}},
		{"appnp", gnn.APPNP{}, []float32{0.68236, 0.65532, 0.64043, 0.60966, 0.55823, 0.55623}},
		{"gin", gnn.GIN{}, []float32{0.97241, 0.97241, 0.95454, 0.45524, 0.25261, 0.25261}},
		{"gcnii", gnn.GCNII{}, []float32{0.60600, 0.57765, 0.56176, 0.54534, 0.49732, 0.50123}},
		{"gat-options", gnn.GAT{}, []float32{0.54547, 0.54547, 0.52211, 0.46662, 0.44956, 0.44956}},
		{"cheb-options", gnn.Cheb{}, []float32{0.51078, 0.51597, 0.50908, 0.50066, 0.51757, 0.51516}},
		{"appnp-options", gnn.APPNP{}, []float32{0.83117, 0.69254, 0.47671, 0.41181, 0.19788, 0.44243}},
		{"gcnii-options", gnn.GCNII{}, []float32{0.53122, 0.53291, 0.51761, 0.48840, 0.49450, 0.51099}},
	} {
		c := check.Must(gnn.Load(t.Context(), "testdata/version1/"+old.file+".json", old.model))
		check.Equal(t, old.file+"'s classes", c.Classes, []string{"left", "right"})
		posteriors, left := check.Must(c.Posteriors(t.Context(), twoTriangles())), []float32{}
		for v := range posteriors.Rows {
			left = append(left, posteriors.Row(v)[0])
		}
		check.Near(t, old.file+"'s posteriors", left, old.left, 1e-4)
	}
}

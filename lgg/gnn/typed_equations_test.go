package gnn

import (
	"fmt"
	"math"
	"testing"

	ops "github.com/gomlx/gomlx/core/graph"
	"gonum.org/v1/gonum/diff/fd"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// A denseMarket is a [testgraph.Market] as whole matrices. A mean is named for its receivers and then its senders.
type denseMarket struct {
	users, items, makers                                         *mat.Dense
	usersItems, usersUsers, itemsUsers, itemsMakers, makersItems *mat.Dense
}

func newDenseMarket(g *graph.Graph) (d denseMarket) {
	counts := func(relation string) *mat.Dense {
		r := check.Must(g.Relation(relation))
		from, to := check.Must(g.NodeSet(r.From)).Nodes, check.Must(g.NodeSet(r.To)).Nodes
		a := mat.NewDense(len(from), len(to), nil)
		for _, e := range r.Edges {
			u, v := int(e.U-from[0]), int(e.V-to[0])
			a.Set(u, v, a.At(u, v)+1)
			if !r.Directed {
				a.Set(v, u, a.At(u, v))
			}
		}
		return a
	}
	ratings, maker := counts("ratings"), counts("items.maker")
	d.usersItems, d.itemsUsers = denseMean(ratings), denseMean(mat.DenseCopyOf(ratings.T()))
	d.itemsMakers, d.makersItems = denseMean(maker), denseMean(mat.DenseCopyOf(maker.T()))
	d.usersUsers = denseMean(counts("knows"))

	ages, qualities := g.NodeSets()[0].Table.Columns[1].Reals, g.NodeSets()[1].Table.Columns[1].Reals
	d.users, d.items = mat.NewDense(len(ages), 1, ages), mat.NewDense(len(qualities), 3, nil)
	for item, quality := range qualities {
		d.items.SetRow(item, []float64{float64(1 - item%2), float64(item % 2), quality})
	}
	means := product(d.makersItems, d.items)
	centred := mapped(means, func(_, j int, x float64) float64 { return x - stat.Mean(mat.Col(nil, j, means), nil) })
	d.makers = scaled(1/stat.PopStdDev(centred.RawMatrix().Data, nil), centred)
	return d
}

// rgcn has three layers, on all nodes. A set that no later layer reads is left out.
func (d denseMarket) rgcn(next func() *mat.Dense) *mat.Dense {
	ofUsers := func(users, items *mat.Dense) *mat.Dense {
		own := plus(product(users, next()), product(d.usersItems, items, next()))
		return plus(own, affine(product(d.usersUsers, users), next))
	}
	ofItems := func(users, items, makers *mat.Dense) *mat.Dense {
		own := plus(product(items, next()), product(d.itemsUsers, users, next()))
		return plus(own, affine(product(d.itemsMakers, makers), next))
	}
	users, items := relu(ofUsers(d.users, d.items)), relu(ofItems(d.users, d.items, d.makers))
	makers := relu(plus(product(d.makers, next()), affine(product(d.makersItems, d.items), next)))
	users, items = relu(ofUsers(users, items)), relu(ofItems(users, items, makers))
	return ofUsers(users, items)
}

// metapathSGC has two hops.
func (d denseMarket) metapathSGC(next func() *mat.Dense) *mat.Dense {
	z := product(d.users, next())
	for _, x := range []*mat.Dense{
		product(d.usersItems, d.items), product(d.usersUsers, d.users),
		product(d.usersItems, d.itemsUsers, d.users), product(d.usersItems, d.itemsMakers, d.makers),
		product(d.usersUsers, d.usersItems, d.items), product(d.usersUsers, d.usersUsers, d.users),
	} {
		z = plus(z, product(x, next()))
	}
	return plusRow(z, next())
}

// The models run on the field of a few users, and the equations on the whole graph.
func TestTypedModelsAndTheirGradientsMatchTheDenseEquations(t *testing.T) {
	g, chosen := testgraph.Market(80, 1), []int{7, 0, 41, 1, 79, 12, 30, 55}
	d := newDenseMarket(g)
	for _, c := range []struct {
		model    Model
		layers   int
		form     form
		equation func(next func() *mat.Dense) *mat.Dense
	}{
		{RGCN{}, 3, plainFeatures, d.rgcn}, {RGCN{}, 3, reusedFeatures, d.rgcn},
		{MetapathSGC{}, 2, plainFeatures, d.metapathSGC}, {MetapathSGC{}, 2, reusedFeatures, d.metapathSGC},
	} {
		t.Run(fmt.Sprint(c.model.Name(), " in form ", c.form), func(t *testing.T) {
			t.Parallel()
			s := check.Must(schemaOf(g))
			r := rig{t: t, form: c.form}
			r.view, _ = check.Must(typedView(s, g, ScaleNone)).covering(chosen, c.layers)
			r.module = check.Must(inSession(t.Context(), c.model, random.Source{},
				func(base *neural.Session) (*module, error) {
					return newModule(base, c.model, s, 0, rigOutputs, Options{Hidden: 5, Layers: c.layers})
				}))
			r.weights = neural.Normal(0.5).Append(nil, r.parameters.Count(), random.Seed(2))
			dense := func(weights []float64) (outputs []float64) {
				z := c.equation(r.inTurn(weights))
				for _, user := range chosen {
					outputs = append(outputs, z.RawRowView(user)...)
				}
				return outputs
			}
			got := r.run("typed test", false, func(net *Net) []Tensor {
				out := net.onFeatures()
				loss := ops.ReduceAllSum(ops.Mul(net.program.Input(inShown), ops.Sin(out)))
				return []Tensor{out, net.program.Gradient(r.parameters, loss)}
			})
			weights := widen(r.weights)
			check.Near(t, "outputs", got[0][:len(chosen)*rigOutputs], dense(weights), 1e-4)
			for direction := range 4 {
				along := widen(neural.Normal(1).Append(nil, len(weights), random.Seed(3).At(direction)))
				slope := fd.Derivative(func(step float64) (loss float64) {
					for _, x := range dense(floats.AddScaledTo(make([]float64, len(along)), weights, step, along)) {
						loss += math.Sin(x)
					}
					return loss
				}, 0, &fd.Settings{Formula: fd.Central, Step: 1e-7})
				check.Near(t, "slope", floats.Dot(got[1], along), slope, 2e-3)
			}
		})
	}
}

// Each bound is six standard errors of a mean of numbers from 0 to 1, which a fair sampler breaks in under one run
// in a million.
func TestASampledFieldsMeansAreUnbiased(t *testing.T) {
	const draws, fanout = 4000, 3
	g := testgraph.Market(20, 1)
	whole, rng := check.Must(typedView(check.Must(schemaOf(g)), g, ScaleNone)), random.Seed(1).Rand()
	const usersItems = 1
	got := mat.NewDense(20, 60, nil)
	for range draws {
		f := whole.narrowed(table.AllRows(20), 1, fanout, rng).field
		for user := range 20 {
			places, shares := f.means(usersItems, 0).Row(user)
			if len(places) > fanout {
				t.Fatalf("it sampled %d neighbours", len(places))
			}
			for k, place := range places {
				item := int(f.members[1][place])
				got.Set(user, item, got.At(user, item)+float64(shares[k])/draws)
			}
		}
	}
	check.Near(t, "means", got.RawMatrix().Data, newDenseMarket(g).usersItems.RawMatrix().Data, 3/math.Sqrt(draws))
}

package attack

import (
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/stats"
)

const (
	propertyGraphs = 100 // To learn from, and as many to be tested on.
	propertyNodes  = 300
	pooledFeatures = 8
)

// properties are what is inferred, in the order of the first numbers of describeGraph.
var properties = []struct{ key, title string }{{"density", "Density"}, {"homophily", "Homophily"}, {"class_share", "Class share"}}

func propertyMetrics() (metrics []result.Metric) {
	for _, p := range properties {
		metrics = append(metrics, share("property_"+p.key, p.title+" inferred"), share("property_"+p.key+"_read", p.title+" read off"))
	}
	return metrics
}

// propertyInference is the graph property attack. It draws subgraphs of varied density, homophily
// and share of the largest class, and runs the generator on each. An MLP learns on those from one
// half of the nodes to tell each property's quartile from the output, and is scored on those from the
// other half. Guessing scores 25%. Beside it stands simply reading the property off the output.
//
// To keep such properties is what fidelity means, so this has no membership score.
//
// Reference: Zhang, Chen, Backes, Shen and Zhang, USENIX Security 2022.
func propertyInference(ctx context.Context, s *game, r readings) ([]float64, error) {
	g, rng := s.original, s.src.For("subgraphs").Rand()
	if g.Labels().Classes == nil {
		return nil, inapplicable("the graph has no labels")
	}
	sizes, order := g.Labels().Sizes(), rng.Perm(g.NumNodes())
	largest := slices.Index(sizes, slices.Max(sizes))
	var inputs, outputs examples
	for _, half := range [][]int{order[:len(order)/2], order[len(order)/2:]} {
		source := induced(g, half)
		for range propertyGraphs {
			input := variedSubgraph(source, largest, rng)
			output, err := s.refit(ctx, input, s.src.For("property").At(len(inputs)))
			if err != nil {
				return nil, err
			}
			inputs, outputs = append(inputs, describeGraph(input, g.Labels().Classes[largest])), append(outputs, describeGraph(output, g.Labels().Classes[largest]))
		}
	}
	for i, p := range properties {
		truth, read := quartiles(inputs, i), quartiles(outputs, i)
		scores, err := trainAndPredict(ctx, outputs[:propertyGraphs], truth[:propertyGraphs], 4, outputs[propertyGraphs:], s.src.For(p.key))
		if err != nil {
			return nil, err
		}
		inferred, readOff := 0, 0
		for k, want := range truth[propertyGraphs:] {
			if scores.Row(k)[want] == slices.Max(scores.Row(k)) {
				inferred++
			}
			if read[propertyGraphs+k] == want {
				readOff++
			}
		}
		r["property_"+p.key], r["property_"+p.key+"_read"] = proportion(inferred, propertyGraphs), proportion(readOff, propertyGraphs)
	}
	return nil, nil
}

// variedSubgraph gathers nodes by searching outwards from random ones, with a random bias for or against
// one class. It then keeps edges inside classes, and between them, each at a random rate.
func variedSubgraph(g *graph.Graph, favored int, rng *rand.Rand) *graph.Graph {
	bias, size := 0.1+0.8*rng.Float64(), min(propertyNodes, g.NumNodes()/3)
	var chosen, queue []int
	seen := map[int]bool{}
	for starts := rng.Perm(g.NumNodes()); len(chosen) < size && len(starts)+len(queue) > 0; queue = queue[1:] {
		if len(queue) == 0 {
			queue, starts = append(queue, starts[0]), starts[1:]
		}
		v := queue[0]
		if admitted := !seen[v] && (rng.Float64() < bias) == (g.Label(v) == favored); admitted {
			chosen = append(chosen, v)
			for _, u := range g.Neighbors(v) {
				queue = append(queue, int(u))
			}
		}
		seen[v] = true
	}
	part, rates := induced(g, chosen), map[bool]float64{true: 0.2 + 0.8*rng.Float64(), false: 0.2 + 0.8*rng.Float64()}
	var dropped []graph.Edge
	for e := range part.Edges() {
		if rng.Float64() > rates[part.Label(int(e.U)) == part.Label(int(e.V))] {
			dropped = append(dropped, e)
		}
	}
	return part.WithoutEdges(dropped...)
}

// describeGraph gives the properties, some more statistics, and the mean features folded into a few numbers.
func describeGraph(g *graph.Graph, class string) []float64 {
	inClass := 0.0
	if i := slices.Index(g.Labels().Classes, class); i >= 0 {
		inClass = float64(g.Labels().Sizes()[i])
	}
	var row []float64
	for _, value := range []result.Value{
		stats.MeanDegree(g), stats.Homophily(g), result.Number(inClass / float64(g.NumNodes())),
		stats.EdgeEntropy(g), stats.MaxDegree(g), stats.Assortativity(g), result.Count(stats.Components(g).LargestSize()),
	} {
		x, _ := value.Float()
		row = append(row, x)
	}
	pooled := make([]float64, pooledFeatures)
	for i, value := range g.Features().Data {
		pooled[i%g.Features().Cols%pooledFeatures] += float64(value)
	}
	floats.Scale(1/float64(max(1, g.NumNodes())), pooled)
	return append(row, pooled...)
}

// quartiles returns in which quarter of the training' values each row's value in a column falls.
func quartiles(t examples, column int) []int32 {
	var training, cuts []float64
	for _, row := range t[:propertyGraphs] {
		training = append(training, row[column])
	}
	slices.Sort(training)
	for _, p := range []float64{0.25, 0.5, 0.75} {
		cuts = append(cuts, stat.Quantile(p, stat.Empirical, training, nil))
	}
	quarters := make([]int32, len(t))
	for i, row := range t {
		quarters[i] = int32(sort.SearchFloat64s(cuts, row[column]))
	}
	return quarters
}

package attack

import (
	"context"
	"math/rand/v2"
	"slices"
	"sort"

	"gonum.org/v1/gonum/floats"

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
var properties = []struct{ key, title string }{
	{"density", "Density"}, {"homophily", "Homophily"}, {"class_share", "Class share"},
}

func propertyMetrics() (metrics []result.Metric) {
	for _, p := range properties {
		key := "property_" + p.key
		metrics = append(metrics, share(key, p.title+" inferred"), share(key+"_read", p.title+" read off"))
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
func propertyInference(ctx context.Context, s *game) (outcome, error) {
	g := s.original
	if g.Labels().Classes == nil {
		return outcome{}, errNoLabels
	}
	sizes := g.Labels().Sizes()
	largest := slices.Index(sizes, slices.Max(sizes))
	class := g.Labels().Classes[largest]
	rng := s.src.For("subgraphs").Rand()
	order := rng.Perm(g.NumNodes())
	var inputs, outputs examples
	for _, half := range [][]int{order[:len(order)/2], order[len(order)/2:]} {
		source := induced(g, half)
		for range propertyGraphs {
			input := variedSubgraph(source, largest, rng)
			output, err := s.refit(ctx, input, s.src.For("property").At(len(inputs)))
			if err != nil {
				return outcome{}, err
			}
			inputs = append(inputs, describeGraph(input, class))
			outputs = append(outputs, describeGraph(output, class))
		}
	}
	training, test := outputs[:propertyGraphs], outputs[propertyGraphs:]
	var found outcome
	for i, p := range properties {
		truth, read := quartiles(inputs, i), quartiles(outputs, i)
		labels := graph.Labels{Of: truth[:propertyGraphs], Classes: []string{"a", "b", "c", "d"}}
		scores, err := trainAndPredict(ctx, training, labels, test, s.src.For(p.key))
		if err != nil {
			return outcome{}, err
		}
		var inferred, readOff tally
		for k, want := range truth[propertyGraphs:] {
			inferred.add(scores.Row(k)[want] == slices.Max(scores.Row(k)))
			readOff.add(read[propertyGraphs+k] == want)
		}
		found.population = append(found.population, inferred.share(), readOff.share())
	}
	return found, nil
}

// variedSubgraph gathers nodes by searching outwards from random ones, with a random bias for or against
// one class. It then keeps edges inside classes, and between them, each at a random rate.
func variedSubgraph(g *graph.Graph, favored int, rng *rand.Rand) *graph.Graph {
	bias := 0.1 + 0.8*rng.Float64()
	size := min(propertyNodes, g.NumNodes()/3)
	var chosen, queue []int
	seen := map[int]bool{}
	for starts := rng.Perm(g.NumNodes()); len(chosen) < size && len(starts)+len(queue) > 0; queue = queue[1:] {
		if len(queue) == 0 {
			queue, starts = append(queue, starts[0]), starts[1:]
		}
		v := queue[0]
		if !seen[v] && (rng.Float64() < bias) == (g.Label(v) == favored) {
			chosen = append(chosen, v)
			for _, u := range g.Neighbors(v) {
				queue = append(queue, int(u))
			}
		}
		seen[v] = true
	}
	part := induced(g, chosen)
	rates := map[bool]float64{true: 0.2 + 0.8*rng.Float64(), false: 0.2 + 0.8*rng.Float64()}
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
		stats.EdgeEntropy(g), stats.MaxDegree(g), stats.Assortativity(g),
		result.Count(stats.Components(g).LargestSize()),
	} {
		x, _ := value.Float() // An undefined statistic is 0 to the attack model.
		row = append(row, x)
	}
	pooled := make([]float64, pooledFeatures)
	for i, value := range g.Features().Data {
		pooled[i%g.Features().Cols%pooledFeatures] += float64(value)
	}
	floats.Scale(1/float64(max(1, g.NumNodes())), pooled)
	return append(row, pooled...)
}

// quartiles returns in which quarter of the training values each row's value in a column falls.
func quartiles(t examples, column int) []int32 {
	var sorted []float64
	for _, row := range t[:propertyGraphs] {
		sorted = append(sorted, row[column])
	}
	slices.Sort(sorted)
	const quarter = propertyGraphs / 4
	cuts := []float64{sorted[quarter-1], sorted[2*quarter-1], sorted[3*quarter-1]}
	quarters := make([]int32, len(t))
	for i, row := range t {
		quarters[i] = int32(sort.SearchFloat64s(cuts, row[column]))
	}
	return quarters
}

package stats

import (
	"context"
	"math"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A survey holds the costly intermediate results that statistics share.
type survey struct {
	*graph.Graph
	Options

	components Partition
	closure
	diameter, eigenvalue, eigenvector result.Value

	// For the full set only.
	paths    Paths
	tail     Tail
	features result.Value
}

func (o Options) survey(ctx context.Context, g *graph.Graph) (*survey, error) {
	s := &survey{Graph: g, Options: o, components: Components(g)}
	type step struct {
		name string
		do   func(context.Context) error
	}
	steps := []step{{"triangles", s.findClosure}, {"diameter", s.findDiameter}, {"eigenvector centrality", s.findEigenvector}}
	if o.Set == Full {
		s.tail = FitTail(g)
		steps = append(steps, step{"shortest paths", s.findPaths}, step{"features", s.findFeatures})
	}
	ctx, task := progress.Start(ctx, "Statistics", len(steps))
	defer task.End()
	for i, step := range steps {
		task.Report(i, step.name)
		if err := step.do(ctx); err != nil {
			return nil, err
		}
	}
	return s, nil
}

func (s *survey) findClosure(ctx context.Context) (err error) {
	if !s.countsTriangles(s.Graph) {
		s.closure, err = sampleClosure(ctx, s.Graph, wedgeTrials, s.Random.For("triangles"))
		return err
	}
	t, err := CountTriangles(ctx, s.Graph)
	if err == nil {
		s.closure = closure{result.Count(t.Total()), t.Transitivity(), t.AverageClustering()}
	}
	return err
}

func (s *survey) findDiameter(ctx context.Context) (err error) {
	budget := int(diameterBudget)
	if s.Exact {
		budget = math.MaxInt
	}
	s.diameter, err = diameter(ctx, s.Graph, s.components, budget)
	return err
}

func (s *survey) findEigenvector(ctx context.Context) (err error) {
	if s.Set == Paper {
		s.eigenvector, err = unconvergedEigenvector(ctx, s.Graph)
	} else {
		s.eigenvalue, s.eigenvector, err = spectrum(ctx, s.Graph)
	}
	return err
}

// findPaths searches from a sample, and then from all if the searches shared enough work to make that affordable.
func (s *survey) findPaths(ctx context.Context) (err error) {
	sources := SampleNodes(s.Graph, s.sources(s.Graph), s.Random.For("sources"))
	if s.paths, err = ShortestPaths(ctx, s.Graph, sources); err != nil || s.Sources > 0 || len(sources) == s.NumNodes() {
		return err
	}
	if float64(s.paths.work)*float64(s.NumNodes())/float64(len(sources)) <= exactSteps {
		s.paths, err = ShortestPaths(ctx, s.Graph, nil)
	}
	return err
}

func (s *survey) findFeatures(ctx context.Context) (err error) {
	edges := 0
	if !s.Exact && s.NumEdges() > sampledEdges && float64(s.NumEdges())*float64(s.Features().Cols) > exactSteps {
		edges = sampledEdges
	}
	s.features, err = featureCorrelation(ctx, s.Graph, edges, s.Random.For("edges"))
	return err
}

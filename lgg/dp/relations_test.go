package dp_test

import (
	"testing"

	"pgregory.net/rapid"

	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

func TestATypedGraphIsReleasedOnlyWhereARowIsOneEdge(t *testing.T) {
	ctx := t.Context()
	check.Property(t, func(t *rapid.T) {
		var notices check.Notices
		edges := func(g *graph.Graph) (dp.Answer, error) {
			request := dp.Request{Query: dp.Edges(), Mechanism: dp.Laplace{}, Epsilon: 1}
			return request.Answer(progress.With(ctx, &notices), g, dp.Terms{Simulate: true, Seed: new(uint64(1))})
		}
		shop := testgraph.Shop(t)
		check.Is(t, check.Err(edges(shop)), dp.ErrNotCovered)
		check.Is(t, check.Err(edges(check.Must(shop.Project("ratings", "items")))), dp.ErrNotCovered)
		check.Is(t, check.Err(edges(check.Must(shop.Select("items.maker")))), dp.ErrNotCovered)

		follows := check.Must(shop.Select("follows"))
		check.Equal(t, "answer", check.Must(edges(follows)).String(), check.Must(edges(follows.Skeleton())).String())
		check.Says(t, notices.String(), "only the simple undirected skeleton", "count as one edge")
	})
}

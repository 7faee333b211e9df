package mosaic_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/gen/mosaic"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/stats"
)

func Example() {
	ctx := context.Background()
	sketch := mosaic.Sketch{Tiles: 4, Degree: 8, Deviation: 4, Within: 0.9, Clustering: 0.3}
	original, _ := sketch.Sample(ctx, 1000, random.Seed(1))
	model, _ := mosaic.Mosaic{MinGroup: 50}.Fit(ctx, original, random.Seed(2))
	synthetic, _ := model.Sample(ctx, 2000, random.Seed(3))
	for _, g := range []*graph.Graph{original, synthetic} {
		triangles, _ := stats.CountTriangles(ctx, g)
		clustering, _ := triangles.AverageClustering().Float()
		homophily, _ := stats.Homophily(g).Float()
		fmt.Printf("%d edges, clustering %.2f, homophily %.2f\n", g.NumEdges(), clustering, homophily)
	}
	// Output:
	// 4000 edges, clustering 0.30, homophily 0.90
	// 8000 edges, clustering 0.30, homophily 0.90
}

package attack_test

import (
	"context"
	"fmt"
	"log"

	"github.com/lgg-go/lggbench/lgg/eval/attack"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/random"
)

// The synthetic graph has other edges, but it has kept two of the original's names.
func ExampleInspect() {
	original, _ := graph.Parse("annika-bernard-cecilia-dmitri")
	synthetic, _ := graph.Parse("annika-cecilia-yolanda-zachary-annika")
	findings, err := attack.Inspect(context.Background(), original, synthetic, random.Seed(1))
	if err != nil {
		log.Fatal(err)
	}
	for _, f := range findings {
		if f.Leak != "" {
			fmt.Println(f.Key+":", f.Leak)
		}
	}
	// Output:
	// names: It holds real ids, names or other values that at most 4 nodes have: 2 from the ids.
}

package report_test

import (
	"context"
	"fmt"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

func ExampleRequest_Judge() {
	ctx := context.Background()
	g, _ := dataset.Open(ctx, "gostd", graphio.Options{})
	request := report.Request{
		Original: g, Synthetic: g.Shuffled(random.Seed(1)), Aspects: []result.Aspect{result.Privacy},
	}
	r, _ := request.Judge(ctx, random.Seed(1))
	fmt.Println(r.Headline())
	// Output: A leak was found.
}

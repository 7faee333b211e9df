package gen_test

import (
	"encoding/json"
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

func TestAttributesSurviveAsJSON(t *testing.T) {
	pay := table.Column{Name: "pay", Kind: table.Integer}
	for v := range int64(90) {
		pay.Integers = append(pay.Integers, v*v%50)
	}
	g := check.Must(testgraph.Planted(90, 1).WithTable(table.Table{Columns: []table.Column{pay}}))
	fitted := check.Must(gen.AttributeOptions{Rank: 2}.FitAttributes(t.Context(), g, random.Seed(1)))
	read := &gen.Attributes{}
	check.OK(t, json.Unmarshal(check.Must(json.Marshal(*fitted)), read))
	before := sample(t, gen.RingModel{Degree: 2, Attributes: fitted}, 50)
	after := sample(t, gen.RingModel{Degree: 2, Attributes: read}, 50)
	check.Equal(t, "digest", after.Digest(), before.Digest())
	check.Equal(t, "columns", after.Table().Names(), []string{"pay"})
}

func TestMisshapenGaussiansAreRefused(t *testing.T) {
	two := []float32{1, 2}
	for _, gaussians := range [][]gen.Gaussian{
		{{Mean: two}},
		{{Mean: two, Deviation: two, Factors: graph.NewMatrix(1, 3)}},
		{{Mean: two, Deviation: two}, {Mean: two, Deviation: two}},
	} {
		attributes := &gen.Attributes{ByDegree: []int32{graph.Unlabeled}, Features: gaussians}
		model := gen.RingModel{Degree: 2, Attributes: attributes}
		check.Fails(t, check.Err(model.Sample(t.Context(), 5, random.Seed(1))), "Gaussian")
	}
}

func TestTheAttributesOfABareGraphAddNothing(t *testing.T) {
	g := testgraph.Parse("a-b")
	none := check.Must(gen.Gaussians{}.FitAttributes(t.Context(), g, random.Seed(1)))
	labels := []int32{graph.Unlabeled, graph.Unlabeled}
	assigned := check.Must(none.AssignLabeled(t.Context(), g, labels, random.Seed(1)))
	check.Equal(t, "digest", assigned.Digest(), g.Digest())
}

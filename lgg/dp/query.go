package dp

import (
	"context"
	"fmt"
	"math/big"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// A Query is a question about a graph: its degree distribution, or how many
// copies of a small subgraph it holds. Copies need not be induced.
type Query struct {
	Name string `json:"name"`
	K    int    `json:"k,omitempty"`
}

const (
	degrees    = "degrees"
	edges      = "edges"
	triangles  = "triangles"
	stars      = "stars"
	kTriangles = "k-triangles"
	cliques    = "cliques"
)

// QueryNames returns the names that a [Query] may have.
func QueryNames() []string { return []string{degrees, edges, triangles, stars, kTriangles, cliques} }

// Degrees asks for the share of nodes with each degree.
func Degrees() Query { return Query{Name: degrees} }

// Edges asks for the number of edges.
func Edges() Query { return Query{Name: edges} }

// Triangles asks for the number of triangles.
func Triangles() Query { return Query{Name: triangles} }

// Stars asks for the number of ways to pick a node and k ≥ 2 of its neighbours.
func Stars(k int) Query { return Query{stars, k} }

// KTriangles asks for the number of ways to pick k ≥ 2 triangles on one edge.
func KTriangles(k int) Query { return Query{kTriangles, k} }

// Cliques asks for the number of sets of k ≥ 3 nodes that are all joined.
func Cliques(k int) Query { return Query{cliques, k} }

// maxK keeps every sensitivity within the range of a float64.
const maxK = 20

// Check returns an error unless the query is one that the functions above return, with k up to 20.
func (q Query) Check() error {
	least := map[string]int{stars: 2, kTriangles: 2, cliques: 3}[q.Name]
	switch {
	case !slices.Contains(QueryNames(), q.Name):
		return prose.Unknown("query", q.Name, QueryNames())
	case least == 0 && q.K != 0:
		return fmt.Errorf("the query %s takes no k", q.Name)
	case least != 0 && (q.K < least || q.K > maxK):
		return fmt.Errorf("the query %s needs a k from %d to %d, not %d", q.Name, least, maxK, q.K)
	}
	return nil
}

// String gives the query as in "triangles" or "7-stars".
func (q Query) String() string {
	if q.K == 0 {
		return q.Name
	}
	return fmt.Sprintf("%d-%s", q.K, strings.TrimPrefix(q.Name, "k-"))
}

// ParseQuery reads what [Query.String] gives.
func ParseQuery(text string) (Query, error) {
	q := Query{Name: text}
	count, name, found := strings.Cut(text, "-")
	if k, err := strconv.Atoi(count); found && err == nil {
		q = Query{name, k}
		if name == triangles {
			q.Name = kTriangles
		}
	}
	return q, q.Check()
}

// Exact returns the true answer, which is not private.
func (q Query) Exact(ctx context.Context, g *graph.Graph) (Value, error) {
	if err := q.Check(); err != nil {
		return Value{}, err
	}
	if q.Name == degrees {
		return Value{Shares: normalize(stats.DegreeCounts(g))}, nil
	}
	count, err := q.count(ctx, g)
	return Value{Count: count}, err
}

func (q Query) count(ctx context.Context, g *graph.Graph) (*big.Int, error) {
	switch q.Name {
	case edges:
		return integer(g.NumEdges()), nil
	case stars:
		return stats.CountStars(g, q.K), nil
	case kTriangles:
		return stats.CountKTriangles(ctx, g, q.K)
	}
	if q.cliqueSize() == 3 {
		found, err := stats.CountTriangles(ctx, g)
		return big.NewInt(found.Total()), err
	}
	count, err := stats.CountCliques(ctx, g, q.K)
	return big.NewInt(count), err
}

// cliqueSize returns k if the query counts k-cliques, edges and triangles included, and otherwise 0.
func (q Query) cliqueSize() int {
	switch q.Name {
	case edges:
		return 2
	case triangles:
		return 3
	case cliques:
		return q.K
	}
	return 0
}

// Among returns an error unless the query has one of the names. A mechanism refuses other queries with it.
func (q Query) Among(names ...string) error {
	if !slices.Contains(names, q.Name) {
		return fmt.Errorf("it answers %s, not %s", strings.Join(names, ", "), q.Name)
	}
	return nil
}

// UsualUnit returns the unit under which DPGraph studies the query: [Node] for degrees, and [Edge] for counts.
func (q Query) UsualUnit() Unit {
	if q.Name == degrees {
		return Node
	}
	return Edge
}

package testgraph

import (
	"fmt"
	"math/rand/v2"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/table"
)

// Market returns a typed graph with something to learn: n users, 3n items and 4 makers, in that order.
//
// A user is of the class "a" or "b", which its table's column "class" repeats. Its "age" says nothing of that, but
// nine in ten of the items that it rates have the same "style". A "rating" is the user's mood plus the item's
// quality, with little noise. Ratings are timed, and come in runs by one user. The relation "knows" is undirected
// and random, with loops and repeats. Makers have no table, and "items.maker" links most items to one.
// Half the users are for training, and a quarter each for validation and testing.
func Market(n int, seed uint64) *graph.Graph {
	const makers = 4
	rng := random.Seed(seed).Rand()
	users := graph.NodeSet{Name: "users", Nodes: span(0, n)}
	items := graph.NodeSet{Name: "items", Nodes: span(n, 3*n)}
	users.Table = table.Table{Label: "class", Columns: []table.Column{alternating("class", n), normal("age", n, rng)}}
	items.Table.Columns = []table.Column{alternating("style", 3*n), normal("quality", 3*n, rng)}
	sets := []graph.NodeSet{users, items, {Name: "makers", Nodes: span(4*n, makers)}}

	ratings := graph.Relation{Name: "ratings", From: "users", To: "items", Clock: graph.Clock{Column: "time"}}
	rating, times := table.Column{Name: "rating", Kind: table.Real}, table.Column{Name: "time", Kind: table.Integer}
	mood, quality, user := normal("", n, rng).Reals, items.Table.Columns[1].Reals, 0
	for row := range 12 * n {
		if row%3 == 0 {
			user = rng.IntN(n)
		}
		item := 2*rng.IntN(3*n/2) + (user+rng.IntN(10)/9)%2
		ratings.Edges = append(ratings.Edges, graph.Edge{U: int32(user), V: int32(n + item)})
		rating.Reals = append(rating.Reals, mood[user]+quality[item]+0.1*rng.NormFloat64())
		times.Integers = append(times.Integers, int64(row/2))
	}
	ratings.Table.Columns = []table.Column{rating, times}
	knows := graph.Relation{Name: "knows", From: "users", To: "users", Edges: []graph.Edge{{}, {V: 1}, {U: 1}}}
	for range n {
		knows.Edges = append(knows.Edges, graph.Edge{U: int32(rng.IntN(n)), V: int32(rng.IntN(n))})
	}
	maker := graph.Relation{Name: "items.maker", From: "items", To: "makers", Link: true}
	for _, item := range items.Nodes[n/4:] {
		maker.Edges = append(maker.Edges, graph.Edge{U: item, V: int32(4*n + rng.IntN(makers))})
	}

	all := 4*n + makers
	labels := graph.Labels{Of: make([]int32, all), Classes: []string{"a", "b"}}
	split := make([]graph.Role, all)
	for v := range all {
		labels.Of[v] = graph.Unlabeled
		if v < n {
			labels.Of[v], split[v] = int32(v%2), max(graph.Train, graph.Role(v/2%4))
		}
	}
	g := check.Must(check.Must(check.Must(graph.New(all, nil)).WithLabels(labels)).WithSplit(split))
	return check.Must(g.WithRelations(sets, ratings, knows, maker)).WithName(fmt.Sprint("market ", seed))
}

func alternating(name string, rows int) table.Column {
	c := table.Column{Name: name, Kind: table.Category, Levels: []string{"a", "b"}}
	for row := range rows {
		c.Integers = append(c.Integers, int64(row%2))
	}
	return c
}

func normal(name string, rows int, rng *rand.Rand) table.Column {
	c := table.Column{Name: name, Kind: table.Real}
	for range rows {
		c.Reals = append(c.Reals, rng.NormFloat64())
	}
	return c
}

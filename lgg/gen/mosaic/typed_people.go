package mosaic

import (
	"context"
	"fmt"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// findPeople makes each node one of the rows of its private parents and holders, and of theirs. A link within a set,
// such as that to a manager, joins two people and is left out.
func (f *fitting) findPeople() {
	f.people = make([]given.People, len(f.Sets))
	for _, s := range f.parentsFirst() {
		for _, tie := range f.tiesOf(s) {
			holders := holdersOf(tie.pairs, f.sets[s].size(), f.sets[tie.set].size())
			if holders != nil {
				f.people[s] = append(f.people[s], f.peopleAt(tie.set, holders, 2*f.options.MinGroup)...)
			}
		}
		for _, link := range f.linksFrom(s) {
			if r := &f.Relations[link]; !r.oneMode() && f.Sets[s].Public == nil {
				f.people[s] = append(f.people[s], f.peopleAt(r.Sets[1], f.parents(link), 2*f.options.MinGroup)...)
			}
		}
	}
}

// A tie joins the nodes of one set to those of another, many to many.
type tie struct {
	set   int
	pairs []graph.Edge
}

// tiesOf returns those of a private set: its edge lists to other sets, and the tables that link to both it and another.
func (f *fitting) tiesOf(s int) (ties []tie) {
	for i, r := range f.Relations {
		switch edges := f.relations[i].edges; {
		case r.oneMode(), f.Sets[s].Public != nil:
		case !r.Link && r.Sets[0] == s:
			ties = append(ties, tie{r.Sets[1], edges})
		case !r.Link && r.Sets[1] == s:
			ties = append(ties, tie{r.Sets[0], reversed(edges)})
		case r.Sets[1] == s:
			for _, link := range f.linksFrom(r.Sets[0]) {
				other, parents := tie{set: f.Relations[link].Sets[1]}, f.parents(link)
				for _, e := range edges {
					if parents[e.U] != given.None {
						other.pairs = append(other.pairs, graph.Edge{U: e.V, V: parents[e.U]})
					}
				}
				if other.set != s {
					ties = append(ties, other)
				}
			}
		}
	}
	return ties
}

// holdersOf returns whom each of n nodes belongs to, if they have few partners each, as accounts have few holders.
// That is the partner who holds the most. It returns nil if they have over three on average, as films have viewers.
func holdersOf(pairs []graph.Edge, n, partners int) []int32 {
	const few = 3
	pairs = distinct(pairs, true)
	holdings, holders, held := make([]int, partners), slices.Repeat([]int32{given.None}, n), 0
	for _, e := range pairs {
		holdings[e.V]++
	}
	for _, e := range pairs {
		held += int(oneIf(holders[e.U] == given.None))
		if holders[e.U] == given.None || holdings[e.V] > holdings[holders[e.U]] {
			holders[e.U] = e.V
		}
	}
	if len(pairs) > few*held {
		return nil
	}
	return holders
}

// peopleAt returns whom some rows are about, given the node of a set at which each is. It leaves out any list with
// fewer than least people, in which no group of MinGroup could be told from the rest.
func (f *fitting) peopleAt(s int, nodes []int32, least int) (people given.People) {
	if f.Sets[s].Public != nil {
		return nil
	}
	lists := given.People{nodes}
	for _, owners := range f.people[s] {
		lists = append(lists, gathered(owners, nodes))
	}
	for _, list := range lists {
		named := slices.DeleteFunc(upTo(len(list)), func(row int32) bool { return list[row] == given.None })
		if (given.People{list}).Crowd().Reaches(least, named) {
			people = append(people, list)
		}
	}
	return people
}

// peopleOn returns whom some edges of a relation are about. If neither end has people enough for two groups, those
// count that have enough for one.
func (f *fitting) peopleOn(r *relation, edges []graph.Edge) (people given.People) {
	ends := endsOf(edges)
	for least := 2 * f.options.MinGroup; people == nil && least > 0; least -= f.options.MinGroup {
		people = slices.Concat(f.peopleAt(r.Sets[0], ends[0], least), f.peopleAt(r.Sets[1], ends[1], least))
	}
	return people
}

// checkSmallSets refuses a graph whose private sets are all under MinGroup, unless it is public. It tells of each
// other set that is too small to count as people.
func (f *fitting) checkSmallSets(ctx context.Context) error {
	k, largest := f.options.MinGroup, -1
	var small []string
	for s, m := range f.Sets {
		if m.Public != nil {
			continue
		}
		size := f.sets[s].size()
		isParent := func(r relation) bool { return r.Link && r.Sets[1] == s && !r.oneMode() }
		if size < k || size < 2*k && slices.ContainsFunc(f.Relations, isParent) {
			small = append(small, prose.Quote(m.Name)+" has "+prose.Count(size, "row"))
		}
		largest = max(largest, size)
	}
	if largest >= 0 && largest < k && !f.original.Public() {
		return fmt.Errorf("%s, too few for one group of min_group = %d", prose.Joined(small), k)
	}
	for _, one := range small {
		progress.Notice(ctx, one+", too few to count as people, so the rows that point at one of them are not hidden "+
			"as one person's. If it holds no secret, declare it public = true, and it is copied.")
	}
	return nil
}

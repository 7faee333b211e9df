package columns

// This file finds a synthetic row for each group of rows that name one target.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/table"
)

// An aiming gives rows their targets. Only a row that has a name in the key can be one.
type aiming struct {
	key table.Column
	g   *graph.Graph
	rng *rand.Rand

	targets []int // Of each row, or -1.
	named   []bool
}

func newAiming(key table.Column, g *graph.Graph, rng *rand.Rand) *aiming {
	return &aiming{key, g, rng, slices.Repeat([]int{-1}, key.Len()), make([]bool, key.Len())}
}

func (a *aiming) isFree(v int) bool { return a.key.Has(v) && !a.named[v] }

func (a *aiming) point(v, target int) { a.targets[v], a.named[target] = target, true }

// pair has so many pairs of rows name each other, of which a share are neighbours as far as the edges allow.
func (a *aiming) pair(rows []int, pairs int, near float64) {
	open := make([]bool, len(a.targets))
	for _, v := range rows {
		open[v] = a.isFree(v)
	}
	join := func(u, v int) {
		a.point(u, v)
		a.point(v, u)
		open[u], open[v] = false, false
		pairs--
	}
	apart := pairs - int(math.Round(near*float64(pairs)))
	for i := 0; i < len(rows) && pairs > apart; i++ {
		around := a.g.Neighbors(rows[i])
		if at := slices.IndexFunc(around, func(u int32) bool { return open[u] }); at >= 0 && open[rows[i]] {
			join(rows[i], int(around[at]))
		}
	}
	left := slices.DeleteFunc(slices.Clone(rows), func(v int) bool { return !open[v] })
	for ; pairs > 0 && len(left) > 1; left = left[2:] {
		join(left[0], left[1])
	}
}

// befriend gives groups targets to which a share of their rows are neighbours, as far as the edges allow. The groups
// from a given one on may exchange their rows for that. So many come first whose target is among them. It returns
// the groups that it found no target for, and how many of those are such.
func (a *aiming) befriend(groups [][]int, firstLoose, heads int, t ties) (left [][]int, headsLeft int) {
	class := slices.Repeat([]int{-1}, len(a.targets)) // The groups that each row may still join.
	for i, group := range groups {
		for _, v := range group {
			class[v] = min(i, firstLoose)
		}
	}
	trees, loose := newForest(len(class)), slices.Concat(groups[firstLoose:]...)
	chosen, lacking, due := make([]int, len(groups)), make([]int, len(groups)), 0.0
	for i, group := range groups {
		from, others := group, len(group)
		if i >= firstLoose {
			from = loose
		}
		if i < heads {
			others--
		}
		due += t.Near * float64(others)
		mayJoin := func(v, target int) bool {
			mayLead := i >= heads || class[target] == class[v]
			return class[v] == min(i, firstLoose) && mayLead && (!t.Acyclic || trees.root(target) != v)
		}
		target, friends := a.wellPlaced(from, min(others, int(math.Round(due))), mayJoin)
		due -= float64(len(friends))
		if i < heads && target >= 0 {
			friends = append(friends, target)
		}
		for _, v := range friends {
			a.point(v, target)
			class[v], trees[v] = -1, target
		}
		chosen[i], lacking[i] = target, len(group)-len(friends)
	}
	isPlaced := func(v int) bool { return class[v] < 0 }
	loose = slices.DeleteFunc(loose, isPlaced)
	a.rng.Shuffle(len(loose), func(i, j int) { loose[i], loose[j] = loose[j], loose[i] })
	for i, group := range groups {
		if i < firstLoose {
			group = slices.DeleteFunc(group, isPlaced)
		} else {
			group, loose = loose[:lacking[i]], loose[lacking[i]:]
		}
		if chosen[i] < 0 {
			left = append(left, group)
			if i < heads {
				headsLeft++
			}
			continue
		}
		for _, v := range group {
			a.point(v, chosen[i])
		}
	}
	return left, headsLeft
}

// lead gives each of the first so many groups one of its own rows as its target, and returns the other groups.
func (a *aiming) lead(groups [][]int, heads int) (left [][]int) {
	for i, group := range groups {
		at := slices.IndexFunc(group, a.isFree)
		if i >= heads || at < 0 {
			left = append(left, group)
			continue
		}
		for _, v := range group {
			a.point(v, group[at])
		}
	}
	return left
}

// wellPlaced tries some neighbours of some rows as a target. It returns the first that has the wanted number of
// neighbours who may join it, or else the one with the most, and those. It returns -1 if none has any.
func (a *aiming) wellPlaced(rows []int, wanted int, mayJoin func(v, target int) bool) (target int, friends []int) {
	const tries = 100
	target = -1
	for try := 0; try < tries && len(friends) < wanted; try++ {
		around := a.g.Neighbors(rows[a.rng.IntN(len(rows))])
		if len(around) == 0 {
			continue
		}
		candidate := int(around[a.rng.IntN(len(around))])
		if !a.isFree(candidate) || a.g.Degree(candidate) <= len(friends) {
			continue
		}
		var found []int
		for _, v := range a.g.Neighbors(candidate) {
			if mayJoin(int(v), candidate) && len(found) < wanted {
				found = append(found, int(v))
			}
		}
		if len(found) > len(friends) {
			target, friends = candidate, found
		}
	}
	return target, friends
}

// A forest has for each row one above it, or itself.
type forest []int

func newForest(n int) forest { return table.AllRows(n) }

// root halves the path that it follows.
func (f forest) root(v int) int {
	for f[v] != v {
		f[v] = f[f[v]]
		v = f[v]
	}
	return v
}

// aim gives each group a random target. As far as the nodes allow, that is
// one which no other row names, and which is not in the group.
func (a *aiming) aim(groups [][]int) {
	free := slices.DeleteFunc(a.rng.Perm(len(a.targets)), func(v int) bool { return !a.isFree(v) })
	groupOf := make([]int, len(a.targets)) // From 1.
	for i, group := range groups {
		for _, v := range group {
			groupOf[v] = i + 1
		}
	}
	for i := 0; i < len(groups) && i < len(free); i++ {
		for try := 0; try < 20 && groupOf[free[i]] == i+1; try++ {
			if j := a.rng.IntN(len(free)); j > i || groupOf[free[i]] != j+1 {
				free[i], free[j] = free[j], free[i]
			}
		}
	}
	for i := 0; i < len(groups) && len(free) > 0; i++ {
		for _, v := range groups[i] {
			a.point(v, free[i%len(free)])
		}
	}
}

// breakCycles leaves no chain that comes back to its start, and no row that names itself unless that is allowed. For
// each cycle, all who name one of its rows get a new target, which leads to no cycle. If there is no such row to be
// had, one row names nobody or, if allowed, itself.
func (a *aiming) breakCycles(maySelf bool) {
	namers := make([][]int, len(a.targets))
	for v, target := range a.targets {
		if target == v && !maySelf {
			a.targets[v] = -1
		} else if target >= 0 {
			namers[target] = append(namers[target], v)
		}
	}
	onCycle, leadsTo := given.Cycles(a.targets, false)
	free := make([][]int, len(onCycle)+1) // By the cycle that they lead to, from -1.
	for _, v := range a.rng.Perm(len(a.targets)) {
		if a.isFree(v) {
			free[leadsTo[v]+1] = append(free[leadsTo[v]+1], v)
		}
	}
	for i, v := range onCycle {
		switch rooted := free[0]; {
		case len(rooted) > 0:
			for _, u := range namers[v] {
				a.point(u, rooted[0])
			}
			free[0] = append(rooted[1:], v)
		case maySelf:
			a.targets[v] = v
		default:
			a.targets[v] = -1
		}
		free[0] = append(free[0], free[i+1]...)
	}
}

package given

import "slices"

// SortedInto returns the items of each of so many groups, in their order. An item of no group has [None].
// It is a counting sort, in time O(items + groups).
func SortedInto(groups int, items, of []int32) [][]int32 {
	sizes := make([]int32, groups+1)
	for _, item := range items {
		sizes[max(of[item], None)+1]++
	}
	lists, room := make([][]int32, groups), make([]int32, len(items)-int(sizes[0]))
	for group, size := range sizes[1:] {
		lists[group], room = room[:0:size], room[size:]
	}
	for _, item := range items {
		if of[item] >= 0 {
			lists[of[item]] = append(lists[of[item]], item)
		}
	}
	return lists
}

// Members is [SortedInto] for all rows, ascending.
func Members(of []int32, groups int) [][]int32 {
	rows := make([]int32, len(of))
	for row := range rows {
		rows[row] = int32(row)
	}
	return SortedInto(groups, rows, of)
}

// Cycles takes each row's target or [None]. It returns a row of each cycle, and for each row the cycle that it leads
// to, or None. A row that names itself is a cycle only if loops count. Time O(n).
func Cycles[T int | int32](targets []T, loopsCount bool) (onCycle, leadsTo []int) {
	const unseen, onPath = -2, -3
	leadsTo = slices.Repeat([]int{unseen}, len(targets))
	for start := range targets {
		v, end := start, None
		for ; v >= 0 && leadsTo[v] == unseen; v = int(targets[v]) {
			leadsTo[v] = onPath
		}
		if v >= 0 && leadsTo[v] != onPath {
			end = leadsTo[v]
		} else if v >= 0 && (loopsCount || int(targets[v]) != v) {
			end, onCycle = len(onCycle), append(onCycle, v)
		}
		for v = start; v >= 0 && leadsTo[v] == onPath; v = int(targets[v]) {
			leadsTo[v] = end
		}
	}
	return onCycle, leadsTo
}

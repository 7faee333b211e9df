package graphio

// Users and films may both count from 1. This file notices when an edge table's two ends seem to be such sets.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// ErrTwoSets is in the error for an edge table whose sources and targets seem to be two node sets with ids in common.
var ErrTwoSets = errors.New("seem to be two node sets")

// kindsOfNode has a line for each kind of thing, with the words for it. Two on one line may well name one set.
var kindsOfNode = strings.Split(`user uid customer client member person people author student patient viewer reader `+
	`reviewer rater listener player actor employee buyer visitor donor voter developer account card `+
	`artist teacher doctor
	item iid product movie film book isbn song track album anime game recipe video sku asin app joke news
	paper article publication document doc page post question thread tweet story
	business merchant store shop restaurant hotel company firm organization institution school
	venue conference journal
	tag genre term keyword topic category word hashtag skill ingredient
	group club team community committee forum subreddit playlist board
	course class event session order basket invoice transaction
	repo repository project
	location place poi
	drug compound medication medicine
	gene protein
	disease diagnosis`, "\n")

// peers are the words for what one node is to another of its kind.
var peers = strings.Fields("boss manager supervisor mentor referrer parent friend colleague partner neighbor neighbour")

var idWords = strings.Fields("id uid key idx index no nr number code name")

// endsInID recognises userId and account_no, but not user_name.
func endsInID(name string) bool {
	return len(stemOf(name)) < len(wordsOf(name)) && !strings.HasSuffix(normalName(name), "name")
}

// stemOf returns the words of a column's name, less a last one such as "id".
func stemOf(name string) []string {
	words := wordsOf(name)
	if len(words) > 1 && slices.Contains(idWords, words[len(words)-1]) {
		return words[:len(words)-1]
	}
	return words
}

// kindOfNode returns the line of kindsOfNode that ends a column's name, or -1.
func kindOfNode(name string) int {
	stem := stemOf(name)
	if len(stem) == 0 {
		return -1
	}
	last := stem[len(stem)-1]
	return slices.IndexFunc(kindsOfNode, func(line string) bool {
		return slices.ContainsFunc(strings.Fields(line), func(word string) bool {
			return last == word || last == word+"s" || last == word+"id"
		})
	})
}

func nameTwoKinds(a, b string) bool {
	x, y := kindOfNode(a), kindOfNode(b)
	return min(x, y) >= 0 && x != y
}

// nameOneKind recognises the usual names of ends, counterparts such as winner_id and loser_id, and peers.
func nameOneKind(a, b string) bool {
	names := []string{a, b}
	areNumbered := hasCounterparts(names, ordinals) && !isDefaultHeader(names)
	isPeer := func(word string) bool { return slices.Contains(peers, word) }
	hasPeer := slices.ContainsFunc(slices.Concat(wordsOf(a), wordsOf(b)), isPeer)
	return namesUsualEnds(names) || hasCounterparts(names, roles) || areNumbered || hasPeer && !nameTwoKinds(a, b)
}

// checkOneSet refuses to merge the ids of two ends whose names, or else whose ranges, are those of two node sets.
func (r *tableReader) checkOneSet(opening string, options Options) error {
	a, b := "", ""
	if r.header != nil {
		a, b = r.header[r.ends[0]], r.header[r.ends[1]]
	}
	isDeclared := r.schema != nil || konectHeader.MatchString(opening) || snapHeader.MatchString(opening)
	if options.OneMode || isDeclared || nameOneKind(a, b) || idSpace(a) != idSpace(b) {
		return nil
	}
	cause := "their names are those of different things"
	if !nameTwoKinds(a, b) {
		cause = countedApart(r.edges)
	}
	areNumbers := len(r.edges) > 0 && min(r.edges[0].U, r.edges[0].V) >= 0
	if cause == "" && (r.header == nil || !areNumbers) {
		return nil
	}
	ends := [2]*profile{{position: r.ends[0], name: a}, {position: r.ends[1], name: b}}
	switch shared := sharedIDs(r.edges); {
	case shared == 0:
	case cause == "":
		r.note("Took %s and %s as ids of one node set; if they are two, --two-mode keeps them apart.",
			prose.Quote(a), prose.Quote(b))
	default:
		return fmt.Errorf("the columns %s and %s %w, since %s, and %s in both would be merged; set the option "+
			"--two-mode to keep them apart, or --one-mode if they are one set (lgg.TwoMode or lgg.OneMode in Go)",
			ends[0], ends[1], ErrTwoSets, cause, prose.Count(shared, "id"))
	}
	return nil
}

// sharedIDs counts the codes that are both a source and a target.
func sharedIDs(edges []graph.Edge) (shared int) {
	numbers, rank := rankNumbers(edges)
	var ends []uint8
	for _, e := range edges {
		for end, code := range [2]int32{e.U, e.V} {
			at := len(numbers) + int(^code)
			if code >= 0 {
				at = int(rank(code))
			}
			ends = append(ends, make([]uint8, max(0, at+1-len(ends)))...)
			ends[at] |= 1 << end
		}
	}
	return len(filter(ends, func(both uint8) bool { return both == 3 }))
}

// countedApart says why the numbers at the two ends seem to count different things, or returns "". One end
// must use nearly all the numbers up to its last, and the other half as many again. A crawl or a tree can look so
// too, but there the rows run one way, avoid self-loops or come in both directions, far more than by chance.
func countedApart(edges []graph.Edge) string {
	const leastRows, leastIDs = 100, 10
	var least, lastU, lastV int32
	for _, e := range edges {
		least, lastU, lastV = min(least, e.U, e.V), max(lastU, e.U), max(lastV, e.V)
	}
	few, many := int(min(lastU, lastV)), int(max(lastU, lastV))
	if len(edges) < leastRows || least < 0 || few < leastIDs || few > len(edges) || 2*many < 3*few {
		return ""
	}
	uses := [2][]float64{make([]float64, few+1), make([]float64, few+1)}
	pairs, beyond := map[graph.Edge]bool{}, map[int32]bool{}
	var loops, rising, mutual, chance, used float64
	for _, e := range edges {
		for end, number := range [2]int32{e.U, e.V} {
			if int(number) <= few {
				uses[end][number]++
			} else if len(beyond) < few {
				beyond[number] = true
			}
		}
		switch {
		case e.U == e.V:
			loops++
		case int(max(e.U, e.V)) <= few && len(pairs) < 1<<20 && !pairs[e]:
			pairs[e] = true
			mutual += indicator(pairs[graph.Edge{U: e.V, V: e.U}])
		}
		rising += indicator(e.U < e.V)
	}
	for number := range few + 1 {
		chance += uses[0][number] * uses[1][number] / float64(len(edges)) // Self-loops, were the ends independent.
		used += indicator(uses[int(indicator(lastV < lastU))][number] > 0)
	}
	runsOneWay := loops == 0 && (rising == 0 || int(rising) == len(edges))
	if used < 0.9*float64(few) || 2*len(beyond) < few || runsOneWay || loops == 0 && chance > 5 ||
		mutual > 5+2*chance*chance {
		return ""
	}
	return fmt.Sprintf("one counts up to %s and the other to %s", prose.Number(float64(lastU), 0),
		prose.Number(float64(lastV), 0))
}

func indicator(holds bool) float64 {
	if holds {
		return 1
	}
	return 0
}

// areReversed reports whether two names are those of a target and then a source, as to_account and from_account are.
func areReversed(a, b string) bool {
	x, y := wordsOf(a), wordsOf(b)
	_, arePaired := counterparts(a, b, roles)
	for i := 0; arePaired; i++ {
		if x[i] != y[i] {
			return roles[y[i]+"/"+x[i]]
		}
	}
	return false
}

// sourceFirst puts an edge list's links in the order of their names' roles.
func sourceFirst(t *schemafile.Table) {
	if t.IsEdgeList() && areReversed(t.Links[0].Column, t.Links[1].Column) {
		slices.Reverse(t.Links)
	}
}

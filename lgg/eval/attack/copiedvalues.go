package attack

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/result"
	"github.com/lgg-go/lggbench/lgg/table"
)

// mostSharers is the most nodes that share a value which still points to them.
const mostSharers = 4

// namesIn returns the lists of words in a graph that could name a node, by where they stand, in lower case and with single blanks.
func namesIn(g *graph.Graph) map[string][]string {
	t, lists := g.Table(), map[string][]string{}
	if t.ID == "" {
		lists["the ids"] = g.IDs()
	}
	for v := 0; v < len(g.Labels().Of) && t.Label == ""; v++ {
		if name, known := className(g, v); known {
			lists["the labels"] = append(lists["the labels"], name)
		}
	}
	for _, c := range t.Columns {
		if use := t.Use(c); use != table.AsNumber && use != table.AsSplit && c.Kind != table.Boolean {
			lists["the column "+prose.Quote(c.Name)] = slices.DeleteFunc(c.Cells(), func(cell string) bool { return cell == "" })
		}
	}
	for place, list := range lists {
		lists[place] = make([]string, len(list))
		for i, name := range list {
			lists[place][i] = strings.ToLower(strings.Join(strings.Fields(name), " "))
		}
	}
	return lists
}

// copiedNames looks for ids, free text and rare categories anywhere among the synthetic graph's. Numbers
// can meet by chance, so those count only if they are not serial, and a fifth of a list's are there.
func copiedNames(original, synthetic *graph.Graph) Finding {
	f := Finding{Key: "names", Title: "Real ids, names, texts and rare categories that are in the synthetic graph"}
	present, lists := map[string]bool{}, namesIn(original)
	for _, list := range namesIn(synthetic) {
		for _, name := range list {
			present[name] = true
		}
	}
	var places []string
	rare, copied := 0, 0
	for _, place := range slices.Sorted(maps.Keys(lists)) {
		holders, own, found, numbers, largest := map[string]int{}, 0, 0, true, 0.0
		for _, name := range lists[place] {
			holders[name]++
		}
		for name, count := range holders {
			x, err := strconv.ParseFloat(name, 64)
			if numbers, largest = numbers && err == nil, max(largest, math.Abs(x)); count <= mostSharers {
				if own++; present[name] {
					found++
				}
			}
		}
		if numbers && largest < 10*float64(original.NumNodes()) {
			continue
		}
		if rare += own; found > 0 && (!numbers || 5*found >= min(own, synthetic.NumNodes())) {
			copied, places = copied+found, append(places, fmt.Sprintf("%s from %s", prose.Number(float64(found), 0), place))
		}
	}
	if rare == 0 {
		return f.untested("the original has no names, only serial numbers")
	}
	if f.Share, f.Copy, f.Chance = result.Number(float64(copied)/float64(rare)), result.Number(1), result.Number(0); copied > 0 {
		f.Leak = fmt.Sprintf("It holds real ids, names or other values that at most %d nodes have: %s.", mostSharers, prose.Joined(places))
	}
	return f
}

// copiedExtremes looks for the three least and the three greatest values of each column of numbers. One counts
// only if it stands so far from the next that a generator would hardly hit it: 500 times the least step in the column.
func copiedExtremes(original, synthetic *graph.Graph) Finding {
	const fromEachEnd, lonely = 3, 500
	f := Finding{Key: "extremes", Title: "Real nodes' own extreme values that are in the synthetic graph"}
	var names []string
	extremes, copied := 0, 0
	for _, c := range original.Table().Columns {
		other, err := synthetic.Table().Column(c.Name)
		if err != nil || original.Table().Use(c) != table.AsNumber {
			continue
		}
		own, theirs, step, before := sortedNumbers(c), sortedNumbers(other), math.Inf(1), copied
		for i := 1; i < len(own); i++ {
			if own[i] > own[i-1] {
				step = min(step, own[i]-own[i-1])
			}
		}
		for i, x := range own {
			apart := func(j int) bool { return j < 0 || j >= len(own) || math.Abs(own[j]-x) >= lonely*step }
			if (i < fromEachEnd || i >= len(own)-fromEachEnd) && x != 0 && apart(i-1) && apart(i+1) {
				if extremes++; slices.Contains(theirs, x) {
					copied++
				}
			}
		}
		if copied > before {
			names = append(names, c.Name)
		}
	}
	if extremes == 0 {
		return f.untested("no column of numbers that both graphs have has an outlier")
	}
	if f.Share, f.Copy, f.Chance = result.Number(float64(copied)/float64(extremes)), result.Number(1), result.Number(0); copied > 0 {
		f.Leak = fmt.Sprintf("It holds the exact value of %s, in %s.", prose.Count(copied, "real outlier"), prose.List(names))
	}
	return f
}

func sortedNumbers(c table.Column) (values []float64) {
	for v := range c.Len() {
		if x, ok := c.Number(v); ok {
			values = append(values, x)
		}
	}
	slices.Sort(values)
	return values
}

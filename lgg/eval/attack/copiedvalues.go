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
	"github.com/lgg-go/lggbench/lgg/table"
)

// mostSharers is the most nodes that share a value which still points to them.
const mostSharers = 4

// namesIn returns the texts that could name a node, by where they stand, in lower case and with single blanks.
func namesIn(g *graph.Graph) map[string][]string {
	t := g.Table()
	lists := map[string][]string{}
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
			cells := slices.DeleteFunc(c.Cells(), func(cell string) bool { return cell == "" })
			lists["the column "+prose.Quote(c.Name)] = cells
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
	f := Finding{Key: CopiedNames, Title: "Real ids, names, texts and rare categories that are in the synthetic graph"}
	present := map[string]bool{}
	for _, list := range namesIn(synthetic) {
		for _, name := range list {
			present[name] = true
		}
	}
	var places []string
	var rare, copied int
	lists := namesIn(original)
	for _, place := range slices.Sorted(maps.Keys(lists)) {
		counts := map[string]int{}
		for _, name := range lists[place] {
			counts[name]++
		}
		var found tally
		numbers, largest := true, 0.0
		for name, count := range counts {
			x, err := strconv.ParseFloat(name, 64)
			numbers = numbers && err == nil
			largest = max(largest, math.Abs(x))
			if count <= mostSharers {
				found.add(present[name])
			}
		}
		if numbers && largest < 10*float64(original.NumNodes()) {
			continue
		}
		rare += found.trials
		if found.hits > 0 && (!numbers || 5*found.hits >= min(found.trials, synthetic.NumNodes())) {
			copied += found.hits
			places = append(places, prose.Number(float64(found.hits), 0)+" from "+place)
		}
	}
	if rare == 0 {
		return f.untested("the original has no names, only serial numbers")
	}
	const leak = "It holds real ids, names or other values that at most %d nodes have: %s."
	return f.counted(copied, rare, fmt.Sprintf(leak, mostSharers, prose.Joined(places)))
}

// copiedExtremes looks for the three least and the three greatest values of each column of numbers. One counts
// only if it stands so far from the next that a generator would hardly hit it: 500 times the least step in the column.
func copiedExtremes(original, synthetic *graph.Graph) Finding {
	const fromEachEnd, lonely = 3, 500
	f := Finding{Key: CopiedExtremes, Title: "Real nodes' own extreme values that are in the synthetic graph"}
	var names []string
	var copied tally
	for _, c := range original.Table().Columns {
		other, err := synthetic.Table().Column(c.Name)
		if err != nil || original.Table().Use(c) != table.AsNumber {
			continue
		}
		own, theirs := sortedNumbers(c), sortedNumbers(other)
		step := math.Inf(1)
		for i := 1; i < len(own); i++ {
			if own[i] > own[i-1] {
				step = min(step, own[i]-own[i-1])
			}
		}
		before := copied.hits
		for i, x := range own {
			apart := func(j int) bool { return j < 0 || j >= len(own) || math.Abs(own[j]-x) >= lonely*step }
			if (i < fromEachEnd || i >= len(own)-fromEachEnd) && x != 0 && apart(i-1) && apart(i+1) {
				copied.add(slices.Contains(theirs, x))
			}
		}
		if copied.hits > before {
			names = append(names, c.Name)
		}
	}
	if copied.trials == 0 {
		return f.untested("no column of numbers that both graphs have has an outlier")
	}
	leak := "It holds the exact value of " + prose.Count(copied.hits, "real outlier") + ", in " + prose.List(names)
	return f.counted(copied.hits, copied.trials, leak+".")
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

package stats_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/stats"
)

// raphtoryMotifs is what global_temporal_three_node_motif of Raphtory 0.17 gives for CollegeMsg without ties, in a
// window of an hour: three kinds of star and the pairs, each in eight directions, and then the triangles.
var raphtoryMotifs = []float64{
	188671, 131792, 133999, 113329, 132217, 111216, 129537, 245226,
	126920, 75520, 92101, 64530, 85075, 81525, 79634, 161076,
	184574, 132406, 125317, 109891, 157494, 134936, 136859, 277773,
	279133, 156435, 170378, 150324, 150324, 170378, 156435, 279133,
	2670, 2060, 2309, 1662, 1947, 2505, 2605, 2445,
}

// raphtoryOrder names those motifs, as its documentation lists them.
func raphtoryOrder() (names []string) {
	for _, leaves := range [][3]int32{{1, 1, 2}, {1, 2, 1}, {1, 2, 2}, {1, 1, 1}} {
		for ways := range 8 {
			var rows [3]graph.Edge
			for i, leaf := range leaves {
				rows[i] = [2]graph.Edge{{U: leaf}, {V: leaf}}[ways>>(2-i)&1]
			}
			names = append(names, motifName(rows, "→"))
		}
	}
	return append(names, strings.Split("a→b c→b a→c,a→b c→b c→a,a→b b→c a→c,a→b b→c c→a,"+
		"a→b c→a b→c,a→b c→a c→b,a→b a→c b→c,a→b a→c c→b", ",")...)
}

// Raphtory breaks ties by the order of rows. So the rows of each minute are put a second apart, and a row that then
// meets an earlier one is dropped.
func TestTheMotifsOfCollegeMsgAreRaphtorys(t *testing.T) {
	g := realtyped.Open(t, "collegemsg")
	messages := g.Relations()[0]
	var rows []graph.Edge
	var seconds []int64
	inMinute, taken := map[int64]int64{}, map[int64]bool{}
	for row, minute := range messages.Times() {
		if second := minute/1e6 + inMinute[minute]; !taken[second] {
			rows, seconds, taken[second] = append(rows, messages.Edges[row]), append(seconds, second), true
		}
		inMinute[minute]++
	}
	r := check.Must(stats.Of(timedGraph(g.NumNodes(), rows, seconds), ""))
	start := cpuSeconds()
	motifs := check.Must(r.Motifs(t.Context(), time.Hour))
	t.Logf("%.3f s of CPU time", cpuSeconds()-start)
	for i, name := range raphtoryOrder() {
		check.Equal(t, name, motifs.Floats()[slices.Index(motifs.Names(), name)], raphtoryMotifs[i])
	}
}

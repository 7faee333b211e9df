package madeup

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/random"
)

// Club returns the two CSV files of a made-up club, always the same: a table of n members with
// categories, dates, long tails, free text and missing values, and the friendships among them.
func Club(n int) (members, friendships string) {
	towns := []string{"north", "harbour", "east", "hills", "old town", "south", "west", "island", "lighthouse"}
	rng := random.Seed(1).Rand()
	opened := time.Date(2016, 1, 1, 0, 0, 0, 0, time.UTC)
	var table, edges strings.Builder
	table.WriteString("member,email,town,plan,joined,last_seen,age,spent,newsletter\n")
	edges.WriteString("member_a,member_b\n")
	stubs := make([][]int, len(towns)) // Each town's members, each as often as it attracts new friends.
	friends := make([][]int, n)
	ids := rng.Perm(10 * n)
	date := func(day int) string { return opened.AddDate(0, 0, day).Format(time.DateOnly) }
	perhaps := func(share float64, value any) any {
		if rng.Float64() < share {
			return value
		}
		return ""
	}
	for v := range n {
		town := min(len(towns)-2, int(rng.ExpFloat64()*2.2))
		keen := rng.NormFloat64()
		if v%(n/3+1) == n/4 { // Three members live where nobody else does.
			town = len(towns) - 1
		}
		for range int(math.Exp(1 + 0.6*keen)) {
			pool := stubs[town]
			if rng.IntN(5) == 0 || len(pool) == 0 {
				pool = stubs[rng.IntN(len(towns))]
			}
			if len(friends[v]) > 0 && rng.IntN(2) == 0 {
				pool = friends[friends[v][rng.IntN(len(friends[v]))]]
			}
			if len(pool) == 0 {
				continue
			}
			if u := pool[rng.IntN(len(pool))]; u != v && !slices.Contains(friends[v], u) {
				friends[u] = append(friends[u], v)
				friends[v] = append(friends[v], u)
				fmt.Fprintf(&edges, "M%d,M%d\n", ids[u], ids[v])
			}
		}
		stubs[town] = append(stubs[town], slices.Repeat([]int{v}, 1+len(friends[v]))...)
		day := 3000 * v / n
		age := int(max(18, 30+2*float64(town)+9*rng.NormFloat64()))
		level := keen + float64(age-35)/15 + 0.5*rng.NormFloat64()
		plan := []string{"free", "basic", "premium"}[min(2, max(0, int(level+1.1)))]
		spent, statesAge := math.Exp(4.5+level+0.6*rng.NormFloat64()), 0.97
		if plan == "free" {
			statesAge = 0.7
			if rng.IntN(4) > 0 {
				spent = 0
			}
		}
		fmt.Fprintf(&table, "M%d,u%x@example.org,%s,%s,%s,", ids[v], rng.Uint32(), towns[town], plan, date(day))
		lastSeen := date(day + int(float64(3200-day)*rng.Float64()))
		fmt.Fprintf(&table, "%v,%v,%.2f,", perhaps(0.92, lastSeen), perhaps(statesAge, age), spent)
		if keen+rng.NormFloat64() > 0.5 {
			table.WriteString("yes\n")
		} else {
			table.WriteString("no\n")
		}
	}
	return table.String(), edges.String()
}

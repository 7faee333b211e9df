package cohorts_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/cohorts"
	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Four far clouds of 100 points each. The last is one person's, so it cannot be a group by itself.
func TestGroupsFollowTheCloudsAndHaveEnoughPeople(t *testing.T) {
	rng, points := random.Seed(1).Rand(), graph.NewMatrix(400, 2)
	var all, owners []int32
	for v := range int32(400) {
		copy(points.Row(int(v)), []float32{float32(100*(v/100%2)) + rng.Float32(), float32(60*(v/200)) + rng.Float32()})
		all, owners = append(all, v), append(owners, min(v, 300))
	}
	d := cohorts.Division{Points: points, Size: 10, MinGroup: 10, People: given.People{owners}.Crowd()}
	seen, pure := map[int32]bool{}, 0
	for _, group := range d.Divide(all, rng) {
		people, clouds := map[int32]bool{}, map[int32]bool{}
		for _, v := range group {
			seen[v], people[owners[v]], clouds[v/100] = true, true, true
		}
		check.Equal(t, "has ten people", len(people) >= 10, true)
		if len(clouds) == 1 && len(group) < 20 {
			pure += len(group)
		}
	}
	check.Equal(t, "points", len(seen), 400)
	check.Equal(t, "the first and third clouds are in small groups of their own", pure >= 200, true)
}

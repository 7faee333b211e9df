package given_test

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/gen/internal/given"
)

func TestRowsAreAboutAsManyPeopleAsTheirNarrowestEndHas(t *testing.T) {
	payers, payees := []int32{0, 0, 0, 1, 2, given.None}, []int32{1, 2, 3, 3, 3, 0}
	for _, c := range []struct {
		people given.People
		rows   []int32
		want   int
	}{
		{given.People{payers, payees}, []int32{0, 1, 2}, 1},
		{given.People{payers, payees}, []int32{2, 3, 4}, 1},
		{given.People{payers, payees}, []int32{0, 3, 5}, 3},
		{given.People{payees}, []int32{0, 1, 2}, 3},
		{nil, []int32{0, 1}, 2},
	} {
		crowd := c.people.Crowd()
		if !crowd.Reaches(c.want, c.rows) || crowd.Reaches(c.want+1, c.rows) {
			t.Errorf("rows %v are about %d people, want %d", c.rows, crowd.Size(), c.want)
		}
	}
}

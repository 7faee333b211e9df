package result

import (
	"fmt"
	"math"
)

// An Agreement is how far two runs of one experiment gave the same results.
type Agreement struct {
	Same        int      `json:"same"`
	Skipped     int      `json:"skipped"`     // Times and amounts of memory, which no seed fixes.
	Differences []string `json:"differences"` // A sentence for each.
}

// Agreement compares the rows with those of another run. Two numbers are the same if they
// differ by at most tolerance times the larger; two undefined values are, whatever their reasons.
func (rows Rows) Agreement(other Rows, tolerance float64) Agreement {
	type place struct {
		Setting
		method, key string
		seed        uint64
	}
	at := func(r Row) place { return place{r.Setting(), r.Method, r.Metric.Key, r.Seed} }
	a := Agreement{Differences: []string{}}
	differ := func(r Row, was, now any) {
		where := fmt.Sprintf("%s of %s on %v, seed %d", r.Metric.Key, r.Method, r.Setting(), r.Seed)
		a.Differences = append(a.Differences, fmt.Sprintf("%s: was %v, is %v", where, was, now))
	}
	values := map[place]Value{}
	for _, r := range other {
		values[at(r)] = r.Value
	}
	for _, r := range rows {
		now, found := values[at(r)]
		delete(values, at(r))
		was := r.Value
		margin := tolerance * max(math.Abs(was.number), math.Abs(now.number))
		switch {
		case !found:
			differ(r, was, "missing")
		case r.Metric.Aspect == Scalability && r.Metric.Unit != "":
			a.Skipped++
		case was.defined != now.defined || math.Abs(was.number-now.number) > margin:
			differ(r, was, now)
		default:
			a.Same++
		}
	}
	for _, r := range other {
		if _, extra := values[at(r)]; extra {
			differ(r, "missing", r.Value)
		}
	}
	return a
}

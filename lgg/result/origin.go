package result

import (
	"fmt"
	"slices"
	"strings"
)

// Origin says in a few sentences where the rows come from: the digests of their data and of
// lgg, the methods and measures with their options, the limits, the seeds, the backend and the hardware.
func (rows Rows) Origin() (sentences []string) {
	say := func(what string, field func(Row) string) {
		values := slices.DeleteFunc(distinct(rows, field), func(s string) bool { return s == "" })
		if len(values) > 0 {
			sentences = append(sentences, what+": "+strings.Join(values, "; ")+".")
		}
	}
	say("Data", func(r Row) string { return strings.TrimSpace(fmt.Sprintf("%s %.12s", r.Graph, r.Origin.Data)) })
	say("Methods", func(r Row) string { return r.Method })
	say("Measures", func(r Row) string { return r.Origin.Measure })
	say("Limits", func(r Row) string { return r.Origin.Limits })
	say("Seeds", func(r Row) string { return fmt.Sprint(r.Seed) })
	say("lgg", func(r Row) string { return fmt.Sprintf("%.12s", r.Origin.Version) })
	say("Backend", func(r Row) string { return r.Origin.Backend })
	say("Hardware", func(r Row) string { return r.Origin.Hardware })
	return sentences
}

package graphio

import (
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// noteDoubtfulIDs points out ids that may be slips: two that look alike, or a
// few words among numbers. Ids are text, so none is changed.
func (d *draft) noteDoubtfulIDs() {
	var words []string
	for _, id := range d.ids {
		if !isInteger(id) {
			words = append(words, id)
		}
	}
	if words == nil || d.schema != nil {
		return
	}
	if 4*len(words) <= d.n {
		d.note("The ids are whole numbers but for %s.", prose.List(words))
	}
	seen := make(map[string]string, d.n)
	for _, id := range d.ids {
		look := strings.ToLower(strings.TrimSpace(norm.NFKC.String(id)))
		look = strings.TrimSuffix(strings.TrimRight(look, "."), ".0")
		if other, alike := seen[look]; alike {
			d.note("The ids %+q and %+q look alike, and are two nodes.", other, id)
			return
		}
		seen[look] = id
	}
}

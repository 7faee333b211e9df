package dp

import (
	"fmt"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// Show gives a notebook what is spent and left, and the cost of each release. It leaves out the answers,
// and the mechanisms' options, which may hold facts of the graph. The [Statement] has those.
func (l *Ledger) Show() []any {
	s, err := l.Statement()
	if err != nil {
		return []any{err}
	}
	type row struct {
		Name      string
		Query     Query
		Mechanism string
		Cost      Guarantee
	}
	var rows []row
	for _, e := range s.Releases {
		mechanism, _, _ := strings.Cut(e.Mechanism, "(")
		rows = append(rows, row{e.Name, e.Query, mechanism, e.Guarantee})
	}
	if rows == nil {
		return []any{s.summary()}
	}
	return []any{s.summary(), rows}
}

// summary counts the releases, and gives the totals.
func (s Statement) summary() string {
	ledger := Ledger{name: s.Name, practice: s.Practice}
	heading := "T" + ledger.title()[1:] + " holds " + prose.Count(len(s.Releases), "release") + "."
	return strings.Join(append([]string{heading}, s.Totals()...), "\n")
}

// Show gives a notebook the budget's size and how much of it is taken, and nothing of its noise.
func (b *Budget) Show() []any {
	if b.amount == nil {
		return []any{"An empty budget."}
	}
	unit := "ε"
	if b.accountant != Pure {
		unit = "ρ"
	}
	return []any{fmt.Sprintf("A budget of %s = %.4g, of which %.0f%% is spent or given to parts.",
		unit, approximately(b.amount), 100*approximately(b.taken))}
}

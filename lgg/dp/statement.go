package dp

import (
	"fmt"
	"math"
	"math/big"
	"slices"
	"strings"
	"time"

	"github.com/lgg-go/lggbench/lgg/dp/noise"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// A Statement is what a [Ledger] holds at one moment.
type Statement struct {
	Name     string    `json:"name"`
	Practice bool      `json:"practice"`
	Accounts []Account `json:"accounts"` // For each unit with a budget or a release.
	Releases []Entry   `json:"releases"`
}

// An Account is the sum of the releases for one unit.
type Account struct {
	Spent  Guarantee  `json:"spent"`
	Budget *Guarantee `json:"budget"` // Nil if none is set.
	Left   *Guarantee `json:"left"`   // Likewise.
}

// String says what is spent and what is left.
func (a Account) String() string {
	if a.Budget == nil {
		return fmt.Sprintf("Spent %v, with no budget set.", a.Spent)
	}
	return fmt.Sprintf("Spent %v, of a budget of %s; %s is left.", a.Spent, a.Budget.amounts(), a.Left.amounts())
}

// An Entry is one release in a ledger.
type Entry struct {
	Name      string    `json:"name"`
	Query     Query     `json:"query"`
	Mechanism string    `json:"mechanism"`
	Guarantee Guarantee `json:"guarantee"`
	Time      time.Time `json:"time"`   // When it was charged.
	Answer    *Answer   `json:"answer"` // Nil for a graph, and until it is finished.

	File     string `json:"file,omitempty"`     // The copy of a graph, in the ledger's folder.
	Streamed bool   `json:"streamed,omitempty"` // Whether a graph was written out, with no copy kept.
}

// Statement reads the ledger.
func (l *Ledger) Statement() (Statement, error) {
	b, err := l.read()
	if err != nil {
		return Statement{}, err
	}
	s := Statement{l.name, l.practice, []Account{}, []Entry{}}
	for _, unit := range []Unit{Edge, Node} {
		if account := b.account(unit); account.Budget != nil || account.Spent.Epsilon > 0 {
			s.Accounts = append(s.Accounts, account)
		}
	}
	for _, release := range b.Releases {
		s.Releases = append(s.Releases, release.Entry)
	}
	return s, nil
}

// Spent returns what the releases for a unit guarantee together. Its ε is 0 if there are none.
func (s Statement) Spent(unit Unit) Guarantee {
	for _, account := range s.Accounts {
		if account.Spent.Unit == unit {
			return account.Spent
		}
	}
	return Guarantee{Unit: unit}
}

// String gives the totals, then the releases.
func (s Statement) String() string {
	lines := []string{"T" + ledgerTitle(s.Name, s.Practice)[1:] + " holds " + prose.Count(len(s.Releases), "release") + "."}
	for _, a := range s.Accounts {
		lines = append(lines, a.String())
	}
	if edge, node := s.Spent(Edge), s.Spent(Node); edge.Epsilon > 0 && node.Epsilon > 0 {
		lines = append(lines, "The node total holds only for a reader who sees no edge release. One who sees both kinds learns of an edge up to the edge ε plus twice the node ε.")
	}
	for _, e := range s.Releases {
		name, value := "unnamed", "charged, but not finished"
		if e.Name != "" {
			name = prose.Quote(e.Name)
		}
		switch {
		case e.Answer != nil:
			value = e.Answer.Value.String()
		case e.File != "":
			value = "kept with the ledger as " + e.File
		case e.Streamed:
			value = "streamed, with no copy kept"
		}
		lines = append(lines, fmt.Sprintf("  %s: %v by %s, %v\n    %s", name, e.Query, e.Mechanism, e.Guarantee, value))
	}
	return strings.Join(lines, "\n")
}

func (b *book) budgetOf(unit Unit) int {
	return slices.IndexFunc(b.Budgets, func(budget Guarantee) bool { return budget.Unit == unit })
}

// spent adds up a unit's releases, exactly.
func (b *book) spent(unit Unit) (epsilon, delta *big.Rat) {
	epsilon, delta = new(big.Rat), new(big.Rat)
	for _, release := range b.Releases {
		if release.Guarantee.Unit == unit {
			epsilon.Add(epsilon, noise.Decimal(release.Guarantee.Epsilon))
			delta.Add(delta, noise.Decimal(release.Guarantee.Delta))
		}
	}
	return epsilon, delta
}

func (b *book) account(unit Unit) Account {
	epsilon, delta := b.spent(unit)
	account := Account{Spent: Guarantee{unit, rounded(epsilon, +1), rounded(delta, +1)}}
	if i := b.budgetOf(unit); i >= 0 {
		left := func(budget float64, spent *big.Rat) float64 {
			return max(0, rounded(spent.Sub(noise.Decimal(budget), spent), -1))
		}
		account.Budget, account.Left = &b.Budgets[i], &Guarantee{unit, left(b.Budgets[i].Epsilon, epsilon), left(b.Budgets[i].Delta, delta)}
	}
	return account
}

// afford returns an [ErrOverdraft] unless the budget covers one more release.
func (b *book) afford(cost Guarantee) error {
	switch left := b.account(cost.Unit).Left; {
	case len(b.Budgets) == 0:
		return nil
	case left == nil:
		return fmt.Errorf("%w, as there is none for %s DP", ErrOverdraft, cost.Unit)
	case cost.Epsilon > left.Epsilon || cost.Delta > left.Delta: // Decimals are ordered as their floats are.
		return fmt.Errorf("%w, as only %s is left", ErrOverdraft, left.amounts())
	}
	return nil
}

// rounded returns the nearest number whose decimal is not below x, for a direction of +1, or not above it, for −1.
func rounded(x *big.Rat, direction int) float64 {
	f := approximately(x)
	for noise.Decimal(f).Cmp(x) == -direction {
		f = math.Nextafter(f, math.Inf(direction))
	}
	return f
}

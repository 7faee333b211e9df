package dp

import (
	"math"
	"strings"
)

// A Statement is what a [Ledger] holds at one moment. It is for the graph's owner.
type Statement struct {
	Name     string      `json:"name"`
	Practice bool        `json:"practice"`
	Rule     Rule        `json:"rule"`
	Budgets  []Guarantee `json:"budgets"`
	// Accounts are true of a reader who sees every release. So there is none for nodes once Void is set.
	Accounts []Account `json:"accounts"`
	// Void is [Node] if there is an edge release beside a node release or a budget for nodes.
	Void     Unit    `json:"void,omitempty"`
	Releases []Entry `json:"releases"`
}

// Statement reads the ledger.
func (l *Ledger) Statement() (Statement, error) {
	f, err := l.read()
	if err != nil {
		return Statement{}, err
	}
	s := Statement{Name: l.name, Practice: l.practice, Rule: f.Rule, Accounts: []Account{}}
	s.Budgets = append([]Guarantee{}, f.Budgets...)
	s.Releases = append([]Entry{}, f.charges(Edge)...)
	for _, unit := range []Unit{Edge, Node} {
		switch {
		case f.budget(unit) == nil && f.charges(unit) == nil:
		case unit == Node && f.nodesExposed():
			s.Void = Node
		default:
			s.Accounts = append(s.Accounts, f.account(unit))
		}
	}
	return s, nil
}

// Spent returns what all the releases together guarantee for a unit. Its ε is 0 if
// there are none, and infinite for nodes if any is an edge release.
func (s Statement) Spent(unit Unit) Guarantee {
	for _, account := range s.Accounts {
		if account.Spent.Unit == unit {
			return account.Spent
		}
	}
	if len(s.Releases) > 0 {
		return Guarantee{Unit: unit, Epsilon: math.Inf(1)}
	}
	return Guarantee{Unit: unit}
}

// Totals returns a sentence for each account, and one on a guarantee that is void.
func (s Statement) Totals() (sentences []string) {
	for _, account := range s.Accounts {
		sentences = append(sentences, account.String())
	}
	if s.Void != "" {
		sentences = append(sentences, "The guarantee for nodes is void, since an edge release hides no node.")
	}
	return sentences
}

// String gives the totals, then the releases.
func (s Statement) String() string {
	lines := []string{s.summary()}
	for _, e := range s.Releases {
		lines = append(lines, e.String())
	}
	return strings.Join(lines, "\n")
}

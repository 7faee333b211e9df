package census

import (
	"errors"
	"fmt"
	"math"
	"slices"
)

// Check refuses a model that [Take] could not have made, and that could not be sampled.
func (m *Model) Check() error {
	if m.Table == nil {
		return errors.New("it has no table")
	}
	if err := m.Table.Check(); err != nil {
		return err
	}
	columns := len(m.Table.Variables())
	if len(m.Activity.Counts) != columns || len(m.Cuts) != columns || len(m.Mixing.Counts) != columns {
		return errors.New("its measurements do not match its columns")
	}
	problems := []error{
		m.Degrees.check(), checkCap(m.Activity.Theta), checkCap(m.Mixing.Theta),
		checkCap(m.Triangles.Tau), m.Triangles.Count.check(1),
	}
	if !(m.Triangles.Rate > 0 && m.Triangles.Rate <= 1) {
		problems = append(problems, fmt.Errorf("it keeps edges at the rate %v", m.Triangles.Rate))
	}
	for i, t := range m.unassignedTraits() {
		problems = append(problems, m.Activity.Counts[i].check(t.groups.count))
		problems = append(problems, m.Mixing.Counts[i].check(t.sides.count+1))
	}
	return firstOf(append(problems, m.Rows.check()))
}

func firstOf(problems []error) error {
	for _, err := range problems {
		if err != nil {
			return err
		}
	}
	return nil
}

func checkCap(theta int) error {
	if theta < 1 || theta > 1<<20 {
		return fmt.Errorf("it has a cap of %d", theta)
	}
	return nil
}

func (x noisy) check(length int) error {
	huge := func(value float64) bool { return !(math.Abs(value) < 1e17) }
	if len(x.Values) != length || !(x.Deviation > 1e-9) || huge(x.Deviation) || slices.ContainsFunc(x.Values, huge) {
		return fmt.Errorf("a measurement is not %d counts with the deviation of their noise", length)
	}
	return nil
}

func (l degreeLaw) check() error {
	next, total := 0, 0.0
	for _, b := range l.Bands {
		if b.From != next || b.To < b.From || b.To > 1<<22 || b.Share < 0 {
			return fmt.Errorf("its band of degrees from %d is unfit", b.From)
		}
		next, total = b.To+1, total+b.Share
	}
	if math.Abs(total-1) > 1e-6 || math.Abs(l.Assortativity) > 1 {
		return errors.New("its degrees are no distribution")
	}
	return nil
}

func (m *rowModel) check() error {
	if m == nil {
		return nil
	}
	problems := []error{checkCap(m.Theta), m.Repeats.check(len(repeatClasses))}
	if m.Directed {
		problems = append(problems, m.Mutual.check(2), m.Lopsided.check(2))
	}
	for _, c := range m.Columns {
		if err := c.checkDomain(); err != nil {
			return err
		}
		problems = append(problems, checkCap(c.Theta), c.Counts.check(c.cells()))
	}
	return firstOf(problems)
}

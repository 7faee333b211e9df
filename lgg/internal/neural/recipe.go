package neural

import "slices"

// A Recipe makes a named array when a program first needs it. A compiled program keeps
// its recipes and serves other sessions, so Make must take all data from its argument.
type Recipe struct {
	Name string
	Make func(Supplier) Array
}

// A Supplier holds the data that a session's recipes read.
type Supplier interface {
	// Release is called between recipes and the run that they were for, to free their scratch memory.
	Release()
}

// Array returns a recipe's array, and makes it if the session does not have it.
func (s *Session) Array(r Recipe) Array {
	if r.Make != nil && s.arrays[r.Name] == nil {
		s.set(r.Name, r.Make(s.Supplier))
		s.made = append(s.made, r.Name)
	}
	return s.array(r.Name)
}

// Invalidate frees all that recipes have made. Call it when the supplier's data has changed.
func (s *Session) Invalidate() { s.freeMade(0, nil) }

// freeMade frees what recipes have made since the first so many, except for some inputs.
func (s *Session) freeMade(first int, keep []input) {
	kept := s.made[:first]
	for _, name := range s.made[first:] {
		if slices.ContainsFunc(keep, func(in input) bool { return in.Name == name }) {
			kept = append(kept, name)
		} else {
			s.free(name)
		}
	}
	s.made = kept
}

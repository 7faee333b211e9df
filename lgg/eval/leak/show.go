package leak

import "slices"

// Show gives a notebook the verdict, and a row for each test.
func (findings Findings) Show() []any {
	type row struct {
		Test         string
		Found        int
		Expected, P  float64
		Result       string
		SmallestSeen string
	}
	var rows []row
	for _, f := range findings {
		r := row{Test: f.Subject, Found: f.Found, Expected: f.Expected, P: f.P, Result: "none found"}
		switch {
		case f.Untested != "":
			r.Result = "not tested: " + f.Untested
		case f.Leak != "":
			r.Result = "leak: " + f.Leak
		}
		if f.Borderline {
			r.Result = "borderline; " + r.Result
		}
		if f.Smallest != nil {
			r.SmallestSeen = f.Smallest.Text
		}
		rows = append(rows, r)
	}
	verdict := "No leak was found, which is no guarantee."
	switch {
	case findings.Leak():
		verdict = "A leak was found."
	case !slices.ContainsFunc(findings, func(f Finding) bool { return f.Untested == "" }):
		verdict = "Nothing could be tested."
	}
	return []any{verdict, rows}
}

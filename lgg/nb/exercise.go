package nb

import "errors"

// SelfCheck tells a student whether an exercise is solved, with a hint if not.
// The cell goes on either way, so that a lesson runs before its stubs are filled in.
func SelfCheck(solved bool, hint string) {
	if solved {
		Show("Correct.")
		return
	}
	Show("Not yet: " + hint)
}

// MustPass is [SelfCheck] for a worked solution: it ends the cell unless the exercise is solved.
func MustPass(solved bool, hint string) {
	if !solved {
		Check(errors.New("the solution fails its check: " + hint))
	}
	SelfCheck(solved, hint)
}

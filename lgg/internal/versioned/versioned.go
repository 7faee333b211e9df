// Package versioned holds the one check of a stored format's version. Every format starts at version 1, and a later
// lgg reads all the earlier versions.
package versioned

import (
	"encoding/json"
	"errors"
	"fmt"
)

// The reasons for which a version is refused.
var (
	ErrNewer     = errors.New("needs a newer lgg")
	ErrNoVersion = errors.New("has no version")
)

// Check refuses a version that is not from 1 to the latest that this lgg knows. The error opens with what.
func Check(what string, version, latest int) error {
	switch {
	case version > latest:
		return fmt.Errorf("%s is of version %d, and %w: this one reads version %d", what, version, ErrNewer, latest)
	case version < 1:
		return fmt.Errorf("%s %w", what, ErrNoVersion)
	}
	return nil
}

// CheckJSON is [Check] for the key "version" of a JSON object. Call it before decoding the rest, to which a later
// version may give any shape. It passes what is not such an object, since decoding will say what is wrong with that.
func CheckJSON(what string, data []byte, latest int) error {
	var head struct{ Version int }
	if json.Unmarshal(data, &head) != nil {
		return nil //nolint:nilerr // See above.
	}
	return Check(what, head.Version, latest)
}

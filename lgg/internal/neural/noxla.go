//go:build !cgo

package neural

import (
	"errors"

	"github.com/gomlx/compute"
)

func openXLA(_, _ string) (compute.Backend, error) {
	return nil, errors.New("this program was built without a C compiler " +
		"(install gcc or clang, unset CGO_ENABLED and build it again)")
}

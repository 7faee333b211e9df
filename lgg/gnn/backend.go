package gnn

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"

	"github.com/gomlx/compute"
	"github.com/gomlx/compute/gobackend"

	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
)

// A device is an open GoMLX backend.
type device struct {
	compute.Backend
	name     string
	fallback error // Why XLA is not in use, if that was not the user's choice.
	told     sync.Once
}

var sharedDevice = sync.OnceValues(openDevice)

// Backend returns the name of what runs the networks: "xla:cpu", "xla:cuda", or
// "go" for GoMLX's pure-Go backend, which gives the same numbers far more slowly.
//
// $GOMLX_BACKEND, if set, decides. Otherwise $LGG_DEVICE is "cpu", the default,
// or "cuda", and names one of the plugins that lgg setup installs. Without a
// usable plugin "cpu" falls back to pure Go, with a notice, and "cuda" is an
// error. The choice holds for the life of the process. Nothing is downloaded.
func Backend(ctx context.Context) (string, error) {
	d, err := currentDevice(ctx)
	if err != nil {
		return "", err
	}
	return d.name, nil
}

func currentDevice(ctx context.Context) (*device, error) {
	d, err := sharedDevice()
	if err == nil && d.fallback != nil {
		d.told.Do(func() {
			progress.Notice(ctx, fmt.Sprintf("Using the pure-Go backend, which is many times slower than XLA, because %v.", d.fallback))
		})
	}
	return d, err
}

func openDevice() (*device, error) {
	if choice := os.Getenv(compute.ConfigEnvVar); choice != "" {
		avoidStaleProducts(choice)
		backend, err := compute.NewWithConfig(choice)
		if err != nil {
			return nil, fmt.Errorf("%s=%s: %w", compute.ConfigEnvVar, choice, err)
		}
		return &device{Backend: backend, name: choice}, nil
	}
	kind := cmp.Or(os.Getenv("LGG_DEVICE"), "cpu")
	if kind != "cpu" && kind != "cuda" {
		return nil, fmt.Errorf("LGG_DEVICE must be cpu or cuda, not %q", kind)
	}
	backend, problem := openPlugin(kind)
	if problem == nil {
		return &device{Backend: backend, name: "xla:" + kind}, nil
	}
	if kind == "cuda" {
		return nil, fmt.Errorf(`CUDA cannot be used, because %w; choose the kernel "Go (lgg, CPU)", or unset LGG_DEVICE`, problem)
	}
	backend, err := gobackend.New("")
	return &device{Backend: backend, name: gobackend.BackendName, fallback: problem}, err
}

func openPlugin(kind string) (compute.Backend, error) {
	dir, err := home.Find()
	if err != nil {
		return nil, err
	}
	if _, err := os.Stat(dir.Plugin(kind)); err != nil || dir.Installed("xla-"+kind) == "" {
		if kind == "cuda" {
			return nil, errors.New("XLA's CUDA plugin is not installed (lgg setup --cuda installs it)")
		}
		return nil, errors.New("XLA's CPU plugin is not installed (lgg setup installs it)")
	}
	avoidStaleProducts(dir.Plugin(kind))
	return openXLA(dir, kind)
}

// avoidStaleProducts turns XNNPACK off in OpenXLA's CPU plugin. With it on, a
// matrix product keeps a packed copy of its right factor for as long as that
// argument's address stays the same. So new weights that land where freed ones
// lay are silently replaced by those.
func avoidStaleProducts(plugin string) {
	if strings.HasSuffix(strings.Split(plugin, ",")[0], "xla_cpu_pjrt.so") {
		addXLAFlag("--xla_cpu_use_xnnpack=false")
	}
}

// addXLAFlag must be called before a plugin loads.
func addXLAFlag(flag string) {
	_ = os.Setenv("XLA_FLAGS", strings.TrimSpace(os.Getenv("XLA_FLAGS")+" "+flag)) // It fails only on a malformed name.
}

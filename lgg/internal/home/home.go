// Package home names everything in the one folder that lgg writes to.
package home

import (
	"fmt"
	"os"
	"path/filepath"
)

// A Dir is the absolute path of lgg's folder.
type Dir string

// Find returns $LGG_HOME, or else lgg in the user's cache folder. It creates nothing.
func Find() (Dir, error) {
	path := os.Getenv("LGG_HOME")
	if path == "" {
		cache, err := os.UserCacheDir()
		if err != nil {
			return "", fmt.Errorf("set LGG_HOME to a folder that lgg may write to: %w", err)
		}
		path = filepath.Join(cache, "lgg")
	}
	path, err := filepath.Abs(path)
	return Dir(path), err
}

// Join returns a path inside the folder.
func (d Dir) Join(elements ...string) string {
	return filepath.Join(append([]string{string(d)}, elements...)...)
}

// Command is the installed copy of the lgg command.
func (d Dir) Command() string { return d.Join("bin", "lgg") }

// Source is the copy of the module that notebook cells import.
func (d Dir) Source() string { return d.Join("src") }

// Store holds the results of experiments.
func (d Dir) Store() string { return d.Join("store") }

// Datasets holds the files of named datasets, a folder for each.
func (d Dir) Datasets() string { return d.Join("datasets") }

// Packages holds the wheels that make up the XLA plugin of a device, "cpu" or "cuda".
func (d Dir) Packages(device string) string { return d.Join("xla-"+device, "packages") }

// Plugin is the shared library of the XLA plugin of a device.
func (d Dir) Plugin(device string) string {
	if device == "cuda" {
		return filepath.Join(d.Packages(device), "jax_plugins", "xla_cuda13", "xla_cuda_plugin.so")
	}
	return filepath.Join(d.Packages(device), "xla_plugins", "xla_cpu_pjrt", "xla_cpu_pjrt.so")
}

// Marker is the file that set-up writes last, once a part is whole. It holds the part's version.
func (d Dir) Marker(part string) string { return d.Join("installed", part) }

// Installed returns the version of a part, or "" if set-up has not finished it.
func (d Dir) Installed(part string) string {
	version, _ := os.ReadFile(d.Marker(part))
	return string(version)
}

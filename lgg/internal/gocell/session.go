// Package gocell builds a notebook's cells, and completes and explains the names in them.
//
// gonb joins a cell and all earlier declarations into one program, and runs goimports and go build on it. This
// package stands in for those two, so that a cell pays only for what it uses, and its mistakes are named.
package gocell

import (
	"os"
	"path/filepath"
)

// A Session is the state that a kernel shares with the tools which gonb starts.
type Session struct {
	Folder  string // Private, and gone when the kernel ends.
	Library string // The installed source of lgg's module.
	Go      string // The real go command.
	Tools   string // The folder of its compiler and linker.
}

// The files of a session's folder.
const (
	cellFile      = "cell.txt"  // The code of the cell that is running.
	historyFile   = "history"   // The code of all cells before it.
	programFile   = "program"   // All declarations, as of the latest cell.
	workspaceFile = "workspace" // The path of gonb's module.
)

// Environment returns the variables from which [FromEnvironment] makes the session again.
func (s Session) Environment() []string {
	return []string{
		"LGG_KERNEL_FOLDER=" + s.Folder, "LGG_KERNEL_LIBRARY=" + s.Library,
		"LGG_KERNEL_GO=" + s.Go, "LGG_KERNEL_TOOLS=" + s.Tools,
	}
}

// FromEnvironment returns the session of the kernel that started this process.
func FromEnvironment() Session {
	return Session{
		Folder: os.Getenv("LGG_KERNEL_FOLDER"), Library: os.Getenv("LGG_KERNEL_LIBRARY"),
		Go: os.Getenv("LGG_KERNEL_GO"), Tools: os.Getenv("LGG_KERNEL_TOOLS"),
	}
}

// Begin notes that a cell is about to run, and returns the code that gonb should be given for it.
func (s Session) Begin(code string) (string, error) {
	if err := s.write(historyFile, []byte(s.read(historyFile)+s.read(cellFile)+"\n")); err != nil {
		return "", err
	}
	if cellCommand.MatchString(code) {
		return code, s.write(cellFile, []byte(code))
	}
	code = guardLines(code)
	return guardNames(withMain(code)), s.write(cellFile, []byte(code))
}

// workspace returns the folder in which imports are resolved: gonb's module once a cell has run, and else the library.
func (s Session) workspace() string {
	if folder := s.read(workspaceFile); folder != "" {
		return folder
	}
	return s.Library
}

func (s Session) path(name string) string { return filepath.Join(s.Folder, name) }

// read returns "" for a file that has not been written.
func (s Session) read(name string) string {
	text, _ := os.ReadFile(s.path(name))
	return string(text)
}

func (s Session) write(name string, text []byte) error {
	return os.WriteFile(s.path(name), text, 0o600)
}

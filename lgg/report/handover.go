package report

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// HandOver writes the folder to give away: the files that were evaluated, byte for byte, and their data
// sheet, README.html. The sheet has no figure or value of the original, and a release's depends on the release alone.
//
// It refuses after a leak, if privacy was not tested, if the synthetic graph is not just what its files hold, and if
// those have parts that were not read. The folder must be new, empty or an earlier handover that nobody has
// changed. If anything fails, it stays as it was.
func (r *Report) HandOver(folder string) error { return Handover{Path: folder}.Write(r) }

// A Handover is where [Report.HandOver] writes.
type Handover struct {
	Path  string
	Force bool // Whether to replace an earlier handover's files even if they were changed.
}

// Check refuses, before any test, a folder that cannot be written, or in which the copy would not be alone.
func (h Handover) Check(original, synthetic *graph.Graph) error {
	folder := h.folder(original, synthetic)
	if h.Path == "" {
		return errors.New("there is no path to write to")
	}
	for _, input := range folder.Inputs {
		if sharing.IsWithin(h.Path, input) || sharing.IsWithin(input, h.Path) {
			return fmt.Errorf("%s is not apart from the evaluated files; hand over a folder of its own", h.Path)
		}
	}
	sys.Sweep(h.Path)
	var earlier []string
	if sharing.HoldsSheet(h.Path) {
		earlier = folder.Earlier()
	}
	err := fs.WalkDir(os.DirFS(h.Path), ".", func(name string, _ fs.DirEntry, err error) error {
		isEarlier := func(own string) bool { return own == name || strings.HasPrefix(own, name+"/") }
		if err == nil && name != "." && !slices.ContainsFunc(earlier, isEarlier) {
			return fmt.Errorf("%s holds %s, which is no part of an earlier handover; hand over a folder of its own",
				h.Path, prose.Quote(name))
		}
		return nil // If it is absent, or no folder, the next check knows.
	})
	if err != nil {
		return err
	}
	return folder.Check(sharing.SheetName)
}

func (h Handover) folder(original, synthetic *graph.Graph) owned.Folder {
	inputs := slices.Concat(original.Files().Paths, synthetic.Files().Paths)
	return owned.Folder{Path: h.Path, Force: h.Force, Inputs: inputs, Bare: true}
}

// Write is [Report.HandOver].
func (h Handover) Write(r *Report) error {
	if err := r.checkFitToShare(); err != nil {
		return fmt.Errorf("nothing was handed over: %w", err)
	}
	if err := h.Check(r.original, r.synthetic); err != nil {
		return err
	}
	sheet, err := r.sheet()
	if err != nil {
		return err
	}
	// The sheet goes first, so that whatever a kill leaves is known as a handover.
	files := []owned.File{{Name: sharing.SheetName, Data: sheet}}
	for _, s := range r.sources {
		files = append(files, owned.File{Name: s.Name, Fill: s.copyTo})
	}
	_, absent := os.Lstat(h.Path)
	err = h.folder(r.original, r.synthetic).Write(files...)
	if err != nil && absent != nil {
		_ = os.Remove(filepath.Clean(h.Path)) // It goes only if it is empty.
	}
	return err
}

func (r *Report) checkFitToShare() error {
	switch {
	case r.Verdict == Leak:
		return errors.New(string(Leak))
	case r.Verdict != NoneFound && r.Verdict != Guaranteed:
		return errors.New(string(NotJudged))
	case r.noSources != nil:
		return fmt.Errorf("%w; save the synthetic graph, read it back with LoadStandIn, and evaluate that", r.noSources)
	case r.ignored != nil:
		return fmt.Errorf("no test has seen part of the files. %s Take that out, and evaluate again",
			strings.Join(r.ignored, " "))
	case r.uncompared != nil:
		return fmt.Errorf("no test could compare part of the copy. %s %s",
			strings.Join(r.uncompared, " "), readBothWhole)
	}
	return nil
}

// copyTo fails if the file is no longer the one that was evaluated.
func (s source) copyTo(w io.Writer) error {
	hash := sha256.New()
	if err := sys.CopyOf(s.path)(io.MultiWriter(w, hash)); err != nil {
		return err
	}
	if fmt.Sprintf("%x", hash.Sum(nil)) != s.SHA256 {
		return errors.New("it has changed since it was evaluated")
	}
	return nil
}

package dp

// A ledger is a folder. Its state is one JSON file, which is only ever replaced whole, and only under the
// lock. Beside it are the key of its fingerprints and noise, and a copy of each graph that was released,
// with its model if that may be published.
//
// A release is known again by its name, its query, its guarantee, the fingerprint of
// its input, and its mechanism's name with the json names and values of the options
// that are set, in the order of their fields. To change any of those is to charge
// an old release anew. A new option is safe, if its zero means what was done before.
//
// A ledger of version 1 has no rule and no graphs. It is read as it is, and becomes version 2 when it next changes.

import (
	"bytes"
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/gofrs/flock"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

const (
	ledgerVersion = 2 // It rises with any new key, which an earlier lgg would drop when it next wrote.
	jsonFile      = "ledger.json"
	keyFile       = "key"
	ledgerSuffix  = ".ledger"
)

// These mean that a ledger's JSON file is damaged or lost, and that its key is lost: see [Ledger.AcceptVersion].
var (
	ErrDamagedLedger = errors.New("nothing can be spent until it is restored")
	ErrLostKey       = errors.New("no longer knows its graph or its releases")
)

// A ledgerFile is the contents of a ledger's JSON file.
type ledgerFile struct {
	Version  int         `json:"version"`
	Rule     Rule        `json:"rule"`
	Budgets  []Guarantee `json:"budgets"`
	Graphs   []identity  `json:"graphs,omitempty"` // The versions of its data, oldest first.
	Releases []record    `json:"releases"`

	onDisk bool
}

// usesKey reports whether anything in the ledger was derived from the ledger's key.
func (f *ledgerFile) usesKey() bool { return len(f.Releases) > 0 || len(f.Graphs) > 0 }

type record struct {
	Entry
	Graph       string `json:"graph"`                  // The fingerprint of its input.
	DataVersion int    `json:"data_version,omitempty"` // Its place among the ledger's graphs, from 1, if it has one.
	Skeleton    string `json:"skeleton,omitempty"`     // If it has none, the fingerprint of its graph's ids and edges.
	Nonce       string `json:"nonce,omitempty"`        // With the key it gives the noise, until the output is kept.
	Code        string `json:"code,omitempty"`         // The digest of the lgg that began a stream.
	Legacy      bool   `json:"first_format,omitempty"` // Whether it was charged to a ledger of version 1.
}

// ledgersFolder keeps real ledgers out of the cache, which may be emptied at any time.
func ledgersFolder(practice bool) (string, error) {
	if !practice && os.Getenv("LGG_HOME") == "" {
		config, err := os.UserConfigDir()
		if err != nil {
			return "", fmt.Errorf("set LGG_HOME to a folder that lgg may keep ledgers in: %w", err)
		}
		return filepath.Join(config, "lgg", "ledgers"), nil
	}
	dir, err := sys.FindHome()
	if practice {
		return dir.Join("practice"), err
	}
	return dir.Join("ledgers"), err
}

// ledgerNamed returns a ledger that need not exist.
func ledgerNamed(name string, practice bool) (*Ledger, error) {
	const longest = 80 // Escaping triples it at worst, and a file's name has 255 bytes.
	if name == "" || len(name) > longest {
		return nil, fmt.Errorf("a ledger's name has from 1 to %d bytes, unlike %s", longest, prose.Quote(name))
	}
	folder, err := ledgersFolder(practice)
	if err != nil {
		return nil, err
	}
	return &Ledger{name, practice, filepath.Join(folder, url.QueryEscape(name)+ledgerSuffix)}, nil
}

// Ledgers returns the names of the real ledgers, or of those for practice.
func Ledgers(practice bool) ([]string, error) {
	folder, err := ledgersFolder(practice)
	if err != nil {
		return nil, err
	}
	entries, err := os.ReadDir(folder)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	names := []string{}
	for _, entry := range entries {
		escaped, isLedger := strings.CutSuffix(entry.Name(), ledgerSuffix)
		name, err := url.QueryUnescape(escaped)
		if isLedger && err == nil && hasAny(filepath.Join(folder, entry.Name()), jsonFile, keyFile) {
			names = append(names, name)
		}
	}
	return names, nil
}

// hasAny reports whether a folder may hold one of the files.
func hasAny(folder string, names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool {
		_, err := os.Stat(filepath.Join(folder, name))
		return !errors.Is(err, fs.ErrNotExist)
	})
}

// whileLocked calls do while it holds the lock of a folder, which it makes if need be. It holds a claim
// too, since on Lustre with localflock, and on NFS with nolock, a lock keeps out only this machine's processes.
func whileLocked(ctx context.Context, folder, title string, do func() error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	_, err := lock.TryLockContext(ctx, 10*time.Millisecond)
	if errors.Is(err, errors.ErrUnsupported) || errors.Is(err, syscall.ENOLCK) {
		return fmt.Errorf("%s cannot be used, since the file system of %s has no locks; "+
			"move the ledgers to one that has, and set LGG_HOME to match", title, folder)
	}
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", title, err)
	}
	defer func() { _ = lock.Unlock() }() // The lock also ends with the process.
	release, err := sys.Claim(ctx, filepath.Join(folder, "claim"))
	if err != nil {
		return fmt.Errorf("waiting for %s: %w", title, err)
	}
	defer release()
	return do()
}

// locked calls do with the current file, while no other writer can.
func (l *Ledger) locked(ctx context.Context, do func(*ledgerFile) error) error {
	return whileLocked(ctx, l.folder, l.title(), func() error {
		f, err := l.read()
		if err != nil {
			return err
		}
		return do(f)
	})
}

// change saves what edit makes of the file, unless it fails.
func (l *Ledger) change(ctx context.Context, edit func(*ledgerFile) error) error {
	return l.locked(ctx, func(f *ledgerFile) error {
		if err := edit(f); err != nil {
			return err
		}
		return l.write(f)
	})
}

// read returns an empty file if there has never been one, and an error if it is damaged or lost.
func (l *Ledger) read() (*ledgerFile, error) {
	path := filepath.Join(l.folder, jsonFile)
	used := hasAny(l.folder, keyFile) // A file is written before its key.
	const releaseBytes = 500
	data, err := sys.ReadJSON(path, releaseBytes)
	switch {
	case errors.Is(err, fs.ErrNotExist) && used && !l.practice:
		return nil, fmt.Errorf("%s is missing, so %s no longer knows what it has spent, and %w from a backup",
			path, l.title(), ErrDamagedLedger)
	case errors.Is(err, fs.ErrNotExist):
		return &ledgerFile{Rule: Sum}, nil
	case errors.Is(err, sys.ErrOverLimit):
		return nil, fmt.Errorf("%w, so it is damaged, and %w", err, ErrDamagedLedger)
	case err != nil:
		return nil, err
	}
	if err := versioned.CheckJSON(path, data, ledgerVersion); errors.Is(err, versioned.ErrNewer) {
		return nil, err
	}
	f, err := parseLedger(data)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, and %w: %w", path, ErrDamagedLedger, err)
	}
	for _, release := range f.Releases {
		if l.practice && release.Answer != nil { // Version 1 did not mark these.
			*release.Answer = release.Answer.marked(Practised)
		}
	}
	return f, nil
}

// parseLedger refuses a key that it does not know: to skip a misspelt "releases" would refund them all.
func parseLedger(data []byte) (*ledgerFile, error) {
	f := &ledgerFile{onDisk: true}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(f); err != nil {
		return nil, prose.JSONError(err)
	}
	switch {
	case !json.Valid(data):
		return nil, errors.New("it goes on after its end")
	case f.Version < 1:
		return nil, versioned.Check("it", f.Version, ledgerVersion)
	case f.Version == 1:
		f.Rule = Sum
		for i := range f.Releases {
			f.Releases[i].Legacy = true
		}
	}
	return f, f.check()
}

func (f *ledgerFile) check() error {
	errs := []error{f.Rule.Check()}
	for _, budget := range f.Budgets {
		if f.Rule == Renyi && budget.Delta == 0 {
			return errors.New("a budget has no δ")
		}
		errs = append(errs, budget.Check())
	}
	for _, release := range f.Releases {
		if release.DataVersion < 0 || release.DataVersion > len(f.Graphs) {
			return errors.New("a release is from a graph that it does not list")
		}
		errs = append(errs, release.check())
	}
	return errors.Join(errs...)
}

// write returns once the ledger would survive a loss of power.
func (l *Ledger) write(f *ledgerFile) error {
	f.Version = ledgerVersion
	data, err := json.Marshal(f)
	if err != nil {
		return err
	}
	if err := sys.WriteBytes(filepath.Join(l.folder, jsonFile), 0o600, append(data, '\n')); err != nil {
		return err
	}
	folder, err := os.Open(l.folder)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// key returns the ledger's key. For a ledger that has not used one it makes one, and the ledger must then be locked.
func (l *Ledger) key(f *ledgerFile) (ledgerKey, error) {
	path := filepath.Join(l.folder, keyFile)
	key, err := sys.ReadFile(path, 1<<20)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case len(key) > 0:
		return key, nil
	case f.usesKey():
		return nil, fmt.Errorf("%s is missing, so %s %w; restore it from a backup, or name the graph "+
			"again with `lgg ledger %s --new-version GRAPH`", path, l.title(), ErrLostKey, l.operands())
	case !f.onDisk:
		if err := l.write(f); err != nil {
			return nil, err
		}
	}
	key = newKey()
	return key, l.writeKey(key)
}

func newKey() ledgerKey { return ledgerKey(rand.Text() + rand.Text()) } // 260 bits.

func (l *Ledger) writeKey(key ledgerKey) error {
	return sys.WriteBytes(filepath.Join(l.folder, keyFile), 0o600, key)
}

package dp

// A ledger is a folder. Its book is one JSON file, which is only ever replaced whole, and only under the
// lock. Beside it are the key of its fingerprints and noise, and a copy of each graph that was released.
//
// A release is known again by its name, its query, its guarantee, the fingerprint of
// its input, and its mechanism's name with the json names and values of the options
// that are set, in the order of their fields. To change any of those is to charge
// an old release anew. A new option is safe, if its zero means what was done before.
//
// A book of version 1 has no rule and no graphs. It is read as it is, and becomes version 2 when it next changes.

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
	"time"

	"github.com/gofrs/flock"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
)

const (
	bookVersion  = 2 // It rises with any new key, which an earlier lgg would drop when it next wrote.
	bookFile     = "ledger.json"
	keyFile      = "key"
	ledgerSuffix = ".ledger"
)

type book struct {
	Version  int         `json:"version"`
	Rule     Rule        `json:"rule"`
	Budgets  []Guarantee `json:"budgets"`
	Graphs   []identity  `json:"graphs,omitempty"` // The versions of its data, oldest first.
	Releases []record    `json:"releases"`

	onDisk bool
}

// usesKey reports whether anything in the book was derived from the ledger's key.
func (b *book) usesKey() bool { return len(b.Releases) > 0 || len(b.Graphs) > 0 }

type record struct {
	Entry
	Graph       string `json:"graph"`                  // The fingerprint of its input.
	DataVersion int    `json:"data_version,omitempty"` // Its place among the book's graphs, from 1, if it has one.
	Skeleton    string `json:"skeleton,omitempty"`     // If it has none, the fingerprint of its graph's ids and edges.
	Nonce       string `json:"nonce,omitempty"`        // With the key it gives the noise, until the output is kept.
	Code        string `json:"code,omitempty"`         // The digest of the lgg that began a stream.
	FirstFormat bool   `json:"first_format,omitempty"` // Whether it was charged to a book of version 1.
}

// ledgersFolder is not in the cache, which may be emptied at any time, unless the ledgers are for practice.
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
		if isLedger && err == nil && hasAny(filepath.Join(folder, entry.Name()), bookFile, keyFile) {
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

// whileLocked calls do while it holds the lock of a folder, which it makes if need be.
func whileLocked(ctx context.Context, folder, title string, do func() error) error {
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(folder, "lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for %s: %w", title, err)
	}
	defer func() { _ = lock.Unlock() }() // The lock also ends with the process.
	return do()
}

// locked calls do with the current book, while no other writer can.
func (l *Ledger) locked(ctx context.Context, do func(*book) error) error {
	return whileLocked(ctx, l.folder, l.title(), func() error {
		b, err := l.read()
		if err != nil {
			return err
		}
		return do(b)
	})
}

// change saves what edit makes of the book, unless it fails.
func (l *Ledger) change(ctx context.Context, edit func(*book) error) error {
	return l.locked(ctx, func(b *book) error {
		if err := edit(b); err != nil {
			return err
		}
		return l.write(b)
	})
}

// read returns an empty book if there has never been one, and an error if it cannot vouch for what there is.
func (l *Ledger) read() (*book, error) {
	path := filepath.Join(l.folder, bookFile)
	used := hasAny(l.folder, keyFile) // A book is written before its key.
	data, err := os.ReadFile(path)
	switch {
	case errors.Is(err, fs.ErrNotExist) && used && !l.practice:
		return nil, fmt.Errorf("%s is missing, so %s no longer knows what it has spent; restore it from a backup",
			path, l.title())
	case errors.Is(err, fs.ErrNotExist):
		return &book{Rule: Sum}, nil
	case err != nil:
		return nil, err
	}
	if err := versioned.CheckJSON(path, data, bookVersion); errors.Is(err, versioned.ErrNewer) {
		return nil, err
	}
	b, err := parseBook(data)
	if err != nil {
		return nil, fmt.Errorf("%s is damaged, and nothing can be spent until it is restored: %w", path, err)
	}
	for _, release := range b.Releases {
		if l.practice && release.Answer != nil { // Version 1 did not mark these.
			*release.Answer = release.Answer.marked(Practised)
		}
	}
	return b, nil
}

// parseBook refuses a key that it does not know: to skip a misspelt "releases" would refund them all.
func parseBook(data []byte) (*book, error) {
	b := &book{onDisk: true}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(b); err != nil {
		return nil, err
	}
	switch {
	case !json.Valid(data):
		return nil, errors.New("it goes on after its end")
	case b.Version < 1:
		return nil, versioned.Check("it", b.Version, bookVersion)
	case b.Version == 1:
		b.Rule = Sum
		for i := range b.Releases {
			b.Releases[i].FirstFormat = true
		}
	}
	return b, b.check()
}

func (b *book) check() error {
	errs := []error{b.Rule.Check()}
	for _, budget := range b.Budgets {
		if b.Rule == Renyi && budget.Delta == 0 {
			return errors.New("a budget has no δ")
		}
		errs = append(errs, budget.Check())
	}
	for _, release := range b.Releases {
		if release.DataVersion < 0 || release.DataVersion > len(b.Graphs) {
			return errors.New("a release is from a graph that it does not list")
		}
		errs = append(errs, release.check())
	}
	return errors.Join(errs...)
}

// write returns once the book would survive a loss of power.
func (l *Ledger) write(b *book) error {
	b.Version = bookVersion
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	if err := sys.WriteBytes(filepath.Join(l.folder, bookFile), 0o600, append(data, '\n')); err != nil {
		return err
	}
	folder, err := os.Open(l.folder)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

var errLostKey = errors.New("restore it from a backup")

// key returns the ledger's key. For a book that has not used one it makes one, and the ledger must then be locked.
func (l *Ledger) key(b *book) (ledgerKey, error) {
	path := filepath.Join(l.folder, keyFile)
	key, err := os.ReadFile(path)
	switch {
	case err != nil && !errors.Is(err, fs.ErrNotExist):
		return nil, err
	case len(key) > 0:
		return key, nil
	case b.usesKey():
		return nil, fmt.Errorf("%s is missing, so %s no longer knows its graph or its releases; %w, or name the graph "+
			"again with `lgg ledger %s --new-version GRAPH`", path, l.title(), errLostKey, shellWord(l.name))
	case !b.onDisk:
		if err := l.write(b); err != nil {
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

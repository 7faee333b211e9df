package dp

// A ledger is a folder. Its book is one JSON file, which is only ever replaced
// whole, and only under the lock. The key beside it makes the book's fingerprints
// of graphs useless to anyone who would test a guess against them.

import (
	"cmp"
	"context"
	"crypto/hmac"
	"crypto/rand"
	"crypto/sha256"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/fnv"
	"io/fs"
	"math"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/gofrs/flock"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/atomicfile"
	"github.com/lgg-go/lggbench/lgg/internal/home"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

const (
	bookVersion  = 1
	bookFile     = "ledger.json"
	ledgerSuffix = ".ledger"
)

type book struct {
	Version  int         `json:"version"`
	Budgets  []Guarantee `json:"budgets"`
	Releases []record    `json:"releases"`
}

type record struct {
	Entry
	Graph string `json:"graph"` // Its fingerprint.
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
	dir, err := home.Find()
	if practice {
		return dir.Join("practice"), err
	}
	return dir.Join("ledgers"), err
}

func ledgerFolder(name string, practice bool) (string, error) {
	const longest = 80 // Escaping triples it at worst, and a file's name has 255 bytes.
	if name == "" || len(name) > longest {
		return "", fmt.Errorf("a ledger's name has from 1 to %d bytes, unlike %s", longest, prose.Quote(name))
	}
	folder, err := ledgersFolder(practice)
	return filepath.Join(folder, url.QueryEscape(name)+ledgerSuffix), err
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
		if name, err := url.QueryUnescape(escaped); isLedger && err == nil {
			names = append(names, name)
		}
	}
	return names, nil
}

// locked calls do with the current book, while no other writer can.
func (l *Ledger) locked(ctx context.Context, do func(*book) error) error {
	if err := os.MkdirAll(l.folder, 0o700); err != nil {
		return err
	}
	lock := flock.New(filepath.Join(l.folder, "lock"))
	if _, err := lock.TryLockContext(ctx, 10*time.Millisecond); err != nil {
		return fmt.Errorf("waiting for %s: %w", l.title(), err)
	}
	defer func() { _ = lock.Unlock() }() // The lock also ends with the process.
	b, err := l.read()
	if err != nil {
		return err
	}
	return do(b)
}

// read returns an empty book if there is none, and an error if there is one that it cannot vouch for.
func (l *Ledger) read() (*book, error) {
	path := filepath.Join(l.folder, bookFile)
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return &book{Version: bookVersion}, nil
	} else if err != nil {
		return nil, err
	}
	var b book
	if err = json.Unmarshal(data, &b); b.Version > bookVersion {
		return nil, fmt.Errorf("%s is of version %d, and needs a newer lgg", path, b.Version)
	}
	if err = cmp.Or(err, b.check()); err != nil {
		return nil, fmt.Errorf("%s is damaged, and nothing can be spent until it is restored: %w", path, err)
	}
	return &b, nil
}

func (b *book) check() error {
	var err error
	if b.Version != bookVersion {
		err = errors.New("it has no version")
	}
	for _, budget := range b.Budgets {
		err = cmp.Or(err, budget.Check())
	}
	for _, release := range b.Releases {
		err = cmp.Or(err, release.Guarantee.Check())
	}
	return err
}

// write returns once the book would survive a loss of power.
func (l *Ledger) write(b *book) error {
	data, err := json.Marshal(b)
	if err != nil {
		return err
	}
	if err := atomicfile.WriteBytes(filepath.Join(l.folder, bookFile), 0o600, append(data, '\n')); err != nil {
		return err
	}
	folder, err := os.Open(l.folder)
	if err != nil {
		return err
	}
	return errors.Join(folder.Sync(), folder.Close())
}

// fingerprint tells graphs apart by their ids, edges and perhaps attributes, however their
// nodes are numbered. It guards against mistakes, not forgery. The ledger must be locked.
func (l *Ledger) fingerprint(g *graph.Graph, attributes bool) (string, error) {
	path := filepath.Join(l.folder, "key")
	key, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		key = []byte(rand.Text())
		err = atomicfile.WriteBytes(path, 0o600, key)
	}
	if err != nil {
		return "", err
	}
	var nodes, edges uint64
	hashes, hash := make([]uint64, g.NumNodes()), fnv.New64a()
	for v := range hashes {
		hash.Reset()
		hash.Write([]byte(g.ID(v)))
		if attributes && g.Label(v) != graph.Unlabeled {
			hash.Write([]byte("\x00" + g.Labels().Classes[g.Label(v)]))
		}
		hashes[v] = scramble(hash.Sum64())
		for j := 0; attributes && j < g.Features().Cols; j++ {
			hashes[v] = scramble(hashes[v] + 1 + uint64(math.Float32bits(g.Features().Row(v)[j])))
		}
		nodes += hashes[v]
	}
	for e := range g.Edges() {
		edges += scramble(hashes[e.U] + hashes[e.V])
	}
	mac := hmac.New(sha256.New, key)
	mac.Write(binary.LittleEndian.AppendUint64(binary.LittleEndian.AppendUint64(nil, nodes), edges))
	return hex.EncodeToString(mac.Sum(nil)[:16]), nil
}

// scramble is the last step of SplitMix64.
func scramble(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

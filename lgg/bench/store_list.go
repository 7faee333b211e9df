package bench

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"time"
)

// A StoreEntry sums up what a store has of one method on one graph, by one version of lgg.
type StoreEntry struct {
	Version string    `json:"version"`
	Graph   string    `json:"graph"`
	Method  string    `json:"method"`
	Cells   int       `json:"cells"`
	Bytes   int64     `json:"bytes"`
	Newest  time.Time `json:"newest"`
}

// Damaged is the method of the [StoreEntry] of files that are no sound record.
const Damaged = "(damaged)"

// List returns what the store holds, in order of graph, method and version.
func (s Store) List() ([]StoreEntry, error) {
	return s.survey(func(Record) bool { return true }, func(string) error { return nil })
}

// Prune deletes the records that selected accepts, and any that are damaged, and returns what it deleted.
func (s Store) Prune(selected func(Record) bool) ([]StoreEntry, error) {
	return s.survey(selected, os.Remove)
}

// recordName matches a record, or with a suffix one that is being written, and nothing else that may lie in the folder.
var recordName = regexp.MustCompile(`^[0-9a-f]{2}/[0-9a-f]{64}\.json(\.\d+)?$`)

// survey sums up the chosen records, having acted on the files of each.
func (s Store) survey(chosen func(Record) bool, act func(path string) error) ([]StoreEntry, error) {
	names, _ := fs.Glob(os.DirFS(s.Dir), "??/*.json*") // The pattern is sound.
	entries, place := []StoreEntry{}, map[StoreEntry]int{}
	for _, name := range names {
		path := filepath.Join(s.Dir, name)
		info, err := os.Stat(path)
		if err != nil || !recordName.MatchString(name) {
			continue
		}
		if filepath.Ext(name) != ".json" && time.Since(info.ModTime()) < time.Minute {
			continue // It may be being written.
		}
		key := StoreEntry{Method: Damaged}
		r, sound := s.read(path)
		if r.Version > recordVersion || sound && !chosen(r) {
			continue
		}
		if sound {
			key = StoreEntry{Version: r.Cell.Source, Graph: r.GraphName, Method: r.Cell.Method}
		}
		bytes := info.Size()
		if synthetic, err := os.Stat(besideRecord(path)); err == nil {
			bytes += synthetic.Size()
		}
		for _, file := range []string{besideRecord(path), path} {
			if err := act(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
				return nil, err
			}
		}
		if _, seen := place[key]; !seen {
			place[key] = len(entries)
			entries = append(entries, key)
		}
		e := &entries[place[key]]
		e.Cells++
		e.Bytes += bytes
		if info.ModTime().After(e.Newest) {
			e.Newest = info.ModTime().UTC()
		}
	}
	slices.SortFunc(entries, func(a, b StoreEntry) int {
		return cmp.Or(cmp.Compare(a.Graph, b.Graph), cmp.Compare(a.Method, b.Method), cmp.Compare(a.Version, b.Version))
	})
	return entries, nil
}

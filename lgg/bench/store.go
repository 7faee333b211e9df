package bench

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/atomicfile"
	"github.com/lgg-go/lggbench/lgg/result"
)

// A Cell is one measure of one stand-in. Its fields are all that determines the result.
type Cell struct {
	Source         string          `json:"source"` // The digest of lgg's code.
	Graph          string          `json:"graph"`  // The digest of the original.
	Method         string          `json:"method"`
	MethodOptions  []string        `json:"method_options,omitempty"`
	Nodes          int             `json:"nodes,omitempty"`
	Seed           uint64          `json:"seed"`
	Concealed      bool            `json:"concealed,omitempty"` // Whether test labels were kept from the method.
	Backend        string          `json:"backend,omitempty"`
	Measure        string          `json:"measure"`
	MeasureOptions json.RawMessage `json:"measure_options,omitempty"`
}

// Hash returns the name under which the cell is stored.
func (c Cell) Hash() string { return hashOf(c) }

func hashOf(v any) string {
	text, _ := json.Marshal(v) // Cells and measurements hold nothing that JSON cannot.
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:])
}

const recordVersion = 1

// A Record is a cell's result as the store keeps it. In the record of a cell
// that failed, every value is undefined and gives the error as its reason.
type Record struct {
	Version      int                  `json:"version"`
	Cell         Cell                 `json:"cell"`
	Measurements []result.Measurement `json:"measurements"`
	Checksum     string               `json:"checksum"` // Of the measurements.
	Finished     time.Time            `json:"finished"`
	Machine      string               `json:"machine"`
}

// A Store is a folder with one JSON file for each finished cell. Files appear by
// rename, so any number of runs may share it and any may be killed.
type Store struct{ Dir string }

func (s Store) path(c Cell) string {
	hash := c.Hash()
	return filepath.Join(s.Dir, hash[:2], hash+".json")
}

// Get returns a cell's record. One that is missing or damaged is not found.
func (s Store) Get(c Cell) (r Record, found bool) {
	data, err := os.ReadFile(s.path(c))
	if err != nil || json.Unmarshal(data, &r) != nil {
		return Record{}, false
	}
	return r, r.Version == recordVersion && r.Cell.Hash() == c.Hash() && r.Checksum == hashOf(r.Measurements)
}

// Put keeps a cell's measurements, readable by the user alone: they describe a graph that may be private.
func (s Store) Put(c Cell, measurements []result.Measurement) error {
	data, err := json.MarshalIndent(Record{
		Version: recordVersion, Cell: c, Measurements: measurements, Checksum: hashOf(measurements),
		Finished: time.Now().UTC(),
		Machine:  fmt.Sprintf("%s/%s, %d cores, %s", runtime.GOOS, runtime.GOARCH, runtime.GOMAXPROCS(0), runtime.Version()),
	}, "", "  ")
	if err != nil {
		return err
	}
	return atomicfile.WriteBytes(s.path(c), 0o600, append(data, '\n'))
}

package install

import (
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// A LayeredCache gives the go command a build cache in two folders, named by their absolute paths: a shared one that
// it only reads, and the user's own. They may be the same. Go's usual cache must be writable, so with it each user of
// a shared installation would compile the library afresh.
//
// A folder holds each output under its id, and a link to it under the id of each action that gives it. The protocol
// is that of "go doc cmd/go/internal/cacheprog".
type LayeredCache struct{ Shared, Own string }

type cacheRequest struct {
	ID                 int64
	Command            string
	ActionID, OutputID []byte
	BodySize           int64
}

type cacheResponse struct {
	ID            int64
	Err           string   `json:",omitempty"`
	KnownCommands []string `json:",omitempty"`
	Miss          bool     `json:",omitempty"`
	OutputID      []byte   `json:",omitempty"`
	Size          int64    `json:",omitempty"`
	DiskPath      string   `json:",omitempty"`
}

// Serve answers a go command that started this process as its GOCACHEPROG, until that ends.
func (c LayeredCache) Serve(in io.Reader, out io.Writer) error {
	requests, responses := json.NewDecoder(in), json.NewEncoder(out)
	answer := cacheResponse{KnownCommands: []string{"get", "put", "close"}}
	for {
		if err := responses.Encode(answer); err != nil {
			return err
		}
		var r cacheRequest
		var body []byte
		err := requests.Decode(&r)
		if err == nil && r.BodySize > 0 {
			err = requests.Decode(&body)
		}
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		switch r.Command {
		case "get":
			answer = c.get(r)
		case "put":
			answer = c.put(r, body)
		default:
			return responses.Encode(cacheResponse{ID: r.ID})
		}
	}
}

func actionLink(folder string, action []byte) string {
	return filepath.Join(folder, hex.EncodeToString(action)+"-action")
}

func (c LayeredCache) get(r cacheRequest) cacheResponse {
	for _, folder := range []string{c.Shared, c.Own} {
		name, _ := os.Readlink(actionLink(folder, r.ActionID))
		output, _ := hex.DecodeString(name)
		path := filepath.Join(folder, name)
		if info, err := os.Stat(path); err == nil && len(output) > 0 {
			return cacheResponse{ID: r.ID, OutputID: output, Size: info.Size(), DiskPath: path}
		}
	}
	return cacheResponse{ID: r.ID, Miss: true}
}

func (c LayeredCache) put(r cacheRequest, body []byte) cacheResponse {
	name := hex.EncodeToString(r.OutputID)
	path := filepath.Join(c.Own, name)
	err := os.MkdirAll(c.Own, 0o700) // A compiled cell holds whatever was typed in it.
	if err == nil {
		err = sys.WriteBytes(path, 0o666, body)
	}
	if err == nil {
		err = renameio.Symlink(name, actionLink(c.Own, r.ActionID))
	}
	if err != nil {
		return cacheResponse{ID: r.ID, Err: err.Error()}
	}
	return cacheResponse{ID: r.ID, DiskPath: path}
}

// Trim deletes what was put in the user's own layer over a week ago, as far as it can.
func (c LayeredCache) Trim() {
	if c.Own == c.Shared {
		return
	}
	entries, _ := os.ReadDir(c.Own)
	for _, entry := range entries {
		if info, err := entry.Info(); err == nil && time.Since(info.ModTime()) > 7*24*time.Hour {
			_ = os.Remove(filepath.Join(c.Own, entry.Name()))
		}
	}
}

package install

import (
	"cmp"
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

// Requests as the go command writes them. The ids are single bytes, and the body is "body".
const (
	putBody  = `{"ID":1,"Command":"put","ActionID":"AQ==","OutputID":"Cg==","BodySize":4}` + "\n\n\"Ym9keQ==\"\n"
	getBody  = `{"ID":2,"Command":"get","ActionID":"AQ=="}`
	putEmpty = `{"ID":3,"Command":"put","ActionID":"Ag==","OutputID":"Cw=="}`
	getEmpty = `{"ID":4,"Command":"get","ActionID":"Ag=="}`
)

func ask(t *testing.T, c LayeredCache, request string) cacheResponse {
	t.Helper()
	var out strings.Builder
	check.OK(t, c.Serve(strings.NewReader(request+`{"ID":9,"Command":"close"}`), &out))
	var hello, answer, bye cacheResponse
	lines := json.NewDecoder(strings.NewReader(out.String()))
	check.OK(t, cmp.Or(lines.Decode(&hello), lines.Decode(&answer), lines.Decode(&bye)))
	check.Equal(t, "first and last responses", []cacheResponse{hello, bye},
		[]cacheResponse{{KnownCommands: []string{"get", "put", "close"}}, {ID: 9}})
	return answer
}

func TestAUserReadsBothLayersAndWritesOnlyTheirOwn(t *testing.T) {
	shared := t.TempDir()
	ann, bob := LayeredCache{shared, filepath.Join(t.TempDir(), "new")}, LayeredCache{shared, t.TempDir()}
	check.Equal(t, "before any put", ask(t, ann, getBody), cacheResponse{ID: 2, Miss: true})
	body, empty := filepath.Join(shared, "0a"), filepath.Join(ann.Own, "0b")
	check.Equal(t, "the administrator's put", ask(t, LayeredCache{shared, shared}, putBody),
		cacheResponse{ID: 1, DiskPath: body})
	check.Equal(t, "Ann's put", ask(t, ann, putEmpty), cacheResponse{ID: 3, DiskPath: empty})

	check.Equal(t, "the shared entry", ask(t, bob, getBody),
		cacheResponse{ID: 2, OutputID: []byte{10}, Size: 4, DiskPath: body})
	check.Equal(t, "its contents", string(check.Must(os.ReadFile(body))), "body")
	check.Equal(t, "Ann's entry", ask(t, ann, getEmpty), cacheResponse{ID: 4, OutputID: []byte{11}, DiskPath: empty})
	check.Equal(t, "Ann's entry, for Bob", ask(t, bob, getEmpty), cacheResponse{ID: 4, Miss: true})
	check.Equal(t, "the mode of Ann's folder", check.Must(os.Stat(ann.Own)).Mode().Perm(), 0o700)
}

func TestTrimDeletesOnlyAUsersOldEntries(t *testing.T) {
	shared := t.TempDir()
	admin, user, old := LayeredCache{shared, shared}, LayeredCache{t.TempDir(), t.TempDir()},
		time.Now().AddDate(0, 0, -8)
	for _, c := range []LayeredCache{admin, user} {
		check.OK(t, os.Chtimes(ask(t, c, putBody).DiskPath, old, old))
		ask(t, c, putEmpty)
		c.Trim()
	}
	missed := []bool{ask(t, admin, getBody).Miss, ask(t, user, getBody).Miss, ask(t, user, getEmpty).Miss}
	check.Equal(t, "missed", missed, []bool{false, true, false})
}

func TestAPutThatFailsSaysWhy(t *testing.T) {
	check.Says(t, ask(t, LayeredCache{t.TempDir(), filepath.Join(os.DevNull, "own")}, putBody).Err, "not a directory")
}

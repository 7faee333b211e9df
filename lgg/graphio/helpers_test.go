package graphio_test

import (
	"archive/tar"
	"archive/zip"
	"cmp"
	"compress/gzip"
	"context"
	"encoding/binary"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"
	"testing"
	"testing/fstest"
	"unicode/utf16"

	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

// files is a folder in memory.
type files map[string]string

func (f files) read(name string, options graphio.Options) (*graph.Graph, error) {
	folder := fstest.MapFS{}
	for name, contents := range f {
		folder[name] = &fstest.MapFile{Data: []byte(contents)}
	}
	return graphio.ReadFS(context.Background(), folder, name, options)
}

func (f files) zipped() string {
	var out strings.Builder
	archive := zip.NewWriter(&out)
	for _, name := range slices.Sorted(maps.Keys(f)) {
		check.Must(io.WriteString(check.Must(archive.CreateHeader(&zip.FileHeader{Name: name})), f[name]))
	}
	check.Must(0, archive.Close())
	return out.String()
}

func (f files) tarred() string {
	var out strings.Builder
	archive := tar.NewWriter(&out)
	for name, contents := range f {
		check.Must(0, archive.WriteHeader(&tar.Header{Name: name, Size: int64(len(contents))}))
		check.Must(io.WriteString(archive, contents))
	}
	check.Must(0, archive.Close())
	return out.String()
}

func gzipped(text string) string {
	var out strings.Builder
	w := gzip.NewWriter(&out)
	check.Must(io.WriteString(w, text))
	check.Must(0, w.Close())
	return out.String()
}

func asUTF16(text string) string {
	return string(check.Must(binary.Append(nil, binary.LittleEndian, utf16.Encode([]rune("\ufeff"+text)))))
}

// array returns a NumPy file. A dtype that starts with F is in Fortran's order.
func array(dtype, shape string, data any) string {
	dtype, fortran := strings.CutPrefix(dtype, "F")
	header := fmt.Sprintf("{'descr': '%s', 'fortran_order': %s, 'shape': (%s), }\n", dtype,
		map[bool]string{true: "True", false: "False"}[fortran], shape)
	var order binary.ByteOrder = binary.LittleEndian
	if dtype[0] == '>' {
		order = binary.BigEndian
	}
	return "\x93NUMPY\x01\x00" + string([]byte{byte(len(header)), 0}) + header +
		string(check.Must(binary.Append(nil, order, data)))
}

// outline gives a graph's edges, then its isolated nodes: "a-b 2.5, b-c, d".
func outline(g *graph.Graph) string {
	parts := testgraph.EdgeList(g)
	for v := range g.NumNodes() {
		if g.Degree(v) == 0 {
			parts = append(parts, g.ID(v))
		}
	}
	return strings.Join(parts, ", ")
}

// classes gives each node's class, or "".
func classes(g *graph.Graph) []string {
	names := make([]string, g.NumNodes())
	for v := range names {
		if g.Label(v) != graph.Unlabeled {
			names[v] = g.Labels().Classes[g.Label(v)]
		}
	}
	return names
}

// A reading is a file, and the outline or else the error that it should give.
type reading struct {
	name, text string
	options    graphio.Options
	want, note string
	fails      string
	is         error
}

func checkReadings(t *testing.T, name string, readings []reading) {
	t.Helper()
	for i, r := range readings {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Logf("%.200q", r.text)
			name := cmp.Or(r.name, name)
			g, err := files{name: r.text}.read(name, r.options)
			if r.is != nil {
				check.Is(t, err, r.is)
			}
			if r.is != nil || r.fails != "" {
				check.Fails(t, err, name, r.fails)
				return
			}
			check.OK(t, err)
			check.Equal(t, "graph", outline(g), r.want)
			check.Says(t, strings.Join(g.Notes(), " "), r.note)
		})
	}
}

package graphio

import (
	"context"
	"errors"
	"io/fs"
	"regexp"
	"slices"
)

// A format is a kind of file that holds a graph.
type format struct {
	name       string
	read       func(context.Context, input, Options) (*draft, error)
	binary     bool
	extensions []string
	opening    string // A regular expression that recognises it under any other name.
}

// formats starts with the one for text that no other claims.
var formats = []format{
	{"edgelist", readDelimited, false, nil, ""},
	{"matrix", readMatrix, false, nil, ""},
	{"edgeindex", readEdgeIndex, false, nil, ""},
	{"adjlist", readAdjacencyList, false, []string{".adjlist"}, `^#.*\n# GMT `},
	{"sif", readSIF, false, []string{".sif"}, ""},
	{"parquet", readEdgeTable, true, parquetExtensions, ""},
	{"npz", readNPZ, true, []string{".npz"}, ""},
	{"npy", readNPY, true, []string{".npy"}, ""},
	{"mtx", readMatrixMarket, false, []string{".mtx", ".mm"}, `(?i)^\s*%%?MatrixMarket`},
	{"graphml", readGraphML, false, []string{".graphml"}, `(?s)^\s*(<[?!].*)?<graphml\b`},
	{"gexf", readGEXF, false, []string{".gexf"}, `(?s)^\s*(<[?!].*)?<gexf\b`},
	{"dot", readDOT, false, []string{".dot", ".gv"}, dotOpening},
	{"gml", readGML, false, []string{".gml"}, gmlOpening},
	{"pajek", readPajek, false, []string{".net", ".paj"}, `(?im)^\*vertices\s`},
	{"metis", readMETIS, false, []string{".graph", ".metis"}, ""},
	{"json", readJSON, false, []string{".json", ".jsonl", ".ndjson", ".cyjs"}, jsonOpening},
	{"wikics", readWikiCS, false, nil, ""},
	{"dimacs", readDIMACS, false, []string{".dimacs"}, dimacsOpening},
	{"leda", readLEDA, false, []string{".gw", ".leda"}, `^\s*(#.*\n\s*)*LEDA\.GRAPH\s`},
	{"gdf", readGDF, false, []string{".gdf"}, `(?i)^\s*nodedef>`},
	{"tgf", readTGF, false, []string{".tgf"}, ""},
	{"lgl", readLGL, false, []string{".lgl"}, ""},
	{"schema", readSchema, false, []string{".toml"}, ""},
}

// sayDirection are the formats whose files are undirected unless they say otherwise.
var sayDirection = []string{"mtx", "graphml", "gexf", "dot", "gml", "pajek", "metis", "leda", "lgl"}

// openingSize is how much of a file's start may show its format.
const openingSize = 4096

const gmlOpening = `(?m)^\s*graph\s*\[`

const edgeListHint = "; if this is an edge list, set the option format to edgelist"

// An input is a file that is about to be read, with its text unless its format is binary.
type input struct {
	file
	binary bool
	text   string
	stored []rawColumn // A table that another reader has found in the file.

	encoding textEncoding
}

func (f file) open(ctx context.Context, binary bool, encoding string) (in input, err error) {
	in = input{file: f, binary: binary}
	if !binary {
		in.text, in.encoding, err = f.readEncoded(ctx, encoding)
	}
	return in, err
}

func (in input) opening() string { return in.text[:min(len(in.text), openingSize)] }

// Formats returns the names of the file formats that can be read.
func Formats() []string {
	var names []string
	for _, f := range formats {
		names = append(names, f.name)
	}
	return names
}

func readAny(ctx context.Context, f file, options Options) (*draft, error) {
	info, err := fs.Stat(f.folder, f.name)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return nil, fs.ErrNotExist
	case err != nil:
		return nil, err
	case info.IsDir() && options.Member == "" && f.holdsParts():
		return readEdgeParts(ctx, f, options)
	case info.IsDir():
		folder, _ := fs.Sub(f.folder, f.name) // The name is valid, since it exists.
		return readFolder(ctx, folder, options)
	case f.extension() == ".zip", f.extension() == ".tar":
		folder, err := f.archive(ctx)
		if err != nil {
			return nil, err
		}
		return readFolder(ctx, folder, options)
	case options.Member != "":
		return nil, errors.New("the option member is for an archive or a folder")
	}
	return readFile(ctx, f, options)
}

func readFile(ctx context.Context, f file, options Options) (*draft, error) {
	i := slices.IndexFunc(formats, func(known format) bool {
		return known.name == options.Format || options.Format == "" && slices.Contains(known.extensions, f.extension())
	})
	in, err := f.open(ctx, i >= 0 && formats[i].binary, options.Encoding)
	if err != nil {
		return nil, err
	}
	if i < 0 {
		i = slices.IndexFunc(formats, func(known format) bool {
			return known.opening != "" && regexp.MustCompile(known.opening).MatchString(in.opening())
		})
	}
	if i < 0 {
		if err := refuseForeign(f, in.opening()); err != nil {
			return nil, err
		}
	}
	chosen := formats[max(0, i)]
	d, err := chosen.read(ctx, in, options)
	if err == nil && slices.Contains(sayDirection, chosen.name) {
		d.undirected = !d.directed
	}
	return d, err
}

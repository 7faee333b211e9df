package graphio

import (
	"cmp"
	"context"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/graphio/internal/schemafile"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
)

// maxSchemaSize is the most text that graph.toml or SDV's metadata may have.
const maxSchemaSize = 16 << 20

// sdvName is what SDV calls the metadata beside its tables.
const sdvName = "metadata.json"

// isSDV reports whether a file is the metadata of the Synthetic Data Vault.
func (f file) isSDV(ctx context.Context) bool {
	info, err := fs.Stat(f.folder, f.name)
	if err != nil || f.extension() != ".json" || !info.Mode().IsRegular() || info.Size() > maxSchemaSize {
		return false
	}
	text, _ := f.readText(ctx) // What cannot be read is none.
	return isSDVText(text)
}

func isSDVText(text string) bool {
	start := text[:min(len(text), openingSize)]
	return strings.Contains(start, `"columns"`) && schemafile.SDVMark.MatchString(start)
}

// parseAnySchema reads graph.toml, or SDV's metadata.
func parseAnySchema(f file, text string) (*schemafile.Schema, error) {
	if len(text) > maxSchemaSize {
		return nil, fmt.Errorf("the schema is %w of %d MiB", ErrLimit, maxSchemaSize>>20)
	}
	if strings.HasPrefix(strings.TrimSpace(text), "{") {
		s, err := schemafile.FromSDV(text, f.findSDVTable, setsOfColumns)
		for i := 0; s != nil && i < len(s.Tables); i++ {
			sourceFirst(s.Tables[i])
		}
		return s, err
	}
	return schemafile.Parse(text)
}

// findSDVTable looks beside the metadata, and in a folder data there, for the file that is called after a table.
// The only table may also be called after the metadata, or be the only file.
func (f file) findSDVTable(name string) (string, error) {
	var tables []string
	for _, folder := range []string{".", "data"} {
		entries, _ := fs.ReadDir(f.folder, path.Join(path.Dir(f.name), folder)) // It need not exist.
		for _, entry := range entries {
			if tableExtension.MatchString(entry.Name()) && !auxiliary.MatchString(entry.Name()) {
				tables = append(tables, path.Join(folder, entry.Name()))
			}
		}
	}
	called := func(stem string) []string {
		return filter(tables, func(table string) bool { return file{name: table}.stem() == stem })
	}
	found := called(name)
	if found == nil && name == schemafile.SDVTable {
		if found = called(f.stem()); found == nil {
			found = tables
		}
	}
	if len(found) != 1 {
		return "", fmt.Errorf("the table %s needs one file beside the metadata, such as %s.csv, and has %d",
			prose.Quote(name), name, len(found))
	}
	return found[0], nil
}

// setsOfColumns names the node set of each column of ids. Counterparts, such as sender and recipient, share one.
func setsOfColumns(columns []string) []string {
	return mapped(columns, func(name string) string {
		if slices.ContainsFunc(columns, func(other string) bool { return other != name && nameOneKind(name, other) }) {
			return "nodes"
		}
		return cmp.Or(strings.Join(stemOf(name), "_"), "nodes")
	})
}

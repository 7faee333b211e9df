package main

import (
	"bytes"
	"cmp"
	"encoding/csv"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// writePackages writes the example tables: the public packages in the areas, and
// which imports which, as they are on linux/amd64 without cgo.
func writePackages(folder string) error {
	paths, err := publicPackages()
	if err != nil {
		return err
	}
	since, err := firstReleases()
	if err != nil {
		return err
	}
	packages := [][]string{{"path", "area", "since", "files", "lines", "comment_share", "assembly", "largest_file"}}
	imports := [][]string{{"from", "to"}}
	for _, path := range paths {
		listing, err := listPackage(path)
		if err != nil {
			return err
		}
		var lines, comments, most int
		var largest string
		for _, name := range listing.GoFiles {
			text, err := os.ReadFile(filepath.Join(listing.Dir, name))
			if err != nil {
				return err
			}
			count := bytes.Count(text, []byte{'\n'})
			lines += count
			comments += len(commentLine.FindAll(text, -1))
			if count > most {
				most, largest = count, name
			}
		}
		packages = append(packages, []string{
			path, areaOf(path), since[path], strconv.Itoa(len(listing.GoFiles)), strconv.Itoa(lines),
			fmt.Sprintf("%.2f", float64(comments)/float64(lines)), strconv.FormatBool(listing.SFiles != nil), largest,
		})
		for _, imported := range listing.Imports {
			if slices.Contains(paths, imported) {
				imports = append(imports, []string{path, imported})
			}
		}
	}
	if err := writeCSV(filepath.Join(folder, "packages.csv"), packages); err != nil {
		return err
	}
	return writeCSV(filepath.Join(folder, "imports.csv"), imports)
}

func writeCSV(path string, rows [][]string) error {
	return sys.WriteFile(path, 0o666, func(w io.Writer) error { return csv.NewWriter(w).WriteAll(rows) })
}

var (
	commentLine = regexp.MustCompile(`(?m)^\s*//`)
	apiLine     = regexp.MustCompile(`(?m)^pkg ([\w/]+)`)
)

// firstReleases returns for each package with an API the minor version of Go that first had it.
func firstReleases() (map[string]string, error) {
	since := map[string]string{}
	for minor := 0; ; minor++ {
		release := strings.TrimSuffix(fmt.Sprint("go1.", minor), ".0")
		text, err := os.ReadFile(filepath.Join(build.Default.GOROOT, "api", release+".txt"))
		if minor > 0 && errors.Is(err, fs.ErrNotExist) {
			return since, nil
		} else if err != nil {
			return nil, err
		}
		for _, match := range apiLine.FindAllStringSubmatch(string(text), -1) {
			since[match[1]] = cmp.Or(since[match[1]], strconv.Itoa(minor))
		}
	}
}

package dataset

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/madeup"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/random"
)

const officeSize, bankSize = 150, 800

// ExampleDraw is [ExampleFile] for the made-up typed graphs, whose usual seed is 1. Another seed gives other people
// from the same population, and so shows how far two honest samples differ.
//
// The folder "office" has graph.toml, staff.csv and messages.csv: half a year of messages among 150 people. The
// folder "bank" has graph.toml, customers.csv, accounts.csv, branches.csv, merchants.csv, transfers.csv and
// payments.csv, for 800 customers. To ask for one file, such as "bank/graph.toml", saves its whole folder.
func ExampleDraw(name string, seed uint64) (string, error) {
	example, file, _ := strings.Cut(name, "/")
	folder, err := kept.Do(context.Background(), kept.Key{"example", example, seed},
		func(context.Context) (madeup.Folder, error) { return exampleFolder(example, seed) })
	if err != nil {
		return "", err
	}
	if _, exists := folder[file]; !exists {
		return "", prose.Unknown("example file", file, slices.Sorted(maps.Keys(folder)))
	}
	home, err := sys.FindHome()
	if err != nil {
		return "", err
	}
	if seed != 1 {
		example = fmt.Sprint(example, "-", seed)
	}
	dir := home.Join("examples", example)
	_, err = folder.Write(dir)
	return filepath.Join(dir, file), err
}

func exampleFolder(name string, seed uint64) (madeup.Folder, error) {
	switch src := random.Seed(seed).For(name); name {
	case "office":
		return madeup.Office(officeSize, src), nil
	case "bank":
		return madeup.Bank(bankSize, src), nil
	}
	return nil, prose.Unknown("folder of examples", name, []string{"office", "bank"})
}

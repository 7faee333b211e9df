package nb

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
)

// WriteFiles saves small files typed into a cell, and returns the path of the first. It takes a name and a text
// for each. They go side by side into a folder called toy, inside lgg's own, and only their owner can read them.
func WriteFiles(namesAndTexts ...string) string { return Must(saveFiles(namesAndTexts)) }

func saveFiles(namesAndTexts []string) (string, error) {
	if len(namesAndTexts) == 0 || len(namesAndTexts)%2 == 1 {
		return "", errors.New("nb.WriteFiles takes a name and a text for each file")
	}
	home, err := sys.FindHome()
	if err != nil {
		return "", err
	}
	digest := sha256.Sum256(fmt.Appendf(nil, "%q", namesAndTexts))
	folder := home.Join("examples", fmt.Sprintf("%.8x", digest), "toy")
	for file := range slices.Chunk(namesAndTexts, 2) {
		name, text := file[0], file[1]
		if name != filepath.Base(name) || !filepath.IsLocal(name) {
			return "", fmt.Errorf("nb.WriteFiles takes a file's name, without a folder, and not %s", prose.Quote(name))
		}
		path := filepath.Join(folder, name)
		if saved, absent := os.ReadFile(path); absent == nil && string(saved) == text {
			continue
		}
		if err := sys.WriteBytes(path, 0o600, []byte(text)); err != nil {
			return "", err
		}
	}
	return filepath.Join(folder, namesAndTexts[0]), nil
}

package nb

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestFilesLieSideBySideAndApartFromOthers(t *testing.T) {
	t.Setenv("LGG_HOME", t.TempDir())
	first, second := WriteFiles("a.csv", "1", "b.csv", "2"), WriteFiles("a.csv", "3")
	read := func(path string) string { return string(check.Must(os.ReadFile(path))) }
	beside := filepath.Join(filepath.Dir(first), "b.csv")
	check.Equal(t, "texts", []string{read(first), read(beside), read(second)}, []string{"1", "2", "3"})
	_, err := saveFiles([]string{"a.csv"})
	check.Fails(t, err, "a name and a text")
	_, err = saveFiles([]string{"data/a.csv", "1"})
	check.Fails(t, err, "without a folder")
}

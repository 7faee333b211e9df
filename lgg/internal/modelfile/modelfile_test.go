package modelfile_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/modelfile"
)

func TestOnlyTheSameGeneratorAndVersionAreRead(t *testing.T) {
	kind := modelfile.Kind{Generator: "toy", Version: 1}
	path := filepath.Join(t.TempDir(), "model.json")
	check.OK(t, kind.Write(path, 7))
	var model int
	check.OK(t, kind.Read(path, &model))
	check.Equal(t, "model and generator", []any{model, check.Must(modelfile.Generator(path))}, []any{7, "toy"})
	text := string(check.Must(os.ReadFile(path)))
	for _, c := range [][3]string{
		{`"version": 1`, `"version": 2`, "version 2, and needs a newer lgg"},
		{`"version": 1,`, "", "has no version"},
		{"toy", "other", "a model of other, not of toy"},
		{"lgg generator", "lgg classifier", "not a generator's saved model"},
		{"}", "", "cut short"},
	} {
		check.OK(t, os.WriteFile(path, []byte(strings.Replace(text, c[0], c[1], 1)), 0o600))
		check.Fails(t, kind.Read(path, &model), path, c[2])
	}
}

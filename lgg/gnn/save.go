package gnn

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/lgg-go/lggbench/lgg/internal/kept"
	"github.com/lgg-go/lggbench/lgg/internal/neural"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/prose"
	"github.com/lgg-go/lggbench/lgg/internal/settings"
	"github.com/lgg-go/lggbench/lgg/internal/sys"
	"github.com/lgg-go/lggbench/lgg/internal/versioned"
	"github.com/lgg-go/lggbench/lgg/random"
)

// Version 2 adds the schema, and is written only for a classifier that has one.
const savedFormat, savedVersion = "lgg classifier", 2

// A savedClassifier is the JSON of a classifier's file. It leaves out a model's options
// that are not set, so their defaults are part of the format, as is the order of its weights.
type savedClassifier struct {
	Format       string       `json:"format"`
	Version      int          `json:"version"`
	Model        string       `json:"model"`
	ModelOptions []string     `json:"model_options,omitempty"`
	Options      Options      `json:"options"`
	Classes      []string     `json:"classes"`
	Shift        []float32    `json:"feature_shift,omitempty"`
	Unit         []float32    `json:"feature_unit,omitempty"`
	Shapes       []weightSpec `json:"shapes"`
	Weights      []float32    `json:"weights"`
	Synthetic    bool         `json:"trained_on_synthetic,omitempty"`
	Schema       *schema      `json:"schema,omitempty"`
}

// Save writes the classifier as JSON: its model's name and options, its classes,
// the scaling of its features and its weights, exactly. The [Training] is left out.
// The file is for the user alone to read, since weights can give away the graph that they were trained on.
func (c *Classifier) Save(path string) error {
	version := 1
	if c.schema != nil {
		version = savedVersion
	}
	data, err := json.Marshal(savedClassifier{
		savedFormat, version, c.model.Name(), settings.Assignments(c.model), c.options,
		c.Classes, c.scaler.shift, c.scaler.unit, c.specs, c.weights, c.Synthetic, c.schema,
	})
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return owned.WriteBytes(path, 0o600, append(data, '\n'))
}

// Load reads what [Classifier.Save] wrote. The file holds no code, so its model
// is the first of the given ones that has its name.
func Load(ctx context.Context, path string, models ...Model) (*Classifier, error) {
	data, err := sys.ReadJSON(path, 0)
	if err != nil {
		return nil, err
	}
	c, err := kept.Do(ctx, kept.Key{"restore", data, models}, func(ctx context.Context) (*Classifier, error) {
		return restore(ctx, data, models)
	})
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return c, nil
}

var errDamagedScaling = errors.New("its classes or its scaling are damaged")

func restore(ctx context.Context, data []byte, models []Model) (*Classifier, error) {
	var s savedClassifier
	err := json.Unmarshal(data, &s)
	if s.Format != savedFormat {
		return nil, errors.New("it is not a saved classifier, or is cut short")
	}
	if err := versioned.Check("it", s.Version, savedVersion); err != nil {
		return nil, err
	}
	switch {
	case err != nil:
		return nil, prose.JSONError(err)
	case len(s.Classes) == 0 || (len(s.Unit) == 0) == (s.Schema == nil):
		return nil, errDamagedScaling
	case len(s.Unit) != len(s.Shift) || slices.Contains(s.Unit, 0):
		return nil, errDamagedScaling
	}
	model, err := s.findModel(models)
	if err != nil {
		return nil, err
	}
	if s.Schema != nil && (!ReadsTypes(model) || !s.Schema.valid()) {
		return nil, errors.New("its node sets or relations are damaged")
	}
	return inSession(ctx, model, random.Source{}, func(base *neural.Session) (*Classifier, error) {
		m, err := newModule(base, model, s.Schema, len(s.Unit), len(s.Classes), s.Options)
		if err != nil {
			return nil, err
		}
		sameShape := func(a, b weightSpec) bool { return a.Rows == b.Rows && a.Cols == b.Cols }
		if !slices.EqualFunc(s.Shapes, m.specs, sameShape) || len(s.Weights) != m.parameters.Count() {
			return nil, fmt.Errorf("its weights are not those that %s asks for", model.Name())
		}
		m.scaler = scaler{s.Shift, s.Unit, m.options.Scaling == ScaleRows}
		m.weights = s.Weights
		return &Classifier{Classes: s.Classes, Synthetic: s.Synthetic, module: m}, nil
	})
}

func (s savedClassifier) findModel(models []Model) (model Model, err error) {
	var names []string
	for _, m := range models {
		names = append(names, m.Name())
	}
	i := slices.Index(names, s.Model)
	if i < 0 {
		return nil, prose.Unknown("model", s.Model, names)
	}
	model = models[i]
	if reflect.TypeOf(model).Kind() == reflect.Struct {
		model, err = settings.With(model, s.ModelOptions)
	}
	if err == nil && !slices.Equal(settings.Assignments(model), s.ModelOptions) {
		err = fmt.Errorf("it was saved with the options %q, and the model given is %s", s.ModelOptions, Title(model))
	}
	return model, err
}

package main

import (
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestATypedGraphIsTrainedOnAndPredicted(t *testing.T) {
	workIn(t, nil)
	bank := check.Must(dataset.ExampleDraw("bank/graph.toml", 1))
	other := check.Must(dataset.ExampleDraw("bank/graph.toml", 2))
	trained := callJSON[map[string]any](t, "train", other, "--set=epochs=3", "--test-on", bank, "--save=m.json")
	check.Equal(t, "the default model", trained["model"], "rgcn")
	predicted := callJSON[struct {
		Classes  map[string]string
		Accuracy float64 `json:"test_accuracy"`
	}](t, "predict", "m.json", bank)
	check.Equal(t, "accuracy", any(predicted.Accuracy), trained["test_accuracy"])
	for id := range predicted.Classes {
		check.Equal(t, id+" is a customer", strings.HasPrefix(id, "customers:"), true)
	}

	type report struct {
		Scores map[string]struct {
			RMSE         float64
			HistoricalAP float64 `json:"historical_ap"`
		}
	}
	amounts := callJSON[report](t, "train", bank, "--relation=transfers", "--edge-column=amount", "--set=epochs=40")
	if amounts.Scores["model"].RMSE >= amounts.Scores["overall"].RMSE {
		t.Error("the model of amounts is no better than their mean")
	}
	future := callJSON[report](t, "train", other, "--relation=transfers", "--future-links", "--set=epochs=40",
		"--test-on", bank)
	if future.Scores["model"].HistoricalAP <= future.Scores["edgebank"].HistoricalAP {
		t.Error("the model of future links is no better than EdgeBank")
	}

	for phrase, args := range map[string][]string{
		"several node sets": {"gcn", bank},
		"usage":             {"rgcn"},
		"is mlp, not":       {"gcn", bank, "--future-links"},
		"so name one":       {bank, "--future-links"},
		"give either":       {bank, "--future-links", "--edge-column=amount"},
		"--as needs":        {bank, "--as=sign"},
		"--save keeps only": {bank, "--future-links", "--save=f.json"},
	} {
		_, _, stderr := call(t.Context(), append([]string{"train"}, args...)...)
		check.Says(t, stderr, phrase)
	}
}

package result_test

import (
	"encoding/json"
	"errors"
	"os"
	"slices"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func storedRows() result.Rows {
	return result.Rows{
		{
			Graph: "club", Size: 500, Method: "sw(rewire=0.1)", Title: "Small world", Seed: 1<<64 - 1,
			Measurement: result.Measurement{
				Metric: result.Metric{
					Key: "edge_homophily", Title: "Homophily", Aspect: result.Fidelity, Goal: result.MatchAsPrinted,
					Unit: result.Percent, Decimals: 1, Digits: 2,
				},
				Value: result.Bounded(0.5, 0.25, 0.75),
			},
			RunStatus: result.RunStatus{Status: result.OutOfMemory, Reduced: 250},
			Origin: result.Origin{
				Data: "0123", Version: "4567", Measure: "statistics", Limits: "memory=1", Backend: "cpu",
				Hardware: "an abacus",
			},
		},
		{Graph: "club", Query: "triangles", Method: "ladder", Seed: 2, Measurement: result.Measurement{
			Metric: result.Metric{
				Key: "error_at_0.5", Title: "Error", Aspect: result.Utility, Goal: result.Lower, Decimals: 4,
				Epsilon: 0.5,
			},
			Value: result.Number(0),
		}},
		{Graph: "club", Method: result.Original, RunStatus: result.RunStatus{Status: result.OutOfTime},
			Measurement: result.Measurement{
				Metric: result.Metric{Key: "auc", Aspect: result.Privacy, Goal: result.Match},
				Value:  result.Undefined("the graph has no edges"),
			}},
		{Graph: "club", Method: result.OtherData, RunStatus: result.RunStatus{Status: result.Crashed},
			Measurement: result.Measurement{
				Metric: result.Metric{Key: "rate", Aspect: result.Scalability, Goal: result.Higher},
				Value:  result.Number(-1e-30),
			}},
		{Graph: "club", Method: "sbm", RunStatus: result.RunStatus{Status: result.Failed},
			Measurement: result.Measurement{
				Metric: result.Metric{Key: "rank", Aspect: result.Overall}, Value: result.Count(1 << 53),
			}},
	}
}

// The fixture stands for users' stored results. It is never regenerated.
func TestRowsOfTheFirstReleaseAreReadAndWrittenAlike(t *testing.T) {
	stored := check.Must(os.ReadFile("testdata/v1/rows.json"))
	var rows result.Rows
	check.OK(t, json.Unmarshal(stored, &rows))
	if want := storedRows(); !slices.Equal(rows, want) {
		t.Errorf("got the rows\n%#v\nwant\n%#v", rows, want)
	}
	var was, is any
	check.OK(t, errors.Join(json.Unmarshal(stored, &was), json.Unmarshal(check.Must(json.Marshal(storedRows())), &is)))
	check.Equal(t, "JSON", is, was)
}

package figure_test

import (
	"math"
	"testing"

	"github.com/lgg-go/lggbench/lgg/figure"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestLearningCurvesNameTheirModels(t *testing.T) {
	long := result.History{Name: hostile, Epochs: make([]result.Epoch, 41), Best: 40}
	short := result.History{
		Name: "GCN", Epochs: []result.Epoch{{TrainLoss: 2, ValidationLoss: 1, ValidationScore: 0.5}},
	}
	check.Says(t, textsOf(t, figure.Learning(long, short)), hostile, "GCN", "Validation loss", "\n40\n")
	check.Says(t, textsOf(t, figure.Learning(short).WithWidth(2)), "Training loss")
	refused(t, figure.Learning(), "no history")
	refused(t, figure.Learning(result.History{Name: "empty"}), `"empty"`)
	refused(t, figure.Learning(result.History{Epochs: []result.Epoch{{TrainLoss: math.NaN()}}}), "finite")
}

func TestTransferIsDrawnOverTheRangeOfBothAccuracies(t *testing.T) {
	row := func(method, key string, value result.Value) result.Row {
		return result.Row{
			Graph: "g", Method: method, Measurement: result.Measurement{
				Metric: result.Metric{Key: key, Title: "GCN accuracy"}, Value: value,
			},
		}
	}
	rows := result.Rows{
		row(hostile, "transfer_gcn", result.Number(0.2)), row(hostile, "native_gcn", result.Number(0.8)),
		row("failed", "transfer_gcn", result.Undefined("it failed")),
	}
	check.Says(t, textsOf(t, figure.Transfer(rows)), hostile, "failed", "\nGCN\n", "\n20\n", "\n80\n")
	refused(t, figure.Transfer(rows[2:]), "no model")
	refused(t, figure.Transfer(nil), "no results")
}

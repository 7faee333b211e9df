package report_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
	"github.com/lgg-go/lggbench/lgg/random"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

func TestARequestThatCannotBeJudgedIsRefused(t *testing.T) {
	g := testgraph.Parse("a-b")
	for want, request := range map[string]report.Request{
		"both an original and a stand-in": {Original: g},
		"no nodes":                        {Original: g, StandIn: testgraph.Parse("")},
		`no aspect "Privacy"`:             {Original: g, StandIn: g, Aspects: []result.Aspect{"Privacy"}},
	} {
		check.Fails(t, check.Err(request.Judge(t.Context(), random.Seed(1))), want)
	}
}

func TestNoStandInIsWrittenBesideAReport(t *testing.T) {
	g, folder := testgraph.Parse("a-b"), t.TempDir()
	r := check.Must(report.Request{Original: g, StandIn: g}.Judge(t.Context(), random.Seed(1)))
	check.OK(t, r.Save(filepath.Join(folder, "deep", "report.html")))
	check.Fails(t, graphio.Destination{Path: folder}.Check(), "deep/report.html", "not for sharing")
	// Reports that users have kept are known by this text, so it must never change.
	check.Says(t, string(check.Must(os.ReadFile(filepath.Join(folder, "deep", "report.html")))), `<meta name="generator" content="lgg report">`)
}

package main

import (
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
)

func TestThePaperProfileRunsBothPapersAndAMisspeltOneNothing(t *testing.T) {
	assignments := []string{"graphs=cora", "profile=paper"}
	chosen := check.Must(findNotebooks(nil, assignments))
	check.Equal(t, "notebooks", []string{chosen[0].Name, chosen[1].Name}, []string{"41-dpgraph", "40-lggbench"})
	check.Equal(t, "parameters", check.Must(parseParams(assignments, chosen)),
		map[string]string{"graphs": "cora", "profile": "paper"})

	tour := check.Must(findNotebooks(nil, []string{"profile=papre"}))
	check.Equal(t, "otherwise", tour[0].Name, "00-tour")
	check.Fails(t, check.Err(parseParams([]string{"profile=papre"}, tour)), "papre", "paper")
}

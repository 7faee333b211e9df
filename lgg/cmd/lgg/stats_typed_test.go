package main

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/internal/check"
	"github.com/lgg-go/lggbench/lgg/internal/check/realtyped"
	"github.com/lgg-go/lggbench/lgg/internal/check/testgraph"
)

type jsonObject = map[string]any

// checkHolds reports each of the wanted keys, at any depth, that got lacks or has another value for.
func checkHolds(t *testing.T, path string, got, want any) {
	t.Helper()
	switch want := want.(type) {
	case jsonObject:
		inner, _ := got.(jsonObject)
		for key, value := range want {
			checkHolds(t, path+"/"+key, inner[key], value)
		}
	case float64:
		check.Near(t, path, got, any(want), 1e-6)
	default:
		check.Equal(t, path, got, want)
	}
}

// flightsAsEdges returns a schema that reads the flights as an edge list between two of their columns.
func flightsAsEdges(t *testing.T, name, links string) string {
	t.Helper()
	path := realtyped.Schema(t, "nycflights13")
	lines := strings.Split(string(check.Must(os.ReadFile(path))), "\n")
	lines[slices.Index(lines, "[tables.flight]")] = "[tables." + name + "]"
	hasLinks := func(line string) bool { return strings.HasPrefix(line, "links") }
	lines[slices.IndexFunc(lines, hasLinks)] = "links = " + links
	check.OK(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o600))
	return path
}

func TestStatsOfRealTypedGraphsAreThoseOfIgraphAndPandas(t *testing.T) {
	var reference struct {
		Datasets map[string]struct {
			NodeSets  jsonObject `json:"node_sets"`
			Relations map[string]jsonObject
		}
	}
	testgraph.ReadJSON(t, filepath.Join(testgraph.Data(t, "typed"), "reference.json"), &reference)
	check.Equal(t, "datasets", len(reference.Datasets), len(realtyped.Names))
	edgeLists := map[string]string{
		"route":          `{ origin = "airport", dest = "airport" }`,
		"plane_flies_to": `{ tailnum = "plane", dest = "airport" }`,
	}
	for name, want := range reference.Datasets {
		t.Run(name, func(t *testing.T) {
			all := callJSON[jsonObject](t, "stats", realtyped.Schema(t, name), "--core")
			check.Equal(t, "node sets", all["node_sets"], any(want.NodeSets))
			for relation, values := range want.Relations {
				got := any(all)
				switch columns := values["columns"].([]any); {
				case edgeLists[relation] != "":
					got = callJSON[jsonObject](t, "stats", flightsAsEdges(t, relation, edgeLists[relation]))
				case columns[0] == "(row)":
					got = all["relations"].(jsonObject)[fmt.Sprint("flight.", columns[1])]
				case len(want.Relations) > 1:
					got = all["relations"].(jsonObject)[relation]
				}
				if times, timed := values["time"].(jsonObject); timed { // The reference goes on to say what 0 is.
					unit := got.(jsonObject)["time"].(jsonObject)["unit"].(string)
					check.Equal(t, "unit", strings.Fields(unit)[0], strings.Fields(times["unit"].(string))[0])
					delete(times, "unit")
				}
				checkHolds(t, relation, got, values)
			}
		})
	}
}

// workInMail has four messages, which make one cycle within an hour and one reply after two days.
func workInMail(t *testing.T) {
	t.Helper()
	workIn(t, map[string]string{
		"mail.csv": "from,to,sent\nann,bob,2024-03-04 09:00:00\nbob,cat,2024-03-04 09:10:00\n" +
			"cat,ann,2024-03-04 09:30:00\nbob,ann,2024-03-06 09:00:00\n",
		"graph.toml": "[tables.people]\n[tables.mail]\nfile = 'mail.csv'\n" +
			"links = { from = 'people', to = 'people' }\ntime = 'sent'\n",
	})
}

func TestStatsOfATimedRelationReadAsDatesAndDurations(t *testing.T) {
	workInMail(t)
	_, text, _ := call(t.Context(), "stats", "graph.toml", "--window", "1h", "--period", "day")
	check.Says(t, strings.Join(strings.Fields(text), " "), "mail: people → people, 4 rows", "Reciprocity 0.5000",
		"First 2024-03-04 09:00:00", "Median reply time 2 days", "Window of motifs 1 hour", "Monday, 3 rows",
		"120C a→b→c↔a 1", "a→b b→c 0 0 0 1 0 0", "2024-03-05 0 0", "only the simple undirected skeleton")
	check.Equal(t, "a fault that is absent is shown", strings.Contains(text, "empty end"), false)
}

func TestStatsTakesAWindowForMotifs(t *testing.T) {
	workInMail(t)
	for window, want := range map[string]float64{"29m": 0, "30m": 1, "1800": 1, "2d": 2} {
		got := callJSON[jsonObject](t, "stats", "graph.toml", "--window", window)
		checkHolds(t, window, got, jsonObject{
			"time": jsonObject{"triangle_motifs": want}, "skeleton": jsonObject{"edges": 3.0},
		})
	}
	for _, window := range []string{"0", "-1h", "soon", "NaN", "1e30", "d"} {
		check.Fails(t, check.Err(parseWindow(window)), "a window is")
	}
	_, _, complaint := call(t.Context(), "stats", "graph.toml", "--period", "fortnight")
	check.Says(t, complaint, `"fortnight" is not a period`)
	_, _, complaint = call(t.Context(), "stats", "gostd", "--window", "1h")
	check.Says(t, complaint, "has no times")
}

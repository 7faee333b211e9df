package madeup

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/lgg-go/lggbench/lgg/random"
)

func rowsOf(file string) (rows [][]string) {
	for line := range strings.Lines(file) {
		rows = append(rows, strings.Split(strings.TrimSpace(line), ","))
	}
	return rows[1:]
}

func TestASeedDecidesAllButThePublicTables(t *testing.T) {
	for _, draw := range []func(int, random.Source) Folder{Office, Bank} {
		first, second := draw(30, random.Seed(1)), draw(30, random.Seed(2))
		if !maps.Equal(first, draw(30, random.Seed(1))) {
			t.Error("one seed gave two folders")
		}
		for name := range first {
			isFixed := slices.Contains([]string{"graph.toml", "branches.csv", "merchants.csv"}, name)
			if (first[name] == second[name]) != isFixed {
				t.Errorf("%s is the same in two draws: %t", name, !isFixed)
			}
		}
	}
}

func TestEveryLinkFindsOneRow(t *testing.T) {
	for seed := range uint64(20) {
		files := Office(10, random.Seed(seed))
		maps.Copy(files, Bank(10, random.Seed(seed)))
		for from, targets := range map[string][]string{
			"messages":  {"staff", "staff"},
			"transfers": {"accounts", "accounts"}, "payments": {"accounts", "merchants"},
			"customers": {"customers", "branches"}, "accounts": {"accounts", "customers"},
		} {
			for column, to := range targets {
				rowsWith := map[string]int{}
				for _, row := range rowsOf(files[to+".csv"]) {
					rowsWith[row[0]]++
				}
				for _, row := range rowsOf(files[from+".csv"]) {
					if rowsWith[row[column]] != 1 {
						t.Fatalf("seed %d: %v of %s finds %d rows of %s", seed, row, from, rowsWith[row[column]], to)
					}
				}
			}
		}
	}
}

func TestTheOutageIsTheBusiestTime(t *testing.T) {
	sent := map[string]int{}
	for _, row := range rowsOf(Office(150, random.Seed(1))["messages.csv"]) {
		sent[row[2][:len("2024-04-09")]]++
	}
	days := slices.SortedFunc(maps.Keys(sent), func(a, b string) int { return sent[b] - sent[a] })
	if got := slices.Sorted(slices.Values(days[:3])); got[0] != "2024-04-09" || got[2] != "2024-04-11" {
		t.Errorf("the busiest days are %v", got)
	}
}

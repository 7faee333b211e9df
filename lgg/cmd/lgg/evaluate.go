package main

import (
	"errors"
	"os"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graphio"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

func evaluateCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "evaluate REAL SYNTHETIC [-o REPORT.html]",
		Short: "Judge a stand-in for a graph: what it keeps, what it loses and what it gives away",
		Args:  operands(2, 2),
	}
	in, out, flags := newInput(cmd), newPrinter(cmd), cmd.Flags()
	page := flags.StringP("output", "o", "", "the `file` for the report, outside the stand-in's folder")
	table := flags.String("synthetic-node-table", "", "the stand-in's node table, if it is a `file` apart")
	aspects := flags.StringSlice("aspect", nil, "judge only this `aspect`: fidelity, utility, privacy or scalability")
	method := flags.String("generator", "", "the `method` that made the stand-in, for the tests that must fit it again")
	options := flags.StringArray("set", nil, "that generator's `option=value`")
	seed := flags.Uint64("seed", lgg.DefaultSeed, "the seed of the tests")
	ledger := flags.String("ledger", "", "the `name` of the ledger that holds a private release (default: the graph's)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, e := cmd.Context(), lgg.Evaluation{Seed: *seed}
		for _, aspect := range *aspects {
			e.Aspects = append(e.Aspects, result.Aspect(aspect))
		}
		if *method != "" {
			e.Generator, err = lgg.Generator(*method, *options...)
		} else if *options != nil {
			err = errors.New("--set needs --generator")
		}
		if err == nil && *ledger != "" {
			e.Ledger, err = dp.OpenLedger(ctx, *ledger)
		}
		if err == nil {
			e.Worker, err = os.Executable()
		}
		if err != nil {
			return err
		}
		original, err := in.load(ctx, args[0])
		if err != nil {
			return err
		}
		standIn, err := lgg.LoadStandIn(ctx, args[1], original, func(o *graphio.Options) { o.NodeTable, o.Dates = *table, in.options.Dates })
		if err == nil && *page != "" {
			err = sharing.CheckReportPath(*page, original.Files(), standIn.Files())
		}
		if err != nil {
			return err
		}
		r, err := lgg.Evaluate(ctx, original, standIn, e)
		if err != nil {
			return err
		}
		if *page == "" {
			return out.print(describeReport(r), r.String())
		} else if err := r.Save(*page); err != nil {
			return err
		}
		return out.print(describeReport(r), r.String()+"\nSaved as "+*page)
	}
	return cmd
}

// describeReport has a key for each aspect that was measured, and in that the values of each method by key.
func describeReport(r *report.Report) object {
	o := object{
		"verdict": r.Verdict, "guarantee": r.Guarantee, "release": r.Release, "advice": r.Advice, "files": r.Files, "columns": r.Columns,
		"kept": r.Kept, "lost": r.Lost, "copied": r.Copied, "not_tested": r.Untested,
	}
	for _, aspect := range result.Aspects() {
		methods := object{}
		for _, rows := range result.GroupBy(r.Rows.Aspect(aspect), func(r result.Row) string { return r.Method }) {
			values := object{}
			for _, row := range rows {
				values.setValue(row.Metric.Key, row.Value)
			}
			methods[rows[0].Method] = values
		}
		if o[string(aspect)] = methods; aspect == result.Privacy && r.Findings != nil {
			methods["findings"] = r.Findings
		}
	}
	return o
}

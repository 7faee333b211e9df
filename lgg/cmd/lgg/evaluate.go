package main

import (
	"errors"
	"fmt"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/lgg-go/lggbench/lgg"
	"github.com/lgg-go/lggbench/lgg/dataset"
	"github.com/lgg-go/lggbench/lgg/dp"
	"github.com/lgg-go/lggbench/lgg/graph"
	"github.com/lgg-go/lggbench/lgg/internal/owned"
	"github.com/lgg-go/lggbench/lgg/internal/progress"
	"github.com/lgg-go/lggbench/lgg/internal/sharing"
	"github.com/lgg-go/lggbench/lgg/report"
	"github.com/lgg-go/lggbench/lgg/result"
)

// errLeak ends the command with a status of its own, once the report is written.
var errLeak = errors.New(string(report.Leak))

func evaluateCommand() *cobra.Command {
	cmd := newCommand("evaluate REAL SYNTHETIC [-o REPORT.html] [--handover FOLDER]", 2, 2,
		"Judge a synthetic copy of a graph: what it keeps, what it loses and what it gives away")
	in, out, flags := newInput(cmd), newPrinter(cmd), cmd.Flags()
	var page owned.Lone
	flags.StringVarP(&page.Path, "output", "o", "", "the `file` for the report, outside the synthetic graph's folder")
	var handover report.Handover
	flags.StringVar(&handover.Path, "handover", "",
		"the `folder` to give away, which gets the synthetic files and a data sheet unless a leak is found")
	addForceFlag(cmd, &page.Force)
	table := flags.String("synthetic-node-table", "", "the synthetic graph's node table, if it is a `file` apart")
	aspects := flags.StringSlice("aspect", nil, "judge only this `aspect`: fidelity, utility, privacy or scalability")
	method := flags.String("generator", "",
		"the `method` that made the synthetic graph, for the tests that must fit it again")
	options := flags.StringArray("set", nil, "that generator's `option=value`")
	seed := flags.Uint64("seed", lgg.DefaultSeed, "the seed of the models and controls; no verdict depends on it")
	ledger := flags.String("ledger", "", "the `name` of the ledger that holds a private release (default: the graph's)")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		ctx, e := cmd.Context(), lgg.Evaluation{Seed: *seed}
		for _, aspect := range *aspects {
			e.Aspects = append(e.Aspects, result.Aspect(aspect))
		}
		if handover.Path != "" && e.Aspects != nil && !slices.Contains(e.Aspects, result.Privacy) {
			return errors.New("--handover needs privacy among the aspects")
		}
		if *method == "" && *options != nil {
			return errors.New("--set needs --generator")
		}
		if *method != "" {
			if e.Generator, err = lgg.Generator(*method, *options...); err != nil {
				return err
			}
		}
		if *ledger != "" {
			if e.Ledger, err = dp.OpenLedger(ctx, *ledger); err != nil {
				return err
			}
		}
		if e.Worker, err = os.Executable(); err != nil {
			return err
		}
		original, err := dataset.Open(ctx, args[0], in.options)
		if err != nil {
			return err
		}
		synthetic, err := lgg.LoadStandIn(ctx, args[1], original, lgg.NodeTable(*table), lgg.Dates(in.options.Dates))
		if err != nil {
			return err
		}
		original = in.likeCopy(ctx, args[0], original, synthetic)
		progress.Notices(ctx, original.Name()+": ", original.Notes())
		page.Inputs = slices.Concat(original.Files().Paths, synthetic.Files().Paths)
		handover.Force = page.Force
		if err := checkDeliveries(page, handover, original, synthetic); err != nil {
			return err
		}
		r, err := lgg.Evaluate(ctx, original, synthetic, e)
		if err != nil {
			return err
		}
		return deliver(r, out, page, handover)
	}
	return cmd
}

// deliver saves and prints the report, whatever becomes of the handover.
func deliver(r *report.Report, out *printer, page owned.Lone, handover report.Handover) error {
	text := r.String()
	if page.Path != "" {
		if err := page.SaveWith(r.Save); err != nil {
			return err
		}
		text += "\nSaved as " + page.Path
	}
	var failure error
	switch {
	case r.Verdict == report.Leak && handover.Path != "":
		failure = fmt.Errorf("%w, so nothing was handed over", errLeak)
	case r.Verdict == report.Leak:
		failure = errLeak
	case handover.Path != "":
		if failure = handover.Write(r); failure == nil {
			text += "\nThe folder to hand over is " + handover.Path
		}
	}
	return errors.Join(out.print(describeReport(r), text), failure)
}

// checkDeliveries refuses, before any test, a report that could be shared by mistake, and what could not be written.
func checkDeliveries(page owned.Lone, handover report.Handover, original, synthetic *graph.Graph) error {
	if handover.Path != "" {
		if page.Path != "" && sharing.IsWithin(page.Path, handover.Path) {
			return fmt.Errorf("%s would be handed over, and describes the private graph; write it elsewhere", page.Path)
		}
		if err := handover.Check(original, synthetic); err != nil {
			return err
		}
	}
	if page.Path == "" {
		return nil
	}
	if err := sharing.CheckReportPath(page.Path, original.Files(), synthetic.Files()); err != nil {
		return err
	}
	return page.Check()
}

// describeReport has a key for each aspect that was measured, and in that the values of each method by key.
func describeReport(r *report.Report) object {
	o := object{
		"verdict": r.Verdict, "guarantee": r.Guarantee, "release": r.Release, "advice": r.Advice, "files": r.Files,
		"leak": r.Verdict == report.Leak, "borderline": r.Borderline, "decision": r.Decision, "declared": r.Declared,
		"columns": r.Columns, "kept": r.Kept, "lost": r.Lost, "copied": r.Copied, "not_tested": r.Untested,
		"unsure": r.Unsure,
	}
	if r.Relations != nil {
		o["relations"], o["tables"] = r.Relations, r.Tables
	}
	for _, aspect := range result.Aspects() {
		methods := object{}
		for _, rows := range r.Rows.Aspect(aspect).ByMethod() {
			values := object{}
			for _, row := range rows {
				values.setValue(row.Metric.Key, row.Value)
			}
			methods[rows[0].Method] = values
		}
		o[string(aspect)] = methods
		if aspect == result.Privacy && r.Findings != nil {
			methods["findings"] = r.Findings
		}
	}
	return o
}

// Package bench runs experiments: every method on every graph under every seed, judged by every measure.
// Start at lgg.Experiment, which lgg.Bench resolves to a [Grid] and hands to a [Runner].
//
// An experiment is a set of cells. A [Cell] is one measure of one synthetic graph, or one mechanism's answers to one
// query. It is computed once and kept in a [Store], on this machine or through [Slurm]. Generators run in child
// processes, where their time and memory can be measured and held to [Limits]. Another program can be a generator: see
// [Command]. Results are published to a [Folder].
package bench

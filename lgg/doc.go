// Package lgg makes synthetic copies of graphs, judges them on fidelity, utility, privacy and scalability, and answers
// queries about graphs with differential privacy.
//
// It is the front door: [Load] a graph, [Generate] a synthetic one, [Evaluate] that, [Train] a GNN, [Release] an
// answer, or [Bench] many methods at once. The packages below it do the work, and package figure turns graphs and
// results into tables and plots.
package lgg

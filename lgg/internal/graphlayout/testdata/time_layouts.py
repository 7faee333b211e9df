"""Compare layouts of a graph: time_layouts.py EDGES PLACES.

EDGES has a line "u v" for each edge of a connected graph, and PLACES has lgg's "x y" for each node.
Prints each layout's CPU seconds and quality. It tries Graphviz's sfdp if that is on the PATH.
"""

import os
import random
import shutil
import subprocess
import sys
from collections.abc import Callable
from typing import Any

import igraph
import networkit
import numpy as np
from scipy.spatial import cKDTree


def quality(g: Any, places: Any) -> str:
    """Return the share of a node's k neighbours among its k nearest nodes, and the stress at the best scale."""
    sample = [int(v) for v in np.random.default_rng(0).choice(g.vcount(), 1000, replace=False)]
    tree, shares = cKDTree(places), []
    for v in sample:
        nearest = [u for u in tree.query(places[v], g.degree(v) + 1)[1] if u != v][: g.degree(v)]
        shares.append(len(set(nearest) & set(g.neighbors(v))) / g.degree(v))
    steps = np.array(g.distances(sample[:30]))
    lengths = np.linalg.norm(places[sample[:30], None] - places[None], axis=2)
    ratios = lengths[steps > 0] / steps[steps > 0]
    return f"neighbours {np.mean(shares):.2f}  stress {1 - ratios.mean() ** 2 / (ratios**2).mean():.2f}"


def maxent_stress(g: Any) -> Any:
    """Return NetworKit's layout."""
    copy = networkit.Graph(g.vcount())
    for u, v in g.get_edgelist():
        copy.addEdge(u, v)
    layout = networkit.viz.MaxentStress(copy, 2, k=1)
    layout.run()
    return layout.getCoordinates()


def sfdp(g: Any) -> Any:
    """Return Graphviz's layout, without its removal of overlaps."""
    nodes = "".join(f"{v};" for v in range(g.vcount()))
    edges = "".join(f"{u}--{v};" for u, v in g.get_edgelist())
    dot = f'graph{{overlap=true;splines=none;node[shape=point,label=""];{nodes}{edges}}}'
    plain = subprocess.run(["sfdp", "-Tplain"], input=dot, capture_output=True, text=True, check=True).stdout
    return [[float(x) for x in line.split()[2:4]] for line in plain.splitlines() if line.startswith("node")]


def main(edges: str, places: str) -> None:
    """Print a line for each layout."""
    g = igraph.Graph.Read_Edgelist(edges, directed=False)
    print("lgg", quality(g, np.loadtxt(places)), flush=True)
    layouts: dict[str, Callable[[Any], Any]] = {"sfdp": sfdp} if shutil.which("sfdp") else {}
    layouts["igraph Fruchterman-Reingold"] = lambda g: g.layout_fruchterman_reingold().coords
    layouts["igraph DrL"] = lambda g: g.layout_drl().coords
    layouts["NetworKit maxent-stress"] = maxent_stress
    random.seed(1)
    networkit.setNumberOfThreads(1)
    for name, lay_out in layouts.items():
        start = sum(os.times()[:4])
        result = np.array(lay_out(g))
        print(name, f"{sum(os.times()[:4]) - start:.1f} s ", quality(g, result), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])

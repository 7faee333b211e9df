"""Train lgg's R-GCN on HeCo's DBLP in PyTorch Geometric, and print what `lgg train --json` would.

Usage: time_rgcn.py FOLDER FORM EPOCHS

Every form has lgg's features, widths, dropout and optimiser. As in lgg, an epoch is a step and a validation.

- rgcnconv is PyG's RGCNConv on all nodes, which has one weight for every set's self connection.
- hetero is SAGEConv for each relation on CSR matrices, as to_hetero makes it, less all that the output does not read.
- cached is the same with the first layer's means computed once, or after the projection where that is cheaper.
- trimmed is hardly PyG any more: it does by hand what lgg does, on only the rows that the scored authors read.
"""

import json
import statistics
import sys
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import scipy.sparse as sp
import torch
import torch.nn.functional as F
from torch import Tensor
from torch_geometric import nn, utils

HIDDEN, CLASSES = 64, 4
SETS = "pact"  # Papers, authors, conferences and terms.
CHANNELS = ["ap", "pa", "cp", "pc", "tp", "pt"]  # Each from its first set to its second.

Tensors = dict[str, Tensor]
Model = tuple[Callable[[bool], Tensor], Any]


def read(folder: Path) -> tuple[Tensors, Tensors, Tensors]:
    """Return each set's features, and each channel's edges and matrix of means."""
    edges = {}
    for other in SETS[1:]:
        edges["p" + other] = torch.from_numpy(np.loadtxt(folder / f"p{other}.txt", dtype=np.int64).T.copy())
        edges[other + "p"] = edges["p" + other].flip(0)
    sizes = {channel[1]: int(ends[1].max()) + 1 for channel, ends in edges.items()}
    means = {}
    for channel, ends in edges.items():
        shares = 1 / utils.degree(ends[1])[ends[1]]
        means[channel] = utils.to_torch_csr_tensor(ends.flip(0), shares, size=(sizes[channel[1]], sizes[channel[0]]))
    x = {"a": torch.from_numpy(sp.load_npz(folder / "a_feat.npz").toarray()).float()}
    for channel in ("ap", "pc", "pt"):
        borrowed = means[channel] @ x[channel[0]]
        borrowed -= borrowed.mean(0)
        x[channel[1]] = borrowed / borrowed.std()
    return x, edges, means


def rgcnconv(x: Tensors, edges: Tensors, _: Tensors) -> Model:
    """Return the forward pass and the layers of the model on one matrix of all nodes."""
    first = dict(zip(SETS, np.cumsum([0, *(len(x[name]) for name in SETS)]), strict=False))
    index = torch.cat([edges[c] + torch.tensor([[first[c[0]]], [first[c[1]]]]) for c in CHANNELS], dim=1)
    kinds = torch.cat([torch.full((edges[c].shape[1],), i) for i, c in enumerate(CHANNELS)])
    features = torch.cat([x[name] for name in SETS])
    widths = [(features.shape[1], HIDDEN), (HIDDEN, CLASSES)]
    layers = torch.nn.ModuleList(nn.RGCNConv(*pair, len(CHANNELS), is_sorted=True) for pair in widths)

    def forward(training: bool) -> Tensor:
        h = F.dropout(layers[0](features, index, kinds).relu(), 0.5, training)
        return layers[1](h, index, kinds)[first["a"] : first["c"]]

    return forward, layers


def hetero(x: Tensors, _: Tensors, means: Tensors) -> Model:
    """Return those of the model on a matrix for each set."""
    width = x["a"].shape[1]
    layers = torch.nn.ModuleDict({"last": nn.SAGEConv(HIDDEN, CLASSES, aggr="sum")})
    for channel in ("pa", "ap", "cp", "tp"):
        layers[channel] = nn.SAGEConv(width, HIDDEN, aggr="sum", root_weight=channel in ("pa", "ap"))

    def forward(training: bool) -> Tensor:
        def hidden(name: str, senders: str) -> Tensor:
            z = sum(layers[sender + name]((x[sender], x[name]), means[sender + name]) for sender in senders)
            return F.dropout(F.relu(z), 0.5, training)

        return layers["last"]((hidden("p", "act"), hidden("a", "p")), means["pa"])

    return forward, layers


def cached(x: Tensors, _: Tensors, means: Tensors) -> Model:
    """Return those of the model with the fewest operations on the whole graph."""
    width = x["a"].shape[1]
    layers = torch.nn.ModuleDict({name: nn.Linear(width, HIDDEN) for name in (*SETS, "ap", "pa")})
    layers.update({name: nn.Linear(HIDDEN, CLASSES) for name in ("own", "papers")})
    of_papers = means["pa"] @ x["p"]

    def forward(training: bool) -> Tensor:
        papers = layers["p"](x["p"]) + means["ap"] @ layers["ap"](x["a"])
        papers = papers + means["cp"] @ layers["c"](x["c"]) + means["tp"] @ layers["t"](x["t"])
        authors = layers["a"](x["a"]) + layers["pa"](of_papers)
        papers, authors = (F.dropout(h.relu(), 0.5, training) for h in (papers, authors))
        return layers["own"](authors) + means["pa"] @ layers["papers"](papers)

    return forward, layers


def trimmed(x: Tensors, means: Tensors, authors: Tensor) -> Model:
    """Return those of the model on the receptive field of some authors, with a row for each."""
    of_authors = means["pa"].to_sparse_coo().index_select(0, authors).coalesce()
    papers = of_authors.indices()[1].unique()
    of_authors = of_authors.index_select(1, papers).to_sparse_csr()
    of_conferences = means["cp"].to_sparse_coo().index_select(0, papers).to_sparse_csr()
    fixed_papers = torch.cat([x["p"], means["ap"] @ x["a"], means["tp"] @ x["t"]], dim=1)[papers]
    fixed_authors = torch.cat([x["a"], means["pa"] @ x["p"]], dim=1)[authors]
    inputs = {"p": fixed_papers, "a": fixed_authors, "c": x["c"]}
    layers = torch.nn.ModuleDict({name: nn.Linear(h.shape[1], HIDDEN) for name, h in inputs.items()})
    layers.update({name: nn.Linear(HIDDEN, CLASSES) for name in ("own", "papers")})

    def forward(training: bool) -> Tensor:
        z = {name: layers[name](h) for name, h in inputs.items()}
        p, a = (F.dropout(h.relu(), 0.5, training) for h in (z["p"] + of_conferences @ z["c"], z["a"]))
        return layers["own"](a) + of_authors @ layers["papers"](p)

    return forward, layers


def main(path: str, form: str, epochs: str) -> None:
    """Print the median times, and the test accuracy of the epoch with the best validation accuracy."""
    torch.manual_seed(0)
    folder = Path(path)
    y = torch.from_numpy(np.load(folder / "labels.npy")).long()
    learn, validate, test = (torch.from_numpy(np.load(folder / f"{role}_40.npy")) for role in ("train", "val", "test"))
    x, edges, means = read(folder)
    if form == "trimmed":  # It has no test rows, so its accuracy is that in validation.
        authors = torch.cat([learn, validate])
        forward, layers = trimmed(x, means, authors)
        learn, validate = torch.arange(len(authors)).split([len(learn), len(validate)])
        y, test = y[authors], validate
    else:
        forward, layers = {"rgcnconv": rgcnconv, "hetero": hetero, "cached": cached}[form](x, edges, means)
    optimizer = torch.optim.Adam(layers.parameters(), lr=0.01, weight_decay=5e-4, fused=True)
    best, accuracy, steps, wholes = -1.0, 0.0, list[float](), list[float]()
    for _ in range(int(epochs)):
        began = time.perf_counter()
        optimizer.zero_grad()
        F.cross_entropy(forward(True)[learn], y[learn]).backward()
        optimizer.step()
        steps.append(time.perf_counter() - began)
        with torch.no_grad():
            right = (forward(False).argmax(1) == y).float()
        wholes.append(time.perf_counter() - began)
        if float(right[validate].mean()) > best:
            best, accuracy = float(right[validate].mean()), float(right[test].mean())
    times = {"seconds_per_step": statistics.median_low(steps), "seconds_per_epoch": statistics.median_low(wholes)}
    print(json.dumps(times | {"test_accuracy": accuracy}))


if __name__ == "__main__":
    main(*sys.argv[1:])

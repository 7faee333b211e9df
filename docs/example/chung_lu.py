"""An external generator for lgg bench: Chung-Lu edges, and each feature resampled within its class.

Usage: python3 chung_lu.py INPUT.npz OUTPUT.npz NODES SEED HOMOPHILY
"""

import sys

import numpy as np


def main(source: str, target: str, nodes: int, seed: int, homophily: float) -> None:
    graph, rng = np.load(source), np.random.default_rng(seed)
    features, labels = graph["node_features"], graph["node_labels"]
    degrees = np.bincount(graph["edges"].ravel(), minlength=len(labels))

    # Each new node copies the degree and class of a random real node. Test labels are hidden as -1.
    models = rng.choice(np.flatnonzero(labels >= 0), nodes)
    classes, weights = labels[models], degrees[models] + 1e-9
    edges = rng.choice(nodes, (degrees[models].sum() // 2, 2), p=weights / weights.sum())
    rows = np.empty((nodes, features.shape[1]), features.dtype)
    for label in np.unique(classes):
        members = np.flatnonzero(classes == label)
        inside = (classes[edges[:, 0]] == label) & (rng.random(len(edges)) < homophily)
        edges[inside, 1] = rng.choice(members, inside.sum(), p=weights[members] / weights[members].sum())
        donors = rng.choice(np.flatnonzero(labels == label), (len(members), features.shape[1]))
        rows[members] = np.take_along_axis(features, donors, axis=0)

    # lgg then drops self-loops and repeated edges, shuffles the nodes, and adds a train, validation and test split.
    np.savez(target, edges=edges, node_features=rows, node_labels=classes, class_names=graph["class_names"])


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]), float(sys.argv[5]))

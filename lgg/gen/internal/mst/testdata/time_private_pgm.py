"""Runs private-pgm's own MST, unchanged, for BenchmarkBesidePrivatePGM.

Usage: time_private_pgm.py CHECKOUT SEED < TABLE > COPY

CHECKOUT is a clone of github.com/ryan112358/private-pgm. TABLE is JSON, with rho, the number of levels of each
column, and each column's codes. COPY has the codes of the copy, and the seconds of CPU time that it took.
"""

import importlib
import json
import sys
import time
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd


def main(checkout: Path, seed: int) -> None:
    sys.path[:0] = [str(checkout / "src"), str(checkout / "mechanisms")]
    mbi: Any = importlib.import_module("mbi")
    mst: Any = importlib.import_module("mst")
    given = json.load(sys.stdin)
    mst.cdp_rho = lambda epsilon, delta: given["rho"]  # Both sides get the same rho, however they would convert.
    names = [f"c{i}" for i in range(len(given["levels"]))]
    rows = pd.DataFrame(dict(zip(names, given["codes"], strict=True)))
    data = mbi.Dataset(rows, mbi.Domain(names, given["levels"]))
    np.random.seed(seed)
    start = time.process_time()
    copy = mst.MST(data, None, None).df
    seconds = time.process_time() - start
    json.dump({"codes": [copy[name].astype(int).tolist() for name in names], "seconds": seconds}, sys.stdout)


if __name__ == "__main__":
    main(Path(sys.argv[1]), int(sys.argv[2]))

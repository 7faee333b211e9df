"""Prints the CPU seconds that pandas takes to read a table of timed rows, and its peak memory in bytes."""

import resource
import sys
import time

import pandas as pd


def main(path: str, dated: bool) -> None:
    start = time.process_time()
    pd.read_csv(path, parse_dates=["time"] if dated else False)
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024
    print(time.process_time() - start, peak)


if __name__ == "__main__":
    main(sys.argv[1], sys.argv[2] == "dates")

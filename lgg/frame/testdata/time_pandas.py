"""Times in pandas what BenchmarkAMillionRows times in package frame, on a table of the same shape."""

import time
import timeit

import numpy as np
import pandas as pd

N = 1_000_000
rng = np.random.default_rng(1)
df = pd.DataFrame(
    {
        "id": np.arange(N),
        "age": rng.integers(18, 88, N),
        "score": rng.exponential(size=N),
        "city": pd.Categorical.from_codes(rng.integers(0, 100, N), [f"city{i}" for i in range(100)]),
    }
)
for name, work in {
    "filter": lambda: df[(df.age >= 30) & (df.city == "city7")],
    "sort": lambda: df.sort_values("score", ascending=False),
    "group": lambda: df.groupby("city").agg(n=("id", "size"), age=("age", "mean"), score=("score", "median")),
}.items():
    seconds = min(timeit.repeat(work, timer=time.process_time, number=1, repeat=10))
    print(f"{name}: {1000 * seconds:.1f} ms")

"""What all benchmarks share."""

import json
import statistics
import time


def report(measure, ours, peer, unit, higher_is_better=False, **details):
    """Print one measure as a line of JSON. A ratio above 1 means that we are ahead."""
    ratio = None if peer is None else ours / peer if higher_is_better else peer / ours
    line = {"measure": measure, "ours": ours, "peer": peer, "unit": unit, "ratio": ratio, **details}
    rounded = {key: float(f"{value:.4g}") if isinstance(value, float) else value for key, value in line.items()}
    print(json.dumps(rounded), flush=True)


def seconds(work, repeats=1):
    """The median time that `work()` takes."""
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        work()
        times.append(time.perf_counter() - began)
    return statistics.median(times)

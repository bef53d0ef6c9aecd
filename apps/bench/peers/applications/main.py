"""Times JAX on one application. The benchmark starts it with a request as JSON.

It compiles each spelling, prints "ready", and waits for a line, so that many can compile at once and still
be timed one by one. The fastest spelling runs to the end, and its speed and samples are printed as JSON.
"""

import json
import math
import os
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import flows
import jax
import jax.numpy as jnp
import numpy
import waves
from spelling import Grid, Spelling, stored, window

# Steps in one call. Each call is timed, and the best counts.
LAP = 24

PAD, GHOSTS, ROLL, COPY = (Spelling(name) for name in ("pad", "ghosts", "roll", "copy"))
PAD_STORED, GHOSTS_STORED, ROLL_STORED = (Spelling(name, True) for name in ("pad", "ghosts", "roll"))
WENO = [replace(each, takes_reciprocals=takes) for each in (ROLL, COPY, ROLL_STORED) for takes in (False, True)]
D3Q19 = dict(make=flows.d3q19, rule="wrap", spellings=(ROLL, ROLL_STORED))
SHOT = dict(make=waves.wave3d, first="u", reach=4, unroll=6)

APPLICATIONS = {
    "d3q19": D3Q19,
    "d3q19-f16": D3Q19 | dict(make=partial(flows.d3q19, storage=jnp.float16)),
    "d3q19-12GiB": D3Q19,
    "elastic": dict(make=waves.elastic, first="vz", reach=2),
    "fdtd": dict(make=waves.fdtd, first="ey", spellings=(PAD, PAD_STORED, GHOSTS_STORED)),
    "wave3d": SHOT,
    "points": SHOT | dict(tables=("stations", "traces")),
    "heated-medium": dict(make=flows.heated_medium, first="u"),
    "two-stages": dict(make=flows.two_stages, first="c", rule="wrap", spellings=(ROLL_STORED, PAD_STORED, COPY)),
    "shallow-water": dict(make=flows.shallow_water, first="h", spellings=(PAD, PAD_STORED)),
    "euler": dict(make=flows.euler, first="density", reach=3, rule="wrap", spellings=WENO, unroll=1),
    "wave25": dict(make=waves.wave25, first="u", reach=4, unroll=6),
    "tilted": dict(make=waves.tilted, first="p", reach=4, spellings=(PAD, GHOSTS, GHOSTS_STORED)),
}
DEFAULTS = dict(reach=1, rule="constant", spellings=(PAD, GHOSTS), unroll=2, tables=())


def samples_of(array):
    """The same as `samplesOf` in ../../src/applications/samples.ts."""
    return array.ravel()[:: 1021 if array.size > 1e7 else 7 if array.size > 1e4 else 1]


class Run:
    """One spelling, compiled."""

    def __init__(self, application, request, spelling):
        self.spelling = replace(spelling, reach=application["reach"], rule=application["rule"])
        grid = Grid(tuple(request["grid"]), request["padding"])
        self.tables = {name: numpy.load(f"{request['folder']}/{name}.npy") for name in application["tables"]}
        start, step, *first = application["make"](grid, self.spelling, *([self.tables] if self.tables else []))

        def begin(tables):
            return start(grid.noise(**request["noise"]) if "noise" in request else None) | tables

        def lap(state, t):
            return jax.lax.scan(lambda *a: stored(step(*a)), state, t + jnp.arange(LAP), unroll=application["unroll"])

        def end(state):
            cells = first[0](state) if first else self.spelling.cells(state[application["first"]])
            return samples_of(window(cells, grid.padding))

        state = jax.eval_shape(begin, self.tables)
        self.begin = jax.jit(begin).lower(self.tables).compile()
        self.lap = jax.jit(lap, donate_argnums=0).lower(state, 0).compile()
        self.end = jax.jit(end).lower(state).compile()
        self.seconds = math.inf

    def advance(self, steps):
        state, records = jax.block_until_ready(self.begin(self.tables)), []
        for t in range(0, steps, LAP):
            began = time.perf_counter()
            state, record = jax.block_until_ready(self.lap(state, t))
            self.seconds = min(self.seconds, time.perf_counter() - began)
            records.append(record)
        return state, records


def main():
    request = json.loads(sys.argv[1])
    if request["device"] != jax.default_backend():
        sys.exit(f"JAX would run on a {jax.default_backend()}, and Halocline on a {request['device']}.")
    application = DEFAULTS | APPLICATIONS[request["name"]]
    runs = list(ThreadPoolExecutor().map(partial(Run, application, request), application["spellings"]))
    print("ready", flush=True)
    sys.stdin.readline()

    for run in runs:
        run.advance(2 * LAP)
    best = min(runs, key=lambda run: run.seconds)
    state, records = best.advance(request["steps"])
    samples = {"field": best.end(state).tolist()}
    if records[0] is not None:
        samples["probe"] = samples_of(numpy.concatenate(records)).tolist()
    speed = math.prod(request["grid"]) * LAP / best.seconds
    print(json.dumps({"spelling": str(best.spelling), "cellsPerSecond": speed, "samples": samples}), flush=True)


main()

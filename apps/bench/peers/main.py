"""Times the peers on one problem. The benchmark starts it with a request as JSON.

It compiles, prints "ready", and waits for a line, so that many can compile at once and still be timed
one by one. Then it prints one line of JSON for each peer and spelling.
"""

import importlib
import json
import math
import sys
import time

from problems import PROBLEMS


def starting_field(xp, problem, shape, stream):
    """The same numbers as `startingField` in ../src/speed/starting-field.ts."""
    bits = xp.arange(math.prod(shape), dtype=xp.uint32) + xp.uint32(stream * 0x1234567)
    for multiplier in (0x9E3779B1, 0x85EBCA6B):
        bits *= xp.uint32(multiplier)
        bits ^= bits >> xp.uint32(15)
    field = (bits >> xp.uint32(8)).astype(problem.dtype).reshape(shape)
    field *= 2.0**-25
    if problem.boundary == "fixed":
        for axis in range(problem.rank):
            layers = field.swapaxes(0, axis)
            layers[: problem.reach] = layers[-problem.reach :] = 0
    return field


def measure(xp, problem, shape, run, request):
    fields = {name: starting_field(xp, problem, shape, index) for index, name in enumerate(problem.fields)}
    fields = run(fields, request["checkSteps"])
    samples = {name: fields[name].ravel()[:: request["sampleStride"]].tolist() for name in problem.fields}
    best = math.inf
    for _ in range(request["repeats"]):
        began = time.perf_counter()
        fields = run(fields, request["steps"])
        best = min(best, time.perf_counter() - began)
        if best > request["patience"]:
            break
    return {"cellsPerSecond": math.prod(shape) * request["steps"] / best, "samples": samples}


def main():
    request = json.loads(sys.argv[1])
    problem, shape = PROBLEMS[request["problem"]], tuple(request["shape"][::-1])
    peers = importlib.import_module(request["device"] + "_peers")
    chosen = [peers.PEERS[name] for name in request.get("peers", peers.PEERS)]
    runs = [entry for peer in chosen for entry in peer(problem, shape, request)]
    print("ready", flush=True)
    sys.stdin.readline()
    while runs:
        peer, spelling, run = runs.pop(0)
        figures = measure(peers.ARRAYS, problem, shape, run, request)
        print(json.dumps({"peer": peer, "spelling": spelling, **figures}), flush=True)


main()

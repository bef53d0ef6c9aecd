"""The stencils of ../stencils, written once for all peers.

A stage takes `at(field, dx, dy, dz)` and `exp`, and returns the new values by field. The peers hand
it array slices, source text or Halide expressions.
"""

import functools
import itertools
import operator
from dataclasses import dataclass


@dataclass(frozen=True)
class Problem:
    rank: int
    fields: tuple
    # "fixed" (the outer layers hold zeros, and keep them), "zero", "wrap" or "nearest".
    boundary: str
    stages: tuple
    reach: int = 1
    dtype: str = "float32"
    # After the stages, the first of these fields takes the second's old array.
    handover: tuple = ()


def total(terms):
    return functools.reduce(operator.add, terms)


def neighbours(at, field, rank, distance=1):
    directions = itertools.product(range(rank), (-distance, distance))
    return [at(field, *[step * (axis == along) for axis in range(rank)]) for along, step in directions]


def heat3d(at, _):
    return {"u": 0.4 * at("u") + 0.1 * total(neighbours(at, "u", 3))}


def heat2d(at, _):
    return {"u": 0.6 * at("u") + 0.1 * total(neighbours(at, "u", 2))}


def box27(at, _):
    offsets = list(itertools.product((-1, 0, 1), repeat=3))
    shells = [total([at("u", *d) for d in offsets if sum(map(abs, d)) == n]) for n in range(4)]
    return {"u": total([w * shell for w, shell in zip((0.088, 0.064, 0.034, 0.015), shells)])}


def wave25(at, _):
    weights = enumerate((1.6, -0.2, 0.0254, -0.0018), start=1)
    laplacian = total([-8.5417 * at("u")] + [w * total(neighbours(at, "u", 3, k)) for k, w in weights])
    return {"u": 2.0 * at("u") - at("before") + 0.05 * laplacian}


def gray_scott(at, _):
    u, v = at("u"), at("v")
    reaction = u * v * v
    return {
        "u": u + 0.16 * (total(neighbours(at, "u", 2)) - 4.0 * u) - reaction + 0.04 * (1.0 - u),
        "v": v + 0.08 * (total(neighbours(at, "v", 2)) - 4.0 * v) + reaction - 0.1 * v,
    }


def perona_malik(at, exp):
    differences = [other - at("u") for other in neighbours(at, "u", 3)]
    return {"u": at("u") + 0.1 * total([d * exp(d * d * -4.0) for d in differences])}


def curl_update(target, source, direction):
    """Half a Yee step, with differences towards `direction`."""

    def stage(at, _):
        def difference(component, axis):
            field = source + "xyz"[component % 3]
            return at(field, *[direction * (a == axis % 3) for a in range(3)]) - at(field)

        return {
            target + name: at(target + name) - 0.5 * (difference(i + 2, i + 1) - difference(i + 1, i + 2))
            for i, name in enumerate("xyz")
        }

    return stage


PROBLEMS = {
    "heat3d": Problem(3, ("u",), "fixed", (heat3d,)),
    "heat3d-f64": Problem(3, ("u",), "fixed", (heat3d,), dtype="float64"),
    "heat2d": Problem(2, ("u",), "fixed", (heat2d,)),
    "box27": Problem(3, ("u",), "fixed", (box27,)),
    "wave25": Problem(3, ("u", "before"), "fixed", (wave25,), reach=4, handover=("before", "u")),
    "gray-scott": Problem(2, ("u", "v"), "wrap", (gray_scott,)),
    "perona-malik": Problem(3, ("u",), "nearest", (perona_malik,)),
    "maxwell": Problem(
        3, ("ex", "ey", "ez", "hx", "hy", "hz"), "zero", (curl_update("h", "e", 1), curl_update("e", "h", -1))
    ),
}


def array_offset(problem, offset):
    """An offset given x first, in the order of an array's axes."""
    return (list(offset) + [0] * problem.rank)[: problem.rank][::-1]


def advance(problem, fields, run_stage):
    """One step. `run_stage(index, fields)` returns a stage's new arrays."""
    new = dict(fields)
    for index in range(len(problem.stages)):
        new.update(run_stage(index, new))
    if problem.handover:
        taker, giver = problem.handover
        new[taker] = fields[giver]
    return new

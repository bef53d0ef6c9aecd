"""Writes inputs for the tests of solve, and SciPy's direct solutions, to the folder that is given."""

import sys
from pathlib import Path

import numpy as np
import scipy.sparse as sparse
from scipy.sparse.csgraph import connected_components
from scipy.sparse.linalg import spsolve

folder = Path(sys.argv[1])
random = np.random.default_rng(18)
MODES = {"wrap": "wrap", "reflect": "symmetric", "odd": "symmetric", "mirror": "reflect", "odd-mirror": "reflect"}


def shift(shape, axis, distance, faces):
    """The cells at a distance along an axis, x first, as a matrix whose last column holds constants."""
    cells = int(np.prod(shape))
    index = np.moveaxis(np.arange(cells).reshape(shape[::-1]), -1 - axis, 0)
    rule, value = faces[distance > 0]
    size, far = shape[axis], abs(distance)
    source = np.pad(np.arange(size), far, MODES.get(rule, "edge"))[far + distance :][:size]
    outside = np.isin(np.arange(size) + distance, np.arange(size), invert=True)
    factor, rest = {"value": (0, value), "odd": (-1, 2 * value), "odd-mirror": (-1, 2 * value)}.get(
        rule, (1, value * np.sign(distance))
    )
    outside = np.broadcast_to(outside.reshape([-1] + [1] * (index.ndim - 1)), index.shape).ravel()
    rows = np.tile(index.ravel(), 2)
    columns = np.concatenate([index[source].ravel(), np.full(cells, cells)])
    entries = np.concatenate([np.where(outside, factor, 1), np.where(outside, rest, 0)])
    return sparse.csr_matrix((entries, (rows, columns)), (cells, cells + 1), dtype=float)


def by_cell(values):
    return sparse.diags(np.ravel(values).astype(float))


def transport(shape, faces, k, mass=0, spacing=(1, 1, 1), flow=None):
    """mass * p - div_grad(k, p) + advect(p, ...), with k reflected."""
    own = sparse.eye(k.size, k.size + 1)
    matrix = mass * own
    for axis in range(len(shape)):
        for side in (-1, 1):
            here = k.ravel().astype(float)
            rule = "wrap" if faces[axis][0][0] == "wrap" else "reflect"
            there = shift(shape, axis, side, [(rule, 0)] * 2)[:, :-1] @ here
            weight = 2 * here * there / np.maximum(here + there, 1e-300) / spacing[axis] ** 2
            if flow is not None:
                weight += np.maximum(-side * flow[axis].ravel(), 0) / spacing[axis]
            matrix = matrix + by_cell(weight) @ (own - shift(shape, axis, side, faces[axis]))
    return matrix


def solution(matrix, f, start=None, held=None):
    """With a mean of 0 in each region that floats."""
    matrix = sparse.csr_matrix(matrix)
    matrix.eliminate_zeros()
    square, right = matrix[:, :-1], f.ravel() - matrix[:, -1].toarray().ravel()
    p = np.zeros(f.size) if start is None else start.ravel().astype(float)
    free = np.diff(square.indptr) > 0
    if held is not None:
        free &= ~held.ravel()
    right = (right - square[:, ~free] @ p[~free])[free]
    square = square[free][:, free]
    count, labels = connected_components(square, directed=False)
    is_anchored = np.abs(square @ np.ones(len(right))) > 1e-11 * np.abs(square.diagonal())
    floating = np.setdiff1d(np.arange(count), labels[is_anchored])
    if len(floating) > 0:
        constants = sparse.csr_matrix(labels[:, None] == floating, dtype=float)
        square = sparse.bmat([[square, constants], [constants.T, None]])
    p[free] = spsolve(square.tocsc(), np.pad(right, (0, len(floating))))[: len(right)]
    return p.reshape(f.shape)


def save(case, expected, **inputs):
    np.save(folder / f"{case}-expected.npy", expected)
    for name, values in inputs.items():
        np.save(folder / f"{case}-{name}.npy", values.astype(np.float32))


def noise(shape):
    return random.normal(size=shape[::-1]).astype(np.float32)


def places(shape):
    return [(place + 0.5) / size for place, size in zip(np.indices(shape[::-1])[::-1], shape)]


# The faces of the general stencil in cases.ts.
WALLS = [[("odd", 1), ("value", -0.5)], [("reflect", 0), ("nearest", 0)]]


def general(case, shape, k=1, flow=(0, 0), held=False, f=None, **options):
    k, vx, vy, held = (np.broadcast_to(each, shape[::-1]).astype(np.float32) for each in (k, *flow, held))
    f = (noise(shape) + 1) / np.float32(shape[0] ** 2) if f is None else f
    start = noise(shape) * held
    matrix = transport(shape, WALLS, k, flow=(vx, vy), **options)
    save(case, solution(matrix, f, start, held > 0), p=start, k=k, f=f, vx=vx, vy=vy, held=held)


shape = (131, 97)
x, y = places(shape)
disc = np.hypot(x - 0.45, y - 0.52) < 0.24
general("prime", shape)
general("thin", (3, 211))
general("inclusion", shape, np.where(disc, 1000, 1))
general("random", shape, 10 ** (3 * random.random(x.shape)))
general("stretched", shape, spacing=(10, 1))
general("implicit", shape, mass=0.3, f=noise(shape))
general("tiny", shape, 1e-18 * (1 + disc), f=np.float32(1e-21) * noise(shape))
general("electrodes", shape, held=disc | (random.random(x.shape) < 0.002))
general("convection", shape, flow=(3 * np.sin(np.pi * x) * np.cos(np.pi * y), 1 - 3 * np.cos(np.pi * x) * np.sin(np.pi * y)))

# Insulators cut the grid into hundreds of regions, of which few touch a wall.
k = (random.random(x.shape) < 0.55).astype(np.float32)
general("pores", shape, k, f=(transport(shape, [[("reflect", 0)] * 2] * 2, k)[:, :-1] @ noise(shape).ravel()).reshape(k.shape).astype(np.float32))

shape = (21, 18, 23)
f = noise(shape)
f -= f.mean()
save("periodic", solution(transport(shape, [[("wrap", 0)] * 2] * 3, np.ones(f.shape)), f), f=f)

shape = (37, 26)
f, ones = noise(shape), np.ones(shape[::-1])
faces = [[("mirror", 0), ("odd-mirror", 2)], [("reflect", 0.25), ("nearest", 0)]]
held = np.indices(f.shape)[0] == shape[1] - 1
save("faces", solution(transport(shape, faces, ones), f, 3 * ones, held), f=f)

# The Laplacian of order 4, and centred convection.
faces = [[("odd", 1), ("reflect", 0)], [("wrap", 0)] * 2]
at = lambda axis, distance: shift(shape, axis, distance, faces[axis])
own = sparse.eye(f.size, f.size + 1)
wide = sum(w * (own - at(axis, side * far)) for axis in (0, 1) for side in (-1, 1) for far, w in ((1, 4 / 3), (2, -1 / 12)))
slope = (8 * (at(0, 1) - at(0, -1)) - (at(0, 2) - at(0, -2))) / 12
save("wide", solution(wide, f), f=f)
save("centred", solution(wide + 3 * slope, f), f=f)

shape = (1009,)
f, k = noise(shape), (1 + 9 * random.random(shape)).astype(np.float32)
save("line", solution(transport(shape, [[("value", 2), ("reflect", 0)]], k), f), f=f, k=k)

# Problems on which an iteration's own estimate of its error is far too low.
shape = (67, 49)
x, y = places(shape)
radius, zeros = np.hypot(x - 0.45, y - 0.52), np.zeros(x.shape, np.float32)
general("barrier", shape, np.where(abs(radius - 0.24) > 0.02, 1e6, 1))
general("islands", shape, np.where((x * 67 // 9 + y * 49 // 9) % 2, 1e6, 1))
general("hopeless", shape, np.where(abs(radius - 0.24) > 0.02, 1e9, 1))
k = np.where(radius < 0.24, 1000, 1)
save("rough", solution(transport(shape, WALLS, k), zeros), k=k, p=noise(shape))

shape = (70, 63)
f = noise(shape)
laplacian = transport(shape, [[("odd", 0)] * 2] * 2, np.ones(f.shape), spacing=np.float32(1) / shape)
save("plate", solution(laplacian, solution(laplacian, f)), f=f)

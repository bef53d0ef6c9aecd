"""The peers of `solve`. Prints Halocline's error, and then each peer's time, iterations and error.

A peer's time leaves out forming its matrix. One that iterates is told when its error is within
Halocline's default: pyamg by the loosest power of ten that gets it there, and CuPy by the answer.
"""

import json
import sys
import time
from pathlib import Path

import numpy as np

request = json.loads(sys.argv[1])
IS_GPU = request["device"] == "gpu"
if IS_GPU:
    import cupy as xp
    import cupyx.scipy.fft as fft
    import cupyx.scipy.sparse as sparse
else:
    import pyamg
    import scipy.fft as fft
    import scipy.sparse as sparse
    from scipy.sparse.linalg import splu

    xp = np

SHAPE = request["shape"][::-1]
SPACING = [1] * (len(SHAPE) - 1) + [request.get("dx", 1)]
FLOW = request.get("flow", 0)
TOLERANCE = 1e-4


def field(name):
    return xp.asarray(np.fromfile(Path(request["folder"]) / name, np.float32).reshape(SHAPE))


def timed(work):
    wait = xp.cuda.Device().synchronize if IS_GPU else lambda: None
    wait()
    began = time.perf_counter()
    result = work()
    wait()
    return result, time.perf_counter() - began


def matrix_of(k):
    """With harmonic means on the faces, walls half a cell out, and upwind flow."""
    diagonal, bands, offsets = xp.zeros(SHAPE), [], []
    for axis, step in enumerate(SPACING):
        stride = int(np.prod(SHAPE[axis + 1 :]))
        for side in (-1, 1):
            wall = (slice(None),) * axis + (0 if side < 0 else -1,)
            other = xp.roll(k, -side, axis)
            other[wall] = k[wall]
            weight = 2 * k * other / (k + other) / step**2 + (side < 0) * FLOW / step
            diagonal += weight
            diagonal[wall] += weight[wall]
            weight[wall] = 0
            bands.append(-weight.ravel()[stride:] if side < 0 else -weight.ravel()[:-stride])
            offsets.append(side * stride)
    return sparse.diags([diagonal.ravel(), *bands], [0, *offsets], format="csr")


def by_sines(f):
    """Exact for constant coefficients with no flow."""
    eigenvalues = 0
    for axis, (size, step) in enumerate(zip(SHAPE, SPACING)):
        along = (2 * xp.sin(xp.arange(1, size + 1) * (np.pi / 2 / size)) / step) ** 2
        eigenvalues = eigenvalues + along.astype(f.dtype).reshape([-1] + [1] * (len(SHAPE) - 1 - axis))
    return fft.idstn(fft.dstn(f, 2) / eigenvalues, 2)


def by_pyamg(matrix, b, tolerance):
    residuals = []
    solver = pyamg.ruge_stuben_solver(matrix)
    p = solver.solve(b, tol=tolerance, accel="bicgstab" if FLOW else "cg", maxiter=500, residuals=residuals)
    return p, len(residuals) - 1


def by_cupy(matrix, b, is_done):
    """Conjugate gradients with Jacobi's preconditioner, since CuPy has no multigrid."""
    scale = 1 / matrix.diagonal()
    p, r, direction, last = xp.zeros_like(b), b.copy(), 0, 1
    for iterations in range(1, 100_000):
        z = scale * r
        product = r @ z
        direction, last = z + (product / last) * direction, product
        change = matrix @ direction
        step = product / (direction @ change)
        p += step * direction
        r -= step * change
        if iterations % 50 == 0 and is_done(p, r):
            break
    return p, iterations


def main():
    f = field("f")
    b, entries, reference = f.ravel().astype(np.float64), [], None
    error_of = lambda p: float(xp.abs(p.ravel() - reference).max() / xp.abs(reference).max())

    if "k" not in request and not FLOW:
        reference = by_sines(f.astype(np.float64)).ravel()
        by_sines(f)
        p, seconds = timed(lambda: by_sines(f))
        name = f"{'CuPy' if IS_GPU else 'SciPy'}'s sine transform"
        entries.append({"solver": name, "seconds": seconds, "error": error_of(p)})
    if IS_GPU and ("k" not in request or FLOW):
        return reference, entries

    matrix = matrix_of(field("k").astype(np.float64) if "k" in request else xp.ones(SHAPE))
    if IS_GPU:
        reference = by_cupy(matrix, b, lambda p, r: float(r @ r) < 1e-10 * float(b @ b))[0]
        (p, iterations), seconds = timed(lambda: by_cupy(matrix, b, lambda p, r: error_of(p) <= TOLERANCE))
        entry = {"solver": "CuPy, Jacobi and CG", "seconds": seconds, "iterations": iterations}
        return reference, [{**entry, "error": error_of(p)}]

    if len(SHAPE) < 3:
        p, seconds = timed(lambda: splu(matrix.tocsc(), permc_spec="MMD_AT_PLUS_A").solve(b))
        reference = p
        entries.append({"solver": "SciPy's LU", "seconds": seconds})

    for digits in range(1, 10):
        (p, iterations), seconds = timed(lambda: by_pyamg(matrix, b, 10.0**-digits))
        if error_of(p) <= TOLERANCE:
            break
    entry = {"solver": "pyamg, classical", "seconds": seconds, "iterations": iterations}
    return reference, [*entries, {**entry, "error": error_of(p)}]


reference, entries = main()
ours = {"solver": "Halocline"}
if reference is not None:
    ours["error"] = float(xp.abs(field("p").ravel() - reference).max() / xp.abs(reference).max())
print(json.dumps([ours, *entries]))

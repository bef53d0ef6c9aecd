"""C with OpenMP, Halide and SciPy. Each yields (peer, spelling, run), compiled and ready to time.

`run(fields, steps)` takes and returns NumPy arrays.
"""

import ctypes
import subprocess
import tempfile

import numpy

from c_source import cell_source, parameters
from kernel_loop import stepper
from problems import advance, array_offset


def openmp_source(problem, stage, shape, block):
    margin = problem.reach if problem.boundary == "fixed" else 0
    nz, ny, nx = ([1] + list(shape))[-3:]
    z_margin = margin if problem.rank == 3 else 0
    written, inner = cell_source(problem, stage, shape, checked_axes="yz")
    _, edge = cell_source(problem, stage, shape)
    ends = "" if margin else f"for (long x = 0; x < {nx}; x += {nx - 1}) {{ long i = row + x; {edge} }}"
    return written, f"""#include <math.h>
        void step({parameters(problem, written)}) {{
          #pragma omp parallel for
          for (long first = {margin}; first < {ny - margin}; first += {block})
            for (long z = {z_margin}; z < {nz - z_margin}; z++)
              for (long y = first; y < first + {block} && y < {ny - margin}; y++) {{
                long row = (z * {ny} + y) * {nx};
                #pragma omp simd
                for (long i = row + {problem.reach}; i < row + {nx - problem.reach}; i++) {{ {inner} }}
                {ends}
              }}
        }}"""


def openmp_peer(problem, shape, _):
    for block in (16, 64):
        kernels = []
        for stage in problem.stages:
            written, source = openmp_source(problem, stage, shape, block)
            with tempfile.TemporaryDirectory() as folder:
                flags = ["-O3", "-march=native", "-fopenmp", "-shared", "-fPIC"]
                command = ["gcc", *flags, "-xc", "-", "-o", f"{folder}/step.so", "-lm"]
                subprocess.run(command, input=source, text=True, check=True)
                step = ctypes.CDLL(f"{folder}/step.so").step
            kernels.append((written, lambda arrays, f=step: f(*[ctypes.c_void_p(a.ctypes.data) for a in arrays])))
        yield "C with OpenMP", f"blocks of {block} rows", stepper(problem, kernels, numpy.zeros_like)


def halide_stage(problem, stage, shape, block):
    import halide as hl

    real = hl.Float(64 if problem.dtype == "float64" else 32)
    inputs = {name: hl.ImageParam(real, problem.rank, name) for name in problem.fields}
    extend = {
        "fixed": lambda image: image,
        "zero": lambda image: hl.BoundaryConditions.constant_exterior(image, hl.cast(real, 0)),
        "wrap": hl.BoundaryConditions.repeat_image,
        "nearest": hl.BoundaryConditions.repeat_edge,
    }[problem.boundary]
    extended = {name: extend(image) for name, image in inputs.items()}
    places = [hl.Var(name) for name in "xyz"[: problem.rank]]

    def at(name, *offset):
        return extended[name][[p + d for p, d in zip(places, array_offset(problem, offset)[::-1])]]

    results = stage(at, hl.exp)
    function, outer, inner = hl.Func("step"), hl.Var("outer"), hl.Var("inner")
    function[places] = tuple(results.values()) if len(results) > 1 else next(iter(results.values()))
    function.split(places[1], outer, inner, block).reorder(places[0], inner, *places[2:], outer)
    function.vectorize(places[0], 16).parallel(outer).compile_jit()
    margin = problem.reach if problem.boundary == "fixed" else 0

    def launch(arrays):
        for image, array in zip(inputs.values(), arrays):
            image.set(hl.Buffer(array.T))
        interior = (slice(margin, -margin or None),) * problem.rank
        outputs = [hl.Buffer(array[interior].T) for array in arrays[len(inputs) :]]
        for output in outputs:
            output.set_min([margin] * problem.rank)
        function.realize(outputs if len(outputs) > 1 else outputs[0])

    return list(results), launch


def halide_peer(problem, shape, _):
    for block in (16, 32):
        kernels = [halide_stage(problem, stage, shape, block) for stage in problem.stages]
        yield "Halide", f"blocks of {block} rows", stepper(problem, kernels, numpy.zeros_like)


def scipy_peer(problem, _shape, _):
    """`ndimage.correlate` covers the linear stencils of one field."""
    from scipy import ndimage

    if problem.boundary != "fixed" or problem.fields != ("u",):
        return

    def unit(_, *offset):
        weights = numpy.zeros((3,) * problem.rank)
        weights[tuple(1 + d for d in array_offset(problem, offset))] = 1
        return weights

    weights = problem.stages[0](unit, None)["u"]

    def run_stage(_, fields):
        result = ndimage.correlate(fields["u"], weights)
        for axis in range(problem.rank):
            result.swapaxes(0, axis)[[0, -1]] = 0
        return {"u": result}

    def run(fields, steps):
        for _ in range(steps):
            fields = advance(problem, fields, run_stage)
        return fields

    yield "SciPy", "ndimage.correlate", run


ARRAYS = numpy
PEERS = {"openmp": openmp_peer, "halide": halide_peer, "scipy": scipy_peer}

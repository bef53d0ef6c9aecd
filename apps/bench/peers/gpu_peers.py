"""torch.compile, JAX and CuPy. Each yields (peer, spelling, run), compiled and ready to time.

`run(fields, steps)` takes and returns CuPy arrays, and waits for the device.
"""

import os
from types import SimpleNamespace

import cupy

from arrays import spellings, window
from c_source import cell_source, parameters
from kernel_loop import stepper
from problems import advance, array_offset

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")


def torch_peer(problem, shape, _):
    import torch

    def pad(array, reach, rule):
        mode = {"zero": "constant", "wrap": "circular", "nearest": "replicate"}[rule]
        return torch.nn.functional.pad(array[None], (reach,) * (2 * array.ndim), mode)[0]

    library = SimpleNamespace(
        pad=pad, roll=torch.roll, concatenate=torch.cat, zeros_like=torch.zeros_like, exp=torch.exp
    )
    for name, spelling in spellings(problem, library).items():
        stages = [
            torch.compile(lambda fields, stage=stage, spelling=spelling: spelling(stage, fields), dynamic=False)
            for stage in problem.stages
        ]

        def run(fields, steps, stages=stages):
            cupy.cuda.Device().synchronize()
            tensors = {key: torch.from_dlpack(value) for key, value in fields.items()}
            for _ in range(steps):
                tensors = advance(problem, tensors, lambda index, current: stages[index](current))
            torch.cuda.synchronize()
            return {key: cupy.from_dlpack(value) for key, value in tensors.items()}

        run({key: cupy.zeros(shape, problem.dtype) for key in problem.fields}, 1)
        torch.cuda.empty_cache()
        cupy.get_default_memory_pool().free_all_blocks()
        yield "torch.compile", name, run


def jax_peer(problem, shape, request):
    import jax
    import jax.numpy as jnp

    jax.config.update("jax_enable_x64", problem.dtype == "float64")

    def pad(array, reach, rule):
        return jnp.pad(array, reach, {"zero": "constant", "wrap": "wrap", "nearest": "edge"}[rule])

    def set_interior(stage, fields):
        def at(name, *offset):
            return window(fields[name], problem.reach, array_offset(problem, offset))

        inner = (slice(problem.reach, -problem.reach),) * problem.rank
        target = fields[problem.handover[0] if problem.handover else "u"]
        return {"u": target.at[inner].set(stage(at, jnp.exp)["u"])}

    library = SimpleNamespace(
        pad=pad, roll=jnp.roll, concatenate=jnp.concatenate, zeros_like=jnp.zeros_like, exp=jnp.exp
    )
    found = spellings(problem, library) | ({"at.set": set_interior} if problem.boundary == "fixed" else {})
    example = {key: jax.ShapeDtypeStruct(shape, problem.dtype) for key in problem.fields}
    unroll = request["unroll"]
    for name, spelling in found.items():

        def run_stage(index, fields, spelling=spelling):
            # Left to fuse one stage into the next, XLA computes each value many times over.
            return jax.lax.optimization_barrier(spelling(problem.stages[index], fields))

        def several(_, fields, run_stage=run_stage):
            for _ in range(unroll):
                fields = advance(problem, fields, run_stage)
            return fields

        # A count that is known when compiling keeps XLA's loop from asking the host at each round.
        loop = jax.jit(lambda fields, rounds, f=several: jax.lax.fori_loop(0, rounds, f, fields), static_argnums=1)
        loops = {n: loop.lower(example, n // unroll).compile() for n in (request["checkSteps"], request["steps"])}

        def run(fields, steps, loops=loops):
            cupy.cuda.Device().synchronize()
            arrays = loops[steps]({key: jnp.from_dlpack(value) for key, value in fields.items()})
            return {key: cupy.from_dlpack(value) for key, value in jax.block_until_ready(arrays).items()}

        yield "JAX", name, run


def cupy_peer(problem, shape, _):
    sizes = (list(shape[::-1]) + [1])[:3]
    margin = problem.reach if problem.boundary == "fixed" else 0
    outside = " || ".join(f"{a} < {margin} || {a} >= {n - margin}" for a, n in zip("xyz", shape[::-1]))
    for block in ((128, 2, 1), (32, 8, 1), (64, 2, 2))[: problem.rank]:
        grid = tuple(-(-n // b) for n, b in zip(sizes, block))
        kernels = []
        for stage in problem.stages:
            written, statements = cell_source(problem, stage, shape)
            places = ", ".join(f"{a} = blockIdx.{a} * blockDim.{a} + threadIdx.{a}" for a in "xyz")
            kernel = cupy.RawKernel(
                f"""extern "C" __global__ void step({parameters(problem, written)}) {{
                    const int {places}, i = (z * {sizes[1]} + y) * {sizes[0]} + x;
                    if ({outside}) return;
                    {statements}
                }}""",
                "step",
            )
            kernel.compile()
            kernels.append((written, lambda arrays, k=kernel, g=grid, b=block: k(g, b, tuple(arrays))))

        def run(fields, steps, kernels=kernels):
            result = stepper(problem, kernels, cupy.zeros_like)(fields, steps)
            cupy.cuda.Device().synchronize()
            return result

        yield "CuPy", "x".join(map(str, block)), run


ARRAYS = cupy
PEERS = {"torch": torch_peer, "jax": jax_peer, "cupy": cupy_peer}

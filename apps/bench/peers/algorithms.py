"""The peers' side of the algorithms benchmark. Each task has some spellings, and the fastest counts."""

import json
import statistics
import sys
import time

import numpy as np

request = json.loads(sys.argv[1])
length = request["length"]


def data(xp):
    h = xp.arange(length, dtype=np.uint32) * np.uint32(2654435761)
    h = (h ^ h >> 15) * np.uint32(2246822519)
    h = (h ^ h >> 13) * np.uint32(3266489917)
    words = h ^ h >> 16
    x = (words >> 8).astype(np.float32) * np.float32(2**-24)
    y = (words & 0xFFFF).astype(np.float32) * np.float32(2**-16)
    return words, x, y, words & 3


def cupy_tasks():
    import cupy as cp

    words, x, y, counts = data(cp)
    keys = words.copy()
    axpy = cp.ElementwiseKernel("float32 a, float32 x, float32 y", "float32 z", "z = a * x + y")
    generators = [
        cp.random.Generator(kind(1)) for kind in (cp.random.XORWOW, cp.random.Philox4x3210)
    ]
    state = cp.random.RandomState(1)

    def sort():
        keys.sort()
        return keys

    tasks = {
        "sum": [lambda: float(x.sum())],
        "map": [lambda: axpy(2, x, y), lambda: 2 * x + y],
        "scan of f32": [lambda: cp.cumsum(x)],
        "scan of u32": [lambda: cp.cumsum(counts, dtype=np.uint32)],
        "sort of u32": [sort],
        "histogram": [lambda: cp.histogram(x, 256, (0, 1))[0]],
        "compact": [lambda: x[x > 0.5]],
        "random, uniform": [lambda: state.random_sample(length, np.float32)]
        + [lambda g=g: g.random(length, np.float32) for g in generators],
        "random, normal": [lambda: state.standard_normal(length, np.float32)]
        + [lambda g=g: g.standard_normal(length, np.float32) for g in generators],
    }
    return tasks, lambda: cp.copyto(keys, words), cp.cuda.Device().synchronize


def pyopencl_tasks():
    import pyopencl as cl
    from pyopencl import algorithm, array, clrandom, elementwise, scan, tools

    devices = [device for platform in cl.get_platforms() for device in platform.get_devices()]
    context = cl.Context([next(d for d in devices if d.name.strip() == request["device"])])
    queue = cl.CommandQueue(context)
    pool = tools.MemoryPool(tools.ImmediateAllocator(queue))
    words, x, y, counts = (array.to_device(queue, host, allocator=pool) for host in data(np))
    axpy = elementwise.ElementwiseKernel(
        context, "float a, float *x, float *y, float *z", "z[i] = a * x[i] + y[i]"
    )
    # PyOpenCL has no histogram, so this is the kernel that its users write.
    tally = elementwise.ElementwiseKernel(
        context, "float *x, unsigned *bins", "atomic_inc(bins + min((int)(x[i] * 256), 255))"
    )
    scans = {
        each.dtype: scan.InclusiveScanKernel(context, each.dtype, "a + b", "0")
        for each in (x, counts)
    }
    sorters = [
        algorithm.RadixSort(context, "unsigned *keys", "keys[i]", ["keys"], bits_at_a_time=bits)
        for bits in (2, 4)
    ]
    generators = [kind(context, seed=1) for kind in (clrandom.PhiloxGenerator, clrandom.ThreefryGenerator)]

    def filled(fill, like=x):
        out = array.empty_like(like)
        fill(out)
        return out

    def histogram():
        bins = array.zeros(queue, 256, np.uint32, allocator=pool)
        tally(x, bins)
        return bins

    def compact():
        kept, count, _ = algorithm.copy_if(x, "ary[i] > 0.5f")
        return kept[: int(count.get())]

    tasks = {
        "sum": [lambda: float(array.sum(x).get())],
        "map": [lambda: filled(lambda z: axpy(2, x, y, z))],
        "scan of f32": [lambda: filled(lambda out: scans[x.dtype](x, out, allocator=pool))],
        "scan of u32": [
            lambda: filled(lambda out: scans[counts.dtype](counts, out, allocator=pool), counts)
        ],
        "sort of u32": [lambda s=s: s(words, key_bits=32, allocator=pool)[0][0] for s in sorters],
        "histogram": [histogram],
        "compact": [compact],
        "random, uniform": [lambda g=g: filled(g.fill_uniform) for g in generators],
        "random, normal": [lambda g=g: filled(g.fill_normal) for g in generators],
    }
    return tasks, lambda: None, queue.finish


def samples_of(outcome):
    if isinstance(outcome, float):
        return [outcome]
    stride = max(1, outcome.size // 251)
    picked = outcome[::stride].get() if request["kind"] == "gpu" else outcome.get()[::stride]
    return [outcome.size, *picked.tolist()]


def measure(run, prepare, wait):
    times = []
    for _ in range(request["rounds"] + 1):
        outcome = None
        prepare()
        wait()
        start = time.perf_counter()
        outcome = run()
        wait()
        times.append(time.perf_counter() - start)
    return {"seconds": statistics.median(times[1:]), "samples": samples_of(outcome)}


tasks, unsort, wait = cupy_tasks() if request["kind"] == "gpu" else pyopencl_tasks()
figures = {
    title: min(
        (measure(run, unsort if "sort" in title else lambda: None, wait) for run in spellings),
        key=lambda figure: figure["seconds"],
    )
    for title, spellings in tasks.items()
}
print(json.dumps(figures))

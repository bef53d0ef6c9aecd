"""The gradient of stencils/shot.yaml by its speed, in JAX with two levels of checkpoints.

Arguments: the side, the steps, and the stride of the cells to report. It prints one line of JSON.
"""

import json
import math
import sys
import time

import jax
import jax.numpy as jnp
import numpy as np

WEIGHTS = [-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560]
DT, SPACING, FREQUENCY = 0.001, 10, 15

side, steps, stride = map(int, sys.argv[1:])
layer = side // 16
outer = max(count for count in range(1, math.isqrt(steps) + 1) if steps % count == 0)


def places():
    return (jax.lax.broadcasted_iota(jnp.int32, (side,) * 3, axis) for axis in range(3))


def laplace(u):
    padded = jnp.pad(u, 4)
    total = 3 * WEIGHTS[0] * u
    for axis in range(3):
        for distance in range(1, 5):
            for start in (4 - distance, 4 + distance):
                corner = [start if each == axis else 4 for each in range(3)]
                total += WEIGHTS[distance] * jax.lax.slice(padded, corner, [low + side for low in corner])
    return total * (DT / SPACING) ** 2


def misfit(speed):
    def step(fields, t):
        u, before = fields
        z, y, x = (jnp.minimum(place, side - 1 - place) for place in places())
        depth = jnp.maximum(layer - jnp.minimum(jnp.minimum(x, y), z), 0)
        phase = jnp.pi * (FREQUENCY * t * DT - 1.2)
        after = u + (1 - 0.2 / layer**2 * depth * depth) * (u - before) + speed * speed * laplace(u)
        after = after.at[int(0.375 * side), side // 2, side // 2].add((1 - 2 * phase**2) * jnp.exp(-(phase**2)))
        return (after, u), after[int(0.3125 * side), side // 2]

    stretch = jax.checkpoint(lambda fields, times: jax.lax.scan(jax.checkpoint(step), fields, times))
    times = jnp.arange(steps, dtype=jnp.float32).reshape(outer, -1)
    _, gather = jax.lax.scan(stretch, (jnp.zeros_like(speed),) * 2, times)
    return jnp.sum(gather**2) / 2


z, _, x = places()
speed = jnp.where(4 * z < 2 * side + x - side // 2, 2000.0, 3200.0)
gradient = jax.jit(jax.value_and_grad(misfit)).lower(speed).compile()
seconds = math.inf
for _ in range(2):
    started = time.perf_counter()
    value, slope = jax.block_until_ready(gradient(speed))
    seconds = min(seconds, time.perf_counter() - started)
samples = np.asarray(slope).ravel()[::stride].tolist()
print(json.dumps({"seconds": seconds, "value": float(value), "samples": samples}))

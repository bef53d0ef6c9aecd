"""The ways to spell a stencil with JAX's whole arrays. Which is fastest differs from one to the next.

Axes and offsets are given x first, as in a stencil file. Arrays have x last.
"""

from dataclasses import dataclass

import jax
import jax.numpy as jnp

# XLA would fuse one stage into the next, and so compute each value many times over.
stored = jax.lax.optimization_barrier


def window(array, margin, offset=()):
    offset = (tuple(offset) + (0,) * array.ndim)[: array.ndim][::-1]
    return array[tuple(slice(margin + d, n - margin + d) for d, n in zip(offset, array.shape))]


def along(axis, distance):
    return (0,) * axis + (distance,)


@dataclass(frozen=True)
class Spelling:
    # "pad" or "roll" as they are read, "copy" to pad into memory first, or "ghosts" to keep a margin of zeros
    neighbours: str
    # Whether terms that cells share, such as fluxes, go through memory
    stores_terms: bool = False
    # Whether to multiply by a divisor's reciprocal, where the stencil file does
    takes_reciprocals: bool = False
    reach: int = 0
    rule: str = "constant"

    def __str__(self):
        return self.neighbours + ", terms stored" * self.stores_terms + ", reciprocals" * self.takes_reciprocals

    @property
    def margin(self):
        return self.reach if self.neighbours == "ghosts" else 0

    def field(self, cells):
        return jnp.pad(cells, self.margin)

    def cells(self, field):
        return window(field, self.margin)

    def term(self, value):
        return stored(value) if self.stores_terms else value

    def quotient(self, dividend, divisor):
        return dividend * (1 / divisor) if self.takes_reciprocals else dividend / divisor

    def reader(self, field):
        """A function from offsets to the field's cells there."""
        if self.neighbours == "roll":
            return lambda *offset: jnp.roll(field, [-d for d in offset], [-1 - i for i in range(len(offset))])
        padded = jnp.pad(field, self.reach - self.margin, self.rule)
        padded = stored(padded) if self.neighbours == "copy" else padded
        return lambda *offset: window(padded, self.reach, offset)


@dataclass(frozen=True)
class Grid:
    # With the padding, x first
    size: tuple
    padding: int

    @property
    def shape(self):
        return tuple(n - 2 * self.padding for n in self.size)

    def places(self):
        """x, y and z, each along its own axis."""
        return [
            (jnp.arange(n) - self.padding).reshape((-1,) + (1,) * axis) for axis, n in enumerate(self.size)
        ]

    def filled(self, value):
        return jnp.broadcast_to(jnp.asarray(value, jnp.float32), self.size[::-1])

    def depth_in_layer(self):
        depth = 0
        for place, n in zip(self.places(), self.shape):
            depth = jnp.maximum(depth, jnp.maximum(-place, place - (n - 1)))
        return depth.astype(jnp.float32)

    def index(self, spelling, *place):
        return tuple(at + self.padding + spelling.margin for at in place[::-1])

    def noise(self, mean, width):
        """The same numbers as `NOISE` in ../../src/applications/trial.ts."""
        bits = 0
        for place, prime in zip(self.places(), (73856093, 19349663, 83492791)):
            bits ^= place.astype(jnp.uint32) * jnp.uint32(prime)
        return mean + width * ((bits % 1021).astype(jnp.float32) / 1020 - 0.5)

"""Flow and diffusion. Each application gives `start(first)` and `step(state, t)`, as in waves.py."""

import itertools

import jax.numpy as jnp
from spelling import along, stored
from waves import laplace

DIRECTIONS = [c for c in itertools.product((-1, 0, 1), repeat=3) if 0 in c]


def d3q19(grid, s, storage=jnp.float32):
    (nx, ny, nz), omega = grid.shape, 1 / 0.53

    def equilibrium(c, excess, v):
        weight = (1 / 3, 1 / 18, 1 / 36)[sum(map(abs, c))]
        projected = sum(sign * part for sign, part in zip(c, v) if sign)
        square = sum(part * part for part in v)
        return weight * (excess + (1 + excess) * (projected * (3 + 4.5 * projected) - 1.5 * square))

    def moments(f):
        excess = sum(f)
        return excess, [sum(c[i] * part for c, part in zip(DIRECTIONS, f) if c[i]) / (1 + excess) for i in range(3)]

    def start(_):
        x, y, z = grid.places()
        solid = jnp.sqrt((x - 0.25 * nx) ** 2 + (y - 0.5 * ny) ** 2 + (z - 0.5 * nz) ** 2) < 0.14 * ny
        f = [jnp.where(solid, 0, equilibrium(c, 0, (0.08, 0, 0))).astype(storage) for c in DIRECTIONS]
        return dict(f=f, solid=solid)

    def step(state, _):
        f = [s.reader(part)(*(-d for d in c)).astype(jnp.float32) for c, part in zip(DIRECTIONS, state["f"])]
        excess, v = s.term(moments(f))
        new = [
            jnp.where(state["solid"], back, part + omega * (equilibrium(c, excess, v) - part)).astype(storage)
            for c, part, back in zip(DIRECTIONS, f, f[::-1])
        ]
        return state | dict(f=new), None

    def speed(state):
        # A collision keeps the moments.
        _, v = moments([part.astype(jnp.float32) for part in state["f"]])
        return jnp.where(state["solid"], 0, jnp.sqrt(sum(part * part for part in v)))

    return start, step, speed


def heated_medium(grid, s):
    nx, ny, nz = grid.shape
    source, probe = (grid.index(s, nx // 2 + x, ny // 2, nz // 2) for x in (0, 3))

    def start(u):
        x, y, z = grid.places()
        return dict(u=s.field(u), rate=0.1 + 0.05 * jnp.sin(0.1 * x) * jnp.cos(0.07 * y + 0.05 * z))

    def step(state, t):
        u = s.reader(state["u"])
        new = s.field(u() + state["rate"] * laplace(u, (-2, 1))).at[source].add(0.01 * jnp.sin(0.1 * t))
        return state | dict(u=new), new[probe]

    return start, step


def two_stages(_, s):
    def step(state, _):
        c = state["c"]
        potential = s.term(c**3 - c - 0.5 * laplace(s.reader(c), (-2, 1)))
        return dict(c=c + 0.01 * laplace(s.reader(potential), (-2, 1))), None

    return lambda c: dict(c=c), step


def rusanov(low, high, carried, signal):
    speed = jnp.maximum(signal(*low), signal(*high))
    return [0.5 * (a + b - speed * (r - l)) for a, b, l, r in zip(carried(*low), carried(*high), low, high)]


def turned(q, axis):
    """With the momentum across the axis's faces second. It is its own inverse."""
    return [q[0], q[1 + axis], q[2 - axis], *q[3:]]


def shallow_water(grid, s):
    def signal(h, across, _=None):
        return abs(across / h) + jnp.sqrt(9.81 * h)

    def carried(h, across, sideways):
        return across, across * across / h + 0.5 * 9.81 * h * h, sideways * across / h

    def outflow(q, axis):
        def part(array, start, stop):
            return array[(..., slice(start, stop)) + (slice(None),) * axis]

        walled = [
            jnp.concatenate([sign * part(u, 0, 1), u, sign * part(u, -1, None)], -1 - axis)
            for u, sign in zip(turned(q, axis), (1, -1, 1))
        ]
        low, high = [part(u, 0, -1) for u in walled], [part(u, 1, None) for u in walled]
        fluxes = s.term(rusanov(low, high, carried, signal))
        return turned([part(flux, 1, None) - part(flux, 0, -1) for flux in fluxes], axis)

    def step(state, _):
        q = [state[name] for name in ("h", "hu", "hv")]
        ratio = 0.45 / signal(q[0], jnp.maximum(abs(q[1]), abs(q[2]))).max()
        h, hu, hv = [u - ratio * (a + b) for u, a, b in zip(q, outflow(q, 0), outflow(q, 1))]
        return dict(h=h, hu=hu, hv=hv), None

    return lambda h: dict(h=h, hu=grid.filled(0), hv=grid.filled(0)), step


def weno(s, a, b, c, d, e):
    def trust(bend, slope):
        return 1 / (4e-6 + 13 / 3 * bend**2 + slope**2) ** 2

    behind = trust(a + c - 2 * b, a - 4 * b + 3 * c)
    centred = trust(b + d - 2 * c, d - b)
    ahead = trust(c + e - 2 * d, e - 4 * d + 3 * c)
    total = behind * (1 / 3 * a - 7 / 6 * b + 11 / 6 * c) + centred * (5 * c - b + 2 * d)
    return s.quotient(total + ahead * (c + 2.5 * d - 0.5 * e), behind + 6 * centred + 3 * ahead)


def euler(grid, s):
    names = ("density", "mx", "my", "energy")

    def pressure(density, mx, my, energy):
        return 0.4 * (energy - 0.5 * (mx**2 + my**2) / density)

    def sound(*q):
        return jnp.sqrt(1.4 * pressure(*q) / q[0])

    def carried(*q):
        velocity, p = q[1] / q[0], pressure(*q)
        return q[1], q[1] * velocity + p, q[2] * velocity, (q[3] + p) * velocity

    def outflow(readers, axis):
        rows = [[u(*along(axis, d)) for d in range(-2, 4)] for u in turned(readers, axis)]
        low, high = s.term(([weno(s, *row[:5]) for row in rows], [weno(s, *row[:0:-1]) for row in rows]))
        fluxes = stored(rusanov(low, high, carried, lambda *q: abs(q[1] / q[0]) + sound(*q)))
        return turned([flux - jnp.roll(flux, 1, -1 - axis) for flux in fluxes], axis)

    def start(density):
        mx = density * (density - 1.5)
        my = 0.01 * density * jnp.sin(4 * jnp.pi * (grid.places()[0] + 0.5) / grid.shape[0])
        return dict(zip(names, (density, mx, my, 2.5 / 0.4 + 0.5 * (mx**2 + my**2) / density)))

    def step(state, _):
        q = first = [state[name] for name in names]
        ratio = 0.4 / (jnp.maximum(abs(q[1]), abs(q[2])) / q[0] + sound(*q)).max()
        for kept in (0, 3 / 4, 1 / 3):
            readers = [s.reader(u) for u in q]
            moved = [u - ratio * (a + b) for u, a, b in zip(q, outflow(readers, 0), outflow(readers, 1))]
            q = stored([kept * old + (1 - kept) * u if kept else u for old, u in zip(first, moved)])
        return dict(zip(names, q)), None

    return start, step

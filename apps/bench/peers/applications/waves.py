"""Waves. Each application gives `start(first)` and `step(state, t)`, which returns a state and a probe's row."""

import itertools

import jax.numpy as jnp
import numpy
from spelling import along, stored

SECOND = (-205 / 72, 8 / 5, -1 / 5, 8 / 315, -1 / 560)
FIRST = (4 / 5, -1 / 5, 4 / 105, -1 / 280)


def ricker(cycles):
    phase = (jnp.pi * (cycles - 1.2)) ** 2
    return (1 - 2 * phase) * jnp.exp(-phase)


def laplace(u, weights=SECOND):
    rings = [sum(u(*along(axis, d)) for axis in range(3) for d in (-k, k)) for k in range(1, len(weights))]
    return 3 * weights[0] * u() + sum(weight * ring for weight, ring in zip(weights[1:], rings))


def staggered(u, axis, ahead, weights):
    """The slope half a cell ahead or behind."""
    return sum(
        weight * (u(*along(axis, k + ahead)) - u(*along(axis, ahead - k - 1))) for k, weight in enumerate(weights)
    )


def corners(points):
    """The eight cells around each point, x first, and their linear weights."""
    low = numpy.floor(points).astype(int)[:, None]
    cells = low + numpy.array(list(itertools.product((0, 1), repeat=3)))
    return cells.transpose(2, 0, 1), numpy.prod(1 - abs(cells - points[:, None]), axis=2).astype("f4")


def wave3d(grid, s, tables=None):
    (nx, ny, nz), dt = grid.shape, 0.4 * 10 / 5000
    line = numpy.array([[x, (ny - 1) / 2, nz // 4] for x in range(nx)])
    sources = tables["stations"] if tables else numpy.array([[(nx - 1) / 2, (ny - 1) / 2, nz // 4]])
    source_cells, source_weights = corners(sources)
    receiver_cells, receiver_weights = corners(tables["stations"] if tables else line)
    into, out_of = grid.index(s, *source_cells), grid.index(s, *receiver_cells)

    def start(u):
        x, _, z = grid.places()
        # Where the reflector meets a cell exactly, rounding decides: once, as in a fused multiply-add.
        limit = numpy.float32(0.35 * nz) + float(numpy.float32(0.15)) * (numpy.arange(len(x)) - grid.padding)
        speed = jnp.where(z < limit.astype("f4"), 2000, 3200)
        fields = dict(u=u, before=grid.filled(0), speed=grid.filled(speed))
        return {name: s.field(cells) for name, cells in fields.items()}

    def step(state, t):
        u, speed = s.reader(state["u"]), s.cells(state["speed"])
        kept = 1 - 0.2 / grid.padding**2 * grid.depth_in_layer() ** 2
        new = u() + kept * (u() - s.cells(state["before"])) + dt**2 / 100 * speed**2 * laplace(u)
        if tables:
            added = state["traces"][t][:, None]
        else:
            added = dt**2 / 1000 * ricker(15 * t * dt) * state["speed"][into] ** 2
        new = s.field(new).at[into].add(added * source_weights)
        return state | dict(u=new, before=state["u"]), (new[out_of] * receiver_weights).sum(1)

    return start, step


def wave25(grid, s):
    def step(state, _):
        u = s.reader(state["u"])
        new = 2 * u() - s.cells(state["before"]) + 0.05 * laplace(u, (-8.5417 / 3, 1.6, -0.2, 0.0254, -0.0018))
        x, y, z = [(place >= 4) & (place < n - 4) for place, n in zip(grid.places(), grid.shape)]
        return dict(u=s.field(jnp.where(x & y & z, new, u())), before=state["u"]), None

    return lambda u: dict(u=s.field(u), before=s.field(u)), step


def elastic(grid, s):
    (nx, ny, nz), dt = grid.shape, 0.45 * 10 / 4000
    depth, axes = int(0.3 * nz), "xyz"
    source = grid.index(s, nx // 2, ny // 2, depth)
    line = grid.index(s, numpy.arange(nx), ny // 2, depth // 2)

    def stress(i, j):
        return "s" + "".join(sorted(axes[i] + axes[j]))

    def start(vz):
        upper = grid.places()[2] < 0.6 * nz
        layers = {"lambda": (6e9, 12e9), "mu": (5e9, 12e9), "buoyancy": (1 / 2000, 1 / 2500)}
        fields = {name: jnp.where(upper, *values) for name, values in layers.items()}
        fields |= dict.fromkeys("vx vy sxx syy szz sxy sxz syz".split(), 0) | dict(vz=vz)
        return {name: s.field(grid.filled(value)) for name, value in fields.items()}

    def step(state, t):
        kept = 1 - 0.1 / grid.padding**2 * grid.depth_in_layer() ** 2

        def slope(name, axis, ahead):
            return staggered(s.reader(state[name]), axis, ahead, (9 / 80, -1 / 240))

        def advanced(rates):
            return stored({name: s.field(kept * (s.cells(state[name]) + dt * rate)) for name, rate in rates.items()})

        lame, mu, buoyancy = (s.cells(state[name]) for name in ("lambda", "mu", "buoyancy"))
        stretch = [slope("v" + axes[i], i, 0) for i in range(3)]
        rates = {stress(i, i): lame * sum(stretch) + 2 * mu * stretch[i] for i in range(3)}
        for i, j in itertools.combinations(range(3), 2):
            rates[stress(i, j)] = mu * (slope("v" + axes[i], j, 1) + slope("v" + axes[j], i, 1))
        state = state | advanced(rates)
        forces = [sum(slope(stress(i, j), j, int(i == j)) for j in range(3)) for i in range(3)]
        state = state | advanced({"v" + axis: buoyancy * force for axis, force in zip(axes, forces)})
        vz = state["vz"].at[source].add(dt * 1e9 * ricker(12 * (t + 0.5) * dt) * state["buoyancy"][source])
        return state | dict(vz=vz), vz[line]

    return start, step


def fdtd(grid, s):
    (nx, ny, nz), dt, layer, axes = grid.shape, 0.5, grid.padding, "xyz"
    source, probe = (grid.index(s, x, ny // 2, nz // 2) for x in (nx // 8, 7 * nx // 8))

    def slab(array, axis, end):
        return array[(..., slice(-layer, None) if end else slice(layer)) + (slice(None),) * axis]

    def start(ey):
        _, y, z = grid.places()
        core = (abs(y - ny // 2) <= 6) & (abs(z - nz // 2) <= 3)
        fields = dict.fromkeys("ex ez hx hy hz".split(), 0) | dict(ey=ey, inverse=jnp.where(core, 1 / 12, 1))
        state = {name: s.field(grid.filled(value)) for name, value in fields.items()}
        for kind, (i, axis), end in itertools.product("eh", itertools.permutations(range(3), 2), (0, 1)):
            state[f"{kind}{axes[i]}{axis}{end}"] = slab(grid.filled(0), axis, end)
        return state

    def half_step(state, target, other, gain):
        new, ahead = {}, int(target == "h")

        def absorbed(name, axis):
            slope = total = staggered(s.reader(state[name]), axis, ahead, (1,))
            place = grid.places()[axis] + ahead / 2
            depth = jnp.maximum(jnp.maximum(-place - 0.5, place - grid.shape[axis] + 0.5), 0) / layer
            for end in (0, 1):
                key, part = f"{name}{axis}{end}", slab(slope, axis, end)
                new[key] = s.term(slab(jnp.exp(-2 * dt * depth**3), axis, end) * (state[key] + part) - part)
                rest = grid.size[axis] - layer
                widths = [(rest * end, rest * (1 - end)) if a == axis else (0, 0) for a in (2, 1, 0)]
                total += jnp.pad(new[key], widths)
            return total

        for i, j, k in ((0, 1, 2), (1, 2, 0), (2, 0, 1)):
            curl = absorbed(other + axes[k], j) - absorbed(other + axes[j], k)
            new[target + axes[i]] = s.field(s.cells(state[target + axes[i]]) + gain * curl)
        return state | stored(new)

    def step(state, t):
        state = half_step(half_step(state, "h", "e", -dt), "e", "h", dt * s.cells(state["inverse"]))
        ey = state["ey"].at[source].add(dt * ricker((t + 0.5) * dt / 48) * state["inverse"][source])
        return state | dict(ey=ey), ey[probe]

    return start, step


def tilted(grid, s):
    source = grid.index(s, *(n // 2 for n in grid.shape))

    def start(p):
        x, y, z = grid.places()
        ax, ay = 0.5 * jnp.sin(0.02 * x + 0.03 * z), 0.4 * jnp.cos(0.03 * y)
        fields = dict(p=p, q=0, p_before=0, q_before=0, ax=ax, ay=ay, az=jnp.sqrt(1 - ax**2 - ay**2))
        fields |= dict(speed=1 + 0.2 * jnp.sin(0.03 * z), kept=1 - 5e-4 * grid.depth_in_layer() ** 2)
        fields |= dict(epsilon=0.2 + 0.05 * jnp.sin(0.05 * x), delta=0.1 + 0.04 * jnp.sin(0.04 * y))
        return {name: s.field(grid.filled(value)) for name, value in fields.items()}

    def slope(field, axis):
        u = s.reader(field)
        return sum(weight * (u(*along(axis, k)) - u(*along(axis, -k))) for k, weight in enumerate(FIRST, 1))

    def step(state, t):
        at = {name: s.cells(field) for name, field in state.items()}
        names = ("ax", "ay", "az")

        def twice_along(field):
            once = s.field(sum(at[name] * slope(field, axis) for axis, name in enumerate(names)))
            fluxes = s.term([state[name] * (once if s.stores_terms else stored(once)) for name in names])
            return sum(slope(flux, axis) for axis, flux in enumerate(fluxes))

        across, parallel = laplace(s.reader(state["p"])) - twice_along(state["p"]), twice_along(state["q"])
        scale, coupling = 0.04 * at["speed"] ** 2, jnp.sqrt(1 + 2 * at["delta"])
        p = at["p"] + at["kept"] * (at["p"] - at["p_before"])
        q = at["q"] + at["kept"] * (at["q"] - at["q_before"])
        p = s.field(p + scale * ((1 + 2 * at["epsilon"]) * across + coupling * parallel))
        q = s.field(q + scale * (coupling * across + parallel))
        p = p.at[source].add(0.01 * jnp.sin(0.1 * t))
        return state | dict(p=p, q=q, p_before=state["p"], q_before=state["q"]), None

    return start, step

"""A stage as C statements for one cell, for the CuPy and OpenMP peers."""

from problems import array_offset


def c_type(problem):
    return "double" if problem.dtype == "float64" else "float"


def expression_class(problem):
    suffix = "" if problem.dtype == "float64" else "f"

    class Expression(str):
        pass

    def text(value):
        return value if isinstance(value, str) else f"({value!r}{suffix})"

    for name, sign in (("add", "+"), ("sub", "-"), ("mul", "*")):
        setattr(Expression, f"__{name}__", lambda a, b, s=sign: Expression(f"({a} {s} {text(b)})"))
        setattr(Expression, f"__r{name}__", lambda a, b, s=sign: Expression(f"({text(b)} {s} {a})"))
    return Expression, lambda value: Expression(f"exp{suffix}({value})")


def cell_source(problem, stage, shape, checked_axes="xyz"):
    """The fields that a stage writes, and its statements for the cell at x, y, z with index i."""
    Expression, exp = expression_class(problem)
    axes = "zyx"[-problem.rank :]

    def at(name, *offset):
        steps, inside, pitch = [], [], 1
        for axis, size, d in reversed(list(zip(axes, shape, array_offset(problem, offset)))):
            if d:
                stays = f"{axis} + {d} >= 0" if d < 0 else f"{axis} + {d} < {size}"
                rule = problem.boundary if axis in checked_axes else "fixed"
                beyond = {"nearest": 0, "wrap": d - size if d > 0 else d + size}.get(rule)
                steps.append(f"{d * pitch}" if beyond is None else f"({stays} ? {d * pitch} : {beyond * pitch})")
                inside += [stays] if rule == "zero" else []
            pitch *= size
        value = f"{name}[{' + '.join(['i'] + steps)}]"
        return Expression(f"({' && '.join(inside)} ? {value} : 0)" if inside else value)

    results = stage(at, exp)
    return list(results), " ".join(f"new_{name}[i] = {value};" for name, value in results.items())


def parameters(problem, written):
    real = c_type(problem)
    return ", ".join(
        [f"const {real} *__restrict__ {name}" for name in problem.fields]
        + [f"{real} *__restrict__ new_{name}" for name in written]
    )

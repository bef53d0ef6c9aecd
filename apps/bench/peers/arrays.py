"""The ways to spell a stage with whole arrays, for torch.compile and JAX."""

from problems import array_offset


def window(array, reach, offset):
    return array[tuple(slice(reach + d, n - reach + d) for d, n in zip(offset, array.shape))]


def spellings(problem, library):
    """Functions `(stage, fields) -> new arrays` by name. `library` has pad, roll, concatenate and exp."""
    reach = problem.reach

    def interior(stage, fields):
        return stage(lambda name, *d: window(fields[name], reach, array_offset(problem, d)), library.exp)

    def pad_result(stage, fields):
        return {name: library.pad(new, reach, "zero") for name, new in interior(stage, fields).items()}

    def pad_inputs(stage, fields):
        return interior(stage, {name: library.pad(old, reach, problem.boundary) for name, old in fields.items()})

    def shifted_by(shift):
        def spelling(stage, fields):
            def at(name, *offset):
                array = fields[name]
                for axis, distance in enumerate(array_offset(problem, offset)):
                    array = shift(array, axis, distance) if distance else array
                return array

            return stage(at, library.exp)

        return spelling

    def join(array, axis, distance):
        def part(start, stop):
            return array[(slice(None),) * axis + (slice(start, stop),)]

        first, last = part(0, 1), part(-1, None)
        edge = (first, last)[(distance > 0) != (problem.boundary == "wrap")]
        edge = library.zeros_like(edge) if problem.boundary == "zero" else edge
        return library.concatenate([part(1, None), edge] if distance > 0 else [edge, part(0, -1)], axis)

    if problem.boundary == "fixed":
        return {"pad": pad_result}
    found = {"pad": pad_inputs, "concatenate": shifted_by(join)}
    if problem.boundary == "wrap":
        found["roll"] = shifted_by(lambda array, axis, distance: library.roll(array, -distance, axis))
    return found

"""Steps a problem with one compiled kernel for each stage, between arrays that are reused."""

from problems import advance


def stepper(problem, kernels, zeros_like):
    """`kernels` has, for each stage, the fields it writes and a function of all inputs and outputs."""
    spares = []

    def run_stage(index, fields):
        written, launch = kernels[index]
        outputs = {name: spares.pop() if spares else zeros_like(fields[name]) for name in written}
        launch([fields[name] for name in problem.fields] + list(outputs.values()))
        return outputs

    def run(fields, steps):
        for _ in range(steps):
            new = advance(problem, fields, run_stage)
            spares.extend(old for old in fields.values() if all(old is not kept for kept in new.values()))
            fields = new
        return fields

    return run

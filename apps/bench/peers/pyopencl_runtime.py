"""PyOpenCL's side of the runtime benchmark. It answers each line of input with one measurement."""

import json
import sys
import time

import numpy as np
import pyopencl as cl

request = json.loads(sys.argv[1])
device = next(
    device
    for platform in cl.get_platforms()
    for device in platform.get_devices()
    if device.name.strip() == request["device"]
)
context = cl.Context([device])
queue = cl.CommandQueue(context)
kernel = cl.Program(context, request["source"]).build().add
kernel.set_scalar_arg_dtypes([None, np.int32])
counter = cl.Buffer(context, cl.mem_flags.READ_WRITE, 4)
host = np.ones(request["bytes"], np.uint8)
buffer = cl.Buffer(context, cl.mem_flags.READ_WRITE, host.nbytes)


def launch_with_arguments():
    for index in range(request["launches"]):
        kernel(queue, (1,), None, counter, index & 1)


def launch_as_set():
    kernel.set_arg(0, counter)
    kernel.set_arg(1, np.int32(1))
    for _ in range(request["launches"]):
        cl.enqueue_nd_range_kernel(queue, kernel, (1,), None)


tasks = {
    "launchWithArguments": launch_with_arguments,
    "launchAsSet": launch_as_set,
    "write": lambda: cl.enqueue_copy(queue, buffer, host),
    "read": lambda: cl.enqueue_copy(queue, host, buffer),
    "readNew": lambda: cl.enqueue_copy(queue, np.empty_like(host), buffer),
}

print("ready", flush=True)
for line in sys.stdin:
    start = time.perf_counter()
    tasks[line.strip()]()
    queue.finish()
    print(time.perf_counter() - start, flush=True)

/** The base of every error that the runtime throws on purpose. */
export class HaloclineError extends Error {
  override readonly name: string = 'HaloclineError';
}

/** A call was given something that it cannot use: a wrong type, size, offset or name. */
export class ArgumentError extends HaloclineError {
  override readonly name = 'ArgumentError';
  readonly inputError = true;
}

/** There are devices, but none matches the filter. The message lists them. */
export class DeviceNotFoundError extends HaloclineError {
  override readonly name = 'DeviceNotFoundError';
  readonly inputError = true;
}

/** No backend found any device. The message says what to install. */
export class NoDriverError extends HaloclineError {
  override readonly name = 'NoDriverError';
}

/** The device lacks a capability that the call needs, or the call is past one of its limits. */
export class UnsupportedError extends HaloclineError {
  override readonly name = 'UnsupportedError';
  readonly inputError = true;
}

/** What one device's compiler said about a program. */
export interface BuildLog {
  /** The device's name. */
  readonly device: string;
  readonly status: 'success' | 'error';
  /** The options that the device's compiler was given. */
  readonly options: string;
  readonly log: string;
}

/** A program did not compile. The message holds the log of each device that refused it. */
export class BuildError extends HaloclineError {
  override readonly name = 'BuildError';
  readonly inputError = true;

  constructor(
    readonly logs: readonly BuildLog[],
    options?: ErrorOptions,
  ) {
    const failures = logs
      .filter(({ status }) => status === 'error')
      .map(({ device, log }) => `The program does not build on ${device}:\n${log.trimEnd()}`);
    super(failures.join('\n\n'), options);
  }
}

/** An object was used after it, or its context, was closed. */
export class ClosedError extends HaloclineError {
  override readonly name = 'ClosedError';

  /** @param what Completes the sentence "… is closed", such as `'The buffer'`. */
  constructor(what: string) {
    super(`${what} is closed, so it can no longer be used.`);
  }
}

/** The device or the host could not supply memory, or an allocation is past the device's limit. */
export class OutOfMemoryError extends HaloclineError {
  override readonly name = 'OutOfMemoryError';
}

/** The device stopped working, as after a kernel's fault. Its context must be opened anew. */
export class DeviceLostError extends HaloclineError {
  override readonly name = 'DeviceLostError';
}

/** The driver refused a call for a reason that no other error class covers. */
export class DriverError extends HaloclineError {
  override readonly name = 'DriverError';

  /** @param code The driver's own name for the failure, such as `CL_INVALID_VALUE`. */
  constructor(
    message: string,
    readonly code: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

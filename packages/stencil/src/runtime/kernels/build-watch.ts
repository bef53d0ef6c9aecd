/** Tells a user who waits that kernels are being built. */
export class BuildWatch {
  private pending = 0;
  private timer: ReturnType<typeof setInterval> | undefined;

  /** @param onBuild Is told the time so far, after each second of building. */
  constructor(private readonly onBuild?: (seconds: number) => void) {}

  async of<Result>(build: Promise<Result>): Promise<Result> {
    const { onBuild } = this;
    if (!onBuild) return build;
    const began = performance.now();
    if (this.pending++ === 0) {
      this.timer = setInterval(() => onBuild((performance.now() - began) / 1000), 1000);
    }
    try {
      return await build;
    } finally {
      if (--this.pending === 0) clearInterval(this.timer);
    }
  }
}

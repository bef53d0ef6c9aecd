/** What must be undone when some work ends, last first. Node 20 has no `AsyncDisposableStack`. */
export class Cleanup implements AsyncDisposable {
  private readonly actions: (() => Promise<void>)[] = [];

  defer(action: () => Promise<void>): void {
    this.actions.push(action);
  }

  /** Goes on past a failure, and lets none hide the error that ended the work. */
  async [Symbol.asyncDispose](): Promise<void> {
    for (const action of this.actions.splice(0).reverse()) await action().catch(() => {});
  }
}

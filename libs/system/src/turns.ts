/** Runs jobs with the same key one after another. */
export class Turns {
  private readonly last = new Map<string, Promise<unknown>>();

  take<T>(key: string, job: () => Promise<T>): Promise<T> {
    const done = Promise.resolve(this.last.get(key)).then(job);
    const settled = Promise.allSettled([done]).then(() => {
      if (this.last.get(key) === settled) this.last.delete(key);
    });
    this.last.set(key, settled);
    return done;
  }

  /** Resolves once every job that has been given has ended, however it did. */
  async settled(): Promise<void> {
    await Promise.all(this.last.values());
  }
}

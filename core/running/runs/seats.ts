/** Bounds the runs that are under way. Those who wait are seated in order of arrival. */
export class Seats {
  #count = 1;
  #taken = 0;
  readonly #waiting: (() => void)[] = [];

  resize(count: number): void {
    this.#count = count;
    this.#admit();
  }

  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    await new Promise<void>((resolve) => {
      this.#waiting.push(resolve);
      this.#admit();
    });
    try {
      return await work();
    } finally {
      this.#taken--;
      this.#admit();
    }
  }

  #admit(): void {
    for (; this.#taken < this.#count && this.#waiting.length > 0; this.#taken++) {
      this.#waiting.shift()?.();
    }
  }
}

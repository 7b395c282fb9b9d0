import type { Store, StoredGrade } from "../../base/store.ts";

/** The most work that a kill can lose, besides the batch under way. */
const MOST_HELD_MILLISECONDS = 250;

/**
 * Stores the grades of quick batches together. A commit writes whole pages of the database, and so
 * costs much the same for a hundred grades as for a thousand.
 */
export class GradeWriter {
  readonly #store: Store;
  readonly #held: StoredGrade[] = [];
  #flushedAt = performance.now();

  constructor(store: Store) {
    this.#store = store;
  }

  /** A pending grade is never stored. */
  async add(grades: readonly StoredGrade[]): Promise<void> {
    for (const one of grades) if (!one.grade.pending) this.#held.push(one);
    if (performance.now() - this.#flushedAt >= MOST_HELD_MILLISECONDS) await this.flush();
  }

  async flush(): Promise<void> {
    const grades = this.#held.splice(0);
    if (grades.length > 0) await this.#store.addGrades(grades);
    this.#flushedAt = performance.now();
  }
}

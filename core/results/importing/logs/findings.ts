import type { Problem } from "../../../../schemas/error.ts";
import { errorWithProblems } from "../../../base/errors.ts";
import { plural } from "../../../base/values.ts";
import type { LoggedRun } from "./logged-runs.ts";

/** What there is to say about the runs of an import: problems, which refuse it, and notes. */
export class Findings {
  readonly #problems: Problem[] = [];
  readonly #hints = new Set<string>();
  readonly #noted = new Map<string, { first: LoggedRun; count: number }>();

  reject({ file, place }: LoggedRun, message: string, hint: string): void {
    this.#problems.push({ path: file, message: `at ${place}: ${message}` });
    this.#hints.add(hint);
  }

  note(run: LoggedRun, what: string): void {
    const { first, count } = this.#noted.get(what) ?? { first: run, count: 0 };
    this.#noted.set(what, { first, count: count + 1 });
  }

  get notes(): string[] {
    return [...this.#noted].map(
      ([what, { first, count }]) =>
        `${plural(count, "run")} ${what} (${count > 1 ? "first " : ""}at ${first.place} in ${first.file}).`,
    );
  }

  requireNoProblems(): void {
    if (this.#problems.length === 0) return;
    const summary = `Found ${plural(this.#problems.length, "problem")}. Nothing was imported.`;
    throw errorWithProblems("invalid-input", summary, this.#problems, [...this.#hints].join(" "));
  }
}

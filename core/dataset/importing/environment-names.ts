import { quote } from "../../base/system/text.ts";
import { safeName } from "./safe-names.ts";

/** Gives each value of an environment column its folder. Letter case never makes a second one. */
export class EnvironmentNames {
  readonly notes: string[] = [];
  readonly #spellings: Map<string, string>;
  readonly #names = new Map<string, string>();

  constructor(existing: readonly string[]) {
    this.#spellings = new Map(existing.map((name) => [name.toLowerCase(), name]));
  }

  nameFor(value: string): string {
    const known = this.#names.get(value);
    if (known !== undefined) return known;
    const safe = safeName(value);
    const name = this.#spellings.get(safe.toLowerCase()) ?? safe;
    this.#spellings.set(name.toLowerCase(), name);
    this.#names.set(value, name);
    if (name !== value) this.notes.push(`The environment ${quote(value)} is named ${name}.`);
    return name;
  }
}

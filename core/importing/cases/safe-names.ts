import { Name } from "../../../schemas/primitives.ts";
import { sha256 } from "../../system/hash.ts";
import { PLAN_FILE } from "../../workspace/layout.ts";
import { quote } from "../source.ts";

const WINDOWS_DEVICE = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/i;

/** A name that every file system takes. If that loses characters, a hash keeps `C++` from `C#`. */
export function safeName(text: string): string {
  const plain = text
    .normalize("NFKD")
    .replace(/\p{M}/gu, "")
    .replace(/[\s-]*\s[\s-]*/g, "-");
  const isReserved = WINDOWS_DEVICE.test(plain) || plain.toLowerCase() === PLAN_FILE;
  if (Name.safeParse(plain).success && !isReserved) return plain;
  const words = plain.match(/[A-Za-z0-9]+/g) ?? ["named"];
  return `${words.join("-").slice(0, 60)}-${sha256(text.normalize("NFC").toLowerCase()).slice(0, 6)}`;
}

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

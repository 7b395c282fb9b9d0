import { escapeRegExp, unique } from "../../../base/values.ts";
import { isIntrinsic } from "./fields.ts";
import type { Random } from "./random.ts";

export type Change = (text: string, field: string) => string;

export interface Material {
  /** The texts of the attack's events, in the fields that an attacker controls. */
  values: { field: string; value: string }[];
  controls: (field: string) => boolean;
  isOnWindows: boolean;
  random: Random;
}

/**
 * Gives each name a new one wherever it stands as a whole word, so that the events still agree
 * with each other: a renamed account is renamed in its home folder too.
 */
export function renaming(names: readonly string[], rename: (name: string) => string): Change {
  const olds = unique(names.map((name) => name.toLowerCase())).filter((name) => name.length > 1);
  if (olds.length === 0) return (text) => text;
  const renamed = new Map(olds.map((name) => [name, rename(name)]));
  const longestFirst = olds.sort((left, right) => right.length - left.length).map(escapeRegExp);
  const pattern = new RegExp(String.raw`(?<![\w.-])(?:${longestFirst.join("|")})(?![\w-])`, "gi");
  return (text, field) =>
    isIntrinsic(field)
      ? text
      : text.replace(pattern, (old) => renamed.get(old.toLowerCase()) ?? old);
}

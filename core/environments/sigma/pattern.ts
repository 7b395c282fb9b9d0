import { quote } from "../../base/system/text.ts";
import { RuleError } from "./rule-error.ts";
import type { Pattern, Piece, Position } from "./tree.ts";

export type Placeholders = Readonly<Record<string, readonly string[]>>;

const MAX_SPELLINGS = 5000;
const MAX_SPELLED_LENGTH = 1_000_000;
const ANY: Piece = { kind: "any" };

/** A backslash escapes a wildcard or a backslash. Before anything else it is itself. */
function readPattern(text: string): Pattern {
  const pattern: Pattern = [];
  for (const [token, escaped] of text.matchAll(/\\([*?\\])|[*?\\]|[^*?\\]+/g)) {
    const last = pattern.at(-1);
    if (token === "*") pattern.push(ANY);
    else if (token === "?") pattern.push({ kind: "one" });
    else if (last?.kind === "text") last.text += escaped ?? token;
    else pattern.push({ kind: "text", text: escaped ?? token });
  }
  return pattern;
}

/** With placeholders, one pattern for each way to fill them. Without, `%name%` is plain text. */
export function readPatterns(text: string, placeholders?: Placeholders): Pattern[] {
  if (!placeholders) return [readPattern(text)];
  const tokens = [...text.matchAll(/\\%|%([^%\\]+)%|%|(?:\\[^%]|\\$|[^%\\])+/g)];
  return combinations(
    tokens.map(([token, name]) => {
      if (name === undefined) return [readPattern(token === "\\%" ? "%" : token)];
      const values = Object.hasOwn(placeholders, name) ? placeholders[name] : undefined;
      if (values) return values.map(readPattern);
      throw new RuleError(
        `the placeholder ${quote(token)} is not in the environment's \`sigma.placeholders\`.`,
      );
    }),
  );
}

/** Every pattern made of one choice from each list, in order. */
export function combinations(choices: readonly Pattern[][]): Pattern[] {
  const count = choices.reduce((product, { length }) => product * length, 1);
  const length = choices.reduce((total, [first]) => total + JSON.stringify(first).length, 0);
  if (count > MAX_SPELLINGS || count * length > MAX_SPELLED_LENGTH) {
    throw new RuleError("a value has too many spellings. Use fewer flags or placeholders in it.");
  }
  return choices.reduce<Pattern[]>(
    (starts, ends) => starts.flatMap((start) => ends.map((end) => start.concat(end))),
    [[]],
  );
}

export function placed(pattern: Pattern, position?: Position): Pattern {
  const before = position === "contains" || position === "endswith" ? [ANY] : [];
  const after = position === "contains" || position === "startswith" ? [ANY] : [];
  return [...before, ...pattern, ...after];
}

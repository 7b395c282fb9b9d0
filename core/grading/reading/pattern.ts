import { createContext, Script } from "node:vm";
import { type PatternShape, patternShape } from "./pattern-shape.ts";

export const TIME_LIMIT_MS = 1000;
const MAX_UNTIMED_STEPS = 20_000_000;
const MAX_CACHED_PATTERNS = 1000;

export interface Pattern {
  readonly anywhere: RegExp;
  readonly whole: RegExp;
  /** Absent when the answer's part of the expression cannot stand alone. */
  readonly answer: RegExp | undefined;
  readonly steps: PatternShape["steps"];
}

export type Search = { kind: "found"; text: string } | { kind: "none" } | { kind: "gave-up" };

const compiled = new Map<string, Pattern | SyntaxError>();

export function compilePattern(source: string, caseSensitive: boolean): Pattern | SyntaxError {
  // Unicode mode rejects common escapes such as `\-`, so it is on only where it is needed.
  const flags = `g${caseSensitive ? "" : "i"}${/\\[pPu]\{/.test(source) ? "u" : ""}`;
  const name = `${flags}/${source}`;
  let pattern = compiled.get(name);
  if (!pattern) {
    if (compiled.size >= MAX_CACHED_PATTERNS) compiled.clear();
    pattern = compile(source, flags);
    compiled.set(name, pattern);
  }
  return pattern;
}

function compile(source: string, flags: string): Pattern | SyntaxError {
  const anywhere = expression(source, `${flags}m`);
  if (anywhere instanceof SyntaxError) return anywhere;
  const { answerSource, steps } = patternShape(source);
  const answer = expression(`^(${answerSource})$`, flags);
  return {
    anywhere,
    whole: new RegExp(`^(?:${source})$`, flags),
    answer: answer instanceof SyntaxError ? undefined : answer,
    steps,
  };
}

export function expression(source: string, flags: string): RegExp | SyntaxError {
  try {
    return new RegExp(source, flags);
  } catch (error) {
    if (error instanceof SyntaxError) return error;
    throw error;
  }
}

/** The last match, or its first group. A time limit costs a thread, so cheap searches have none. */
export function searchLast(text: string, wanted: RegExp, steps: Pattern["steps"]): Search {
  const search = (): Search => {
    let last: string | undefined;
    for (const match of text.matchAll(wanted)) {
      const captured = match.slice(1).find((group: string | undefined) => group !== undefined);
      const found = captured ?? match[0];
      if (found.trim() !== "") last = found;
    }
    return last === undefined ? { kind: "none" } : { kind: "found", text: last };
  };
  return steps(text.length) <= MAX_UNTIMED_STEPS ? search() : withTimeLimit(search);
}

/** The first match, even an empty one. */
export function searchFirst(text: string, wanted: RegExp, steps: Pattern["steps"]): Search {
  const search = (): Search => {
    const [match] = wanted.exec(text) ?? [];
    return match === undefined ? { kind: "none" } : { kind: "found", text: match };
  };
  return steps(text.length) <= MAX_UNTIMED_STEPS ? search() : withTimeLimit(search);
}

let sandbox: { context: object; script: Script } | undefined;

function withTimeLimit(search: () => Search): Search {
  sandbox ??= { context: createContext(), script: new Script("search()") };
  try {
    const context = Object.assign(sandbox.context, { search });
    return sandbox.script.runInContext(context, { timeout: TIME_LIMIT_MS }) as Search;
  } catch {
    // A search can only run out of time or of stack.
    return { kind: "gave-up" };
  }
}

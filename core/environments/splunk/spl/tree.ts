import { Refusal } from "./refusal.ts";
import { tokenize, type Token } from "./tokens.ts";

const MAX_LENGTH = 1_000_000;
const MAX_DEPTH = 20;

export interface Subsearch {
  kind: "subsearch";
  pipeline: Pipeline;
}

export type Part = Token | Subsearch;

/** What stands between two pipes, spaces included. */
export type Command = Part[];
export type Pipeline = Command[];

/** `depth` is how many searches lie around this one. */
export function parse(text: string, depth = 0): Pipeline {
  if (text.length > MAX_LENGTH) {
    throw new Refusal(`A search may have up to ${MAX_LENGTH} characters.`);
  }
  const tokens = tokenize(text).values();

  function pipelineAt(level: number): Pipeline {
    if (level > MAX_DEPTH) throw new Refusal(`Searches may nest up to ${MAX_DEPTH} deep.`);
    let command: Command = [];
    const pipeline = [command];
    for (let token = tokens.next().value; token; token = tokens.next().value) {
      if (token.text === "]") {
        if (level === depth) throw new Refusal("A ] closes no subsearch.");
        return pipeline;
      }
      if (token.text === "|") pipeline.push((command = []));
      else if (token.text !== "[") command.push(token);
      else command.push({ kind: "subsearch", pipeline: pipelineAt(level + 1) });
    }
    if (level > depth) throw new Refusal("A subsearch is never closed with ].");
    return pipeline;
  }
  return pipelineAt(depth);
}

export function print(pipeline: Pipeline): string {
  return pipeline.map((command) => command.map(textOf).join("")).join("|");
}

export function textOf(part: Part | undefined): string {
  if (!part) return "";
  return part.kind === "subsearch" ? `[${print(part.pipeline)}]` : part.text;
}

/** Text that is put into a command, and that nothing reads again. */
export function written(text: string): Token {
  return { kind: "symbol", text };
}

export function isBlank(command: Command): boolean {
  return command.every(({ kind }) => kind === "space");
}

/** The first place from `from` on that is not a space. */
export function skipSpaces(command: Command, from: number): number {
  let at = from;
  while (command[at]?.kind === "space") at++;
  return at;
}

/** The name in lower case, and the place after it. It is empty if a macro stands in its place. */
export function nameOf(command: Command, from = 0): { name: string; end: number } {
  const isInName = (part?: Part): boolean =>
    part?.kind === "word" || (part?.kind === "symbol" && part.text !== "(");
  const start = skipSpaces(command, from);
  let end = start;
  while (isInName(command[end])) end++;
  return { name: print([command.slice(start, end)]).toLowerCase(), end };
}

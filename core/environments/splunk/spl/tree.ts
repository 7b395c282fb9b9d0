import { Refusal, tokenize, unquote, type Token } from "./tokens.ts";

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

/** A `name=value` of a command, from the part at `start` to the one before `end`. */
export interface Option {
  name: string;
  /** Without its quotes. */
  value: string;
  isQuoted: boolean;
  start: number;
  end: number;
}

/** The options with the wanted names. One whose value is or holds a subsearch has no value. */
export function optionsOf(command: Command, isWanted: (name: string) => boolean): Option[] {
  const options: Option[] = [];
  for (let at = 0; at < command.length; at++) {
    const part = command[at];
    if (part?.kind !== "word" || !isWanted(part.text) || !startsTerm(command, at)) continue;
    const equals = skipSpaces(command, at + 1);
    if (textOf(command[equals]) !== "=") continue;
    const option = { name: part.text, start: at, ...valueAt(command, equals + 1) };
    options.push(option);
    at = option.end - 1;
  }
  return options;
}

/** The command with other parts in place of some options, which must be in order. */
export function replaceOptions(command: Command, changes: [Option, Command][]): Command {
  let from = 0;
  const changed = changes.flatMap(([{ start, end }, parts]) => {
    const before = command.slice(from, start);
    from = end;
    return [...before, ...parts];
  });
  return [...changed, ...command.slice(from)];
}

function startsTerm(command: Command, at: number): boolean {
  const before = command[at - 1];
  if (before?.kind !== "symbol") return true;
  if (before.text === "(") return !["TERM", "CASE"].includes(textOf(command[at - 2]));
  return [")", ","].includes(before.text);
}

function valueAt(command: Command, from: number): Pick<Option, "value" | "isQuoted" | "end"> {
  const start = skipSpaces(command, from);
  const first = command[start];
  if (first?.kind === "string") {
    return { value: unquote(first.text), isQuoted: true, end: start + 1 };
  }
  let end = start;
  for (let open = 0; end < command.length; end++) {
    const part = command[end];
    if (part?.kind === "subsearch") return { value: "", isQuoted: false, end };
    const text = textOf(part);
    if (part?.kind === "space" || text === "," || (text === ")" && open-- === 0)) break;
    if (text === "(") open++;
  }
  return { value: print([command.slice(start, end)]), isQuoted: false, end };
}

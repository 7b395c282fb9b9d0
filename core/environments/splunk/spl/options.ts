import { unquote } from "./tokens.ts";
import { print, skipSpaces, textOf, type Command } from "./tree.ts";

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

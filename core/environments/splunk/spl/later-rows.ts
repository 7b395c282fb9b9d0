import { Refusal } from "./refusal.ts";
import { epoch } from "./times.ts";
import { nameOf, skipSpaces, textOf, written, type Command } from "./tree.ts";

/**
 * A time modifier overrides the job's range, and one can come from a macro or a subsearch, or stand
 * under NOT. So each command that reads events also gets a filter of its own.
 */
export function hideLaterRows(command: Command, now: number): Command {
  const filter = `_time<=${epoch(now)}`;
  const { name, end } = nameOf(command);
  if (name !== "search") {
    const where = command.findIndex((part, at) => isKeyword(command, at) && isWhere(textOf(part)));
    return where < 0 ? command : withFirstTerm(command, where + 1, filter);
  }
  // A macro may go on to other commands, after which rows have no _time.
  if (command.some(({ kind }) => kind === "macro")) return withFirstTerm(command, end, filter);
  const [before, after] = command.at(-1)?.kind === "space" ? ["", " "] : [" ", ""];
  return [...command, written(`${before}| where ${filter}${after}`)];
}

const isWhere = (text: string): boolean => text.toLowerCase() === "where";

function isKeyword(command: Command, at: number): boolean {
  const next = command[at + 1];
  return command[at - 1]?.kind === "space" && (next?.kind !== "symbol" || next.text === "(");
}

/** OR binds more tightly than AND in a search, so a first term applies to all that follows. */
function withFirstTerm(command: Command, at: number, term: string): Command {
  const first = textOf(command[skipSpaces(command, at)]);
  if (/^X?OR$/i.test(first)) throw new Refusal(`Search terms cannot start with ${first}.`);
  const gap = command[at]?.kind === "space" ? "" : " ";
  return command.toSpliced(at, 0, written(` ${term}${gap}`));
}

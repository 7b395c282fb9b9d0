import { epoch } from "./times.ts";
import { skipSpaces, textOf, written, type Command } from "./tree.ts";

/** Puts the clock in place of `now()` and `time()`, in a command that holds eval expressions. */
export function pinClockCalls(command: Command, now: number): Command {
  const values = new Map([
    ["now", epoch(Math.floor(now / 1000) * 1000)],
    ["time", epoch(now)],
  ]);
  const pinned: Command = [];
  let isInFieldName = false;
  let next = 0;
  for (const [at, part] of command.entries()) {
    if (at < next) continue;
    if (part.kind === "symbol" && part.text === "'") isInFieldName = !isInFieldName;
    const value =
      part.kind === "word" && !isInFieldName ? values.get(part.text.toLowerCase()) : undefined;
    const end = value === undefined ? undefined : endOfEmptyCall(command, at);
    if (value === undefined || end === undefined) {
      pinned.push(part);
      continue;
    }
    // Beside a number, the dot that joins strings would be a decimal point.
    const touchesDot = [command[at - 1], command[end]].some((other) => textOf(other) === ".");
    pinned.push(written(touchesDot ? ` ${value} ` : value));
    next = end;
  }
  return pinned;
}

function endOfEmptyCall(command: Command, name: number): number | undefined {
  const open = skipSpaces(command, name + 1);
  const close = skipSpaces(command, open + 1);
  return textOf(command[open]) === "(" && textOf(command[close]) === ")" ? close + 1 : undefined;
}

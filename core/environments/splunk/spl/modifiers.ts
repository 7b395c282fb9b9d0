import { truncate } from "../../../base/values.ts";
import { optionsOf, replaceOptions, written, type Command, type Option } from "./tree.ts";
import { Refusal } from "./tokens.ts";
import { epoch, justAfter, resolveTime, type Clock } from "./times.ts";

type Edge = "earliest" | "latest" | "_index_earliest" | "_index_latest";

interface Meaning {
  /** A span has none: it is counted from the other modifiers. */
  edge?: Edge;
  /** Of an old modifier, whose value is a count. */
  unit?: string;
}

const MODIFIERS = new Map<string, Meaning>([
  ...(["earliest", "latest", "_index_earliest", "_index_latest"] as const).map(
    (edge): [string, Meaning] => [edge, { edge }],
  ),
  ["starttime", { edge: "earliest" }],
  ["starttimeu", { edge: "earliest" }],
  ["endtime", { edge: "latest" }],
  ["endtimeu", { edge: "latest" }],
  ...["minutes", "hours", "days", "months"].flatMap((unit): [string, Meaning][] => [
    [`${unit}ago`, { edge: "earliest", unit }],
    [`start${unit}ago`, { edge: "earliest", unit }],
    [`end${unit}ago`, { edge: "latest", unit }],
    [`searchtimespan${unit}`, { unit }],
  ]),
]);

interface Bound {
  option: Option;
  edge: Edge | undefined;
  time: number | undefined;
}

export function refuseRealTime(command: Command): void {
  if (modifiersOf(command).some(({ value }) => /^\s*rt/i.test(value))) {
    throw new Refusal("Real-time searches are not allowed.");
  }
}

/** Makes each time modifier absolute, and ends the range at the clock. */
export function pinModifiers(command: Command, clock: Clock, notes: Set<string>): Command {
  const bounds = boundsOf(command, clock);
  const end = justAfter(clock.now);
  // Splunk rejects a range that ends before it starts. The filter on _time empties this one.
  const startsLater = bounds.some(({ edge, time = 0 }) => edge === "earliest" && time > clock.now);
  const mayHaveEnd =
    bounds.some(({ edge }) => edge === "latest") ||
    command.some(({ kind }) => kind === "macro" || kind === "subsearch");
  const changes = bounds.flatMap(({ option, edge, time }): [Option, Command][] => {
    if (edge === undefined || time === undefined) {
      const shown = `${option.name}=${truncate(option.value, 60) || "…"}`;
      notes.add(`${shown} could not be rewritten to the clock, and was sent as written.`);
      return [];
    }
    const isCut = edge === "latest" && time >= clock.now && !startsLater;
    const terms = [`${edge}=${epoch(isCut ? end : time)}`];
    if (edge === "earliest" && !mayHaveEnd) {
      terms.push(`latest=${epoch(Math.max(end, justAfter(time)))}`);
    }
    return [[option, [written(terms.join(" "))]]];
  });
  return replaceOptions(command, changes);
}

function modifiersOf(command: Command): Option[] {
  return optionsOf(command, (name) => MODIFIERS.has(name));
}

function boundsOf(command: Command, clock: Clock): Bound[] {
  const hasOwnFormat = optionsOf(command, (name) => name === "timeformat").length > 0;
  const bounds = modifiersOf(command).map((option): Bound => {
    const { edge, unit } = MODIFIERS.get(option.name) ?? {};
    const value = unit ? `-${option.value || "?"}${unit}` : option.value;
    const isFormatted = hasOwnFormat && !option.name.endsWith("timeu") && /^\d/.test(value);
    return { option, edge, time: isFormatted ? undefined : resolveTime(value, clock) };
  });
  const start = bounds.find(({ edge }) => edge === "earliest");
  const anchor = start ?? bounds.find(({ edge }) => edge === "latest") ?? { time: clock.now };
  return bounds.map((bound) => {
    const { option, edge } = bound;
    if (edge !== undefined || anchor.time === undefined) return bound;
    const offset = `${start ? "+" : "-"}${option.value || "?"}${MODIFIERS.get(option.name)?.unit ?? ""}`;
    const time = resolveTime(offset, { ...clock, now: anchor.time });
    return { option, edge: start ? "latest" : "earliest", time };
  });
}

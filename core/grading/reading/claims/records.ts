import { withoutOverlaps } from "../values/kind.ts";
import type { KeyPart } from "../values/kinds.ts";
import type { Mention } from "./commitment.ts";

const LABEL = String.raw`(?:\p{Lu}[\p{L}]{0,20}(?: (?:and )?\p{L}{1,20}){0,3}: )`;
/** What may stand between two values of one record: marks, a comma or `and`, and a label. */
const GAP = new RegExp(String.raw`^(?: · |[,;]? and |[,;] ?)${LABEL}?$`, "u");
const OWN_LABEL =
  /(?!\w*\s?answer|Correction|Conclusion|(?:Not|Neither|Either|Unlike|While)\b)\b(?:[A-Z]\w{1,20} (?:and )?){0,3}[A-Z]\w{1,20}: [`*]{0,2}$/;

/** Values that stand side by side, taken together. */
export interface RecordMention extends Mention {
  /** It has a value for every one of the key's. */
  isComplete: boolean;
}

type Field = Mention & { part: KeyPart };

/** `found` holds the mentions of each part's kind. A lone value of the key is left out. */
export function recordsIn(
  text: string,
  parts: readonly KeyPart[],
  found: readonly Mention[][],
): RecordMention[] {
  const fields = parts.flatMap((part, at) =>
    (found[at] ?? []).map((mention) => ({ ...mention, part })),
  );
  const isList = parts.every(({ kind }) => kind === parts[0]?.kind);
  const room = ({ part }: Field): number => parts.filter(({ kind }) => kind === part.kind).length;
  const runs: Field[][] = [];
  const keysFirst = fields.toSorted(
    (a, b) => Number(b.match === "key") - Number(a.match === "key"),
  );
  for (const field of withoutOverlaps(keysFirst)) {
    const run = runs.at(-1) ?? [];
    const gap = text.slice(run.at(-1)?.end ?? field.start, field.start);
    const isFull =
      !isList && run.filter(({ part }) => part.kind === field.part.kind).length >= room(field);
    if (!isFull && gap.length < 100 && GAP.test(gap.replace(/[*`"]/g, ""))) run.push(field);
    else runs.push([field]);
  }
  return runs
    .filter((run) => run.length > 1 || (!isList && run[0]?.match === "other"))
    .map((run) => recordOf(text, run, parts, isList));
}

function recordOf(
  text: string,
  run: readonly Field[],
  parts: readonly KeyPart[],
  isList: boolean,
): RecordMention {
  const first = run[0]?.start ?? 0;
  const before = text.slice(Math.max(0, first - 80), first);
  // `Process ID: 4, Time: 09:30` begins at its first label.
  const label = isList || /answer: \W*$/i.test(before) ? "" : (OWN_LABEL.exec(before)?.[0] ?? "");
  const isKey =
    run.length === parts.length &&
    parts.every(({ normal }) =>
      run.some(({ value, match }) => value === normal && match === "key"),
    );
  const mayBeKey = run.every(({ match }) => match !== "other") && run.length <= parts.length;
  const place = ({ part }: Field): number => parts.findIndex(({ kind }) => kind === part.kind);
  const ordered = run.toSorted((a, b) => place(a) - place(b) || (a.value < b.value ? -1 : 1));
  return {
    start: first - label.length,
    end: run.at(-1)?.end ?? first,
    value: (isKey ? parts.map(({ normal }) => normal) : ordered.map(({ value }) => value)).join(
      ", ",
    ),
    match: isKey ? "key" : mayBeKey ? "close" : "other",
    isGiven: run.every(({ isGiven }) => isGiven),
    isComplete: run.length >= parts.length,
  };
}

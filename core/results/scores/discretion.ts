import type { Dispute } from "../../../schemas/dispute.ts";
import type { PinSummary } from "../../../schemas/verification.ts";
import { escapeRegExp, plural, quote } from "../../base/values.ts";

export const WITHHELD = "(withheld, since it names a held-back case)";

export const KEY_WITHHELD = "(withheld, since the plan's heldBack has an unknown id)";

const MOST_IDS_NAMED = 5;

const WORD = String.raw`[\p{L}\p{N}_]`;
/** A number is part of a longer name if one of these joins them, as in CWE-122 or 10.0.122.4. */
const NUMBER_JOINERS = "-./";
/** Any other id is still told in a path or a file's name. */
const NAME_JOINERS = "-";
/** As in "case 122", "rows 7, 9 and 122" or "#122". */
const LABEL = String.raw`(?:\b(?:case|row|id|question|task|item)s?\b|#)(?:[\s\d#,:"'(]|and|or){0,200}`;

/** Free text about the dataset, such as a waiver's reason, unless it names a held-back case. */
export function discreet(text: string, hidden: Iterable<string>): string {
  return namesAny(text, hidden, "") ? WITHHELD : text;
}

/**
 * The same for text about a case that may be shown. A bare number there is its count, answer or
 * key, so a numbered case is named only by a word such as "case" before the number.
 */
export function discreetOnCase(text: string, hidden: Iterable<string>): string {
  return namesAny(text, hidden, LABEL) ? WITHHELD : text;
}

function namesAny(text: string, ids: Iterable<string>, beforeNumber: string): boolean {
  for (const id of ids) {
    if (!text.includes(id)) continue;
    const [label, joiners] = /^\d+$/.test(id) ? [beforeNumber, NUMBER_JOINERS] : ["", NAME_JOINERS];
    const start = `(?<!${WORD}[${joiners}]?)`;
    const end = `(?![${joiners}]?${WORD})`;
    if (new RegExp(label + start + escapeRegExp(id) + end, "iu").test(text)) return true;
  }
  return false;
}

export function discreetPin(pin: PinSummary, hidden: ReadonlySet<string>): PinSummary {
  return {
    ...pin,
    notes: pin.notes.map((note) => discreet(note, hidden)),
    waivers: pin.waivers.map((waiver) => ({ ...waiver, reason: discreet(waiver.reason, hidden) })),
  };
}

/** A dispute without its reason, its answers and the council's words, which all tell the key. */
export function withoutKey(dispute: Dispute): Dispute {
  const { case: id, caseHash, environment, kind, score, state, raised, drawn } = dispute;
  const standing = { kind, score, state, raised, ...(drawn && { drawn }) };
  return { case: id, caseHash, environment, ...standing, reason: KEY_WITHHELD, answers: [] };
}

export function unknownIdsCautions(ids: readonly string[], spell = quote): string[] {
  if (ids.length === 0) return [];
  const named = ids.slice(0, MOST_IDS_NAMED).map((id) => spell(id));
  const rest = ids.length - named.length;
  const list = [...named, ...(rest > 0 ? [`and ${plural(rest, "other")}`] : [])].join(", ");
  return [
    `The plan's heldBack names ${ids.length === 1 ? "a case that does" : "cases that do"} not exist: ${list}. ` +
      "Whichever was meant is not held back. Until plan.yaml is mended, reports show no example and quote no key, but runs and exported data still give it away.",
  ];
}

import type { Alternatives } from "../../../schemas/criteria/common.ts";
import { truncate } from "../../base/values.ts";
import { normalText } from "../reading/normal-form.ts";

const MOST_LISTED = 10;
const INSTANT = /\d{4}-\d\d-\d\d[t ]\d\d:\d\d:\d\d(?:\.\d+)?(?:z|[+-]\d\d:\d\d)/g;

export function alternativesOf(wanted: Alternatives): string[] {
  return typeof wanted === "string" ? [wanted] : wanted;
}

/** Texts in the one spelling that `mentions` searches. */
export function searchable(texts: readonly string[]): string {
  return texts.map((text) => normalText(text, false).replace(INSTANT, inUtc)).join("\n");
}

/** Whether one of the alternatives occurs as a whole word, so that 10.0.0.1 is not in 10.0.0.15. */
export function mentions(text: string, wanted: Alternatives): boolean {
  return alternativesOf(wanted).some((alternative) => {
    const value = searchable([alternative]);
    for (let at = text.indexOf(value); at >= 0; at = text.indexOf(value, at + 1)) {
      const end = at + value.length;
      const before = `${text[at - 1] ?? ""}${text[at - 2] ?? ""}`;
      if (!runsOn(value.at(0), before) && !runsOn(value.at(-1), text.slice(end, end + 2)))
        return true;
    }
    return false;
  });
}

/** `beyond` holds the next two characters, going away from the value. */
function runsOn(edge = "", beyond: string): boolean {
  if (/\d/.test(edge) && /^[.-]\d/.test(beyond)) return true;
  return /[\p{L}\p{N}]/u.test(edge) && /^[\p{L}\p{N}]/u.test(beyond);
}

function inUtc(instant: string): string {
  const time = new Date(instant.toUpperCase().replace(" ", "T"));
  return Number.isNaN(time.getTime()) ? instant : time.toISOString().toLowerCase();
}

/** The wanted instants, as the texts spell them in zones other than UTC. */
export function otherSpellings(wanted: Alternatives, texts: () => readonly string[]): string[] {
  const instants: string[] = searchable(alternativesOf(wanted)).match(INSTANT) ?? [];
  if (instants.length === 0) return [];
  const spelled: string[] = texts().join("\n").toLowerCase().match(INSTANT) ?? [];
  return spelled.filter((one) => !one.endsWith("z") && instants.includes(inUtc(one)));
}

/** Values as a reason shows them. */
export function listed(values: readonly Alternatives[]): string {
  const shown = values.slice(0, MOST_LISTED).map((wanted) =>
    alternativesOf(wanted)
      .map((value) => JSON.stringify(truncate(value, 80)))
      .join(" or "),
  );
  const more = values.length - shown.length;
  return `${shown.join(", ")}${more > 0 ? ` and ${more} more` : ""}`;
}

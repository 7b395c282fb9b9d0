import type { ReadingSettings } from "../../../../schemas/kusto-load.ts";

export type DateOrder = NonNullable<ReadingSettings["dates"]>;

const ISO =
  /^(\d{4})[-/](\d\d)[-/](\d\d)(?:[T ](\d\d):(\d\d)(?::(\d\d)(?:\.(\d+))?)?)? ?(Z|UTC|[+-]\d\d(?::?\d\d)?)?$/;
/** As the portal writes it in the reader's locale: `2/25/2025, 9:19:25.391 AM`. */
const LOCAL =
  /^(\d\d?)([/.-])(\d\d?)\2(\d{4})(?:,?\s(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d+))?)?(?:\s?([AP]M))?)?$/i;
const UNIX = /^(\d{9,19})(?:\.(\d+))?$/;

/** Kusto counts ticks of 100 ns. */
const FRACTION_DIGITS = 7;

export function isLocalDate(text: string): boolean {
  return LOCAL.test(text);
}

/** What one value proves about the order of day and month, or else what it suggests. */
export function dateOrderOf(text: string): { proven?: DateOrder; likely?: DateOrder } {
  const [, first, separator, second] = LOCAL.exec(text) ?? [];
  if (Number(first) > 12) return { proven: "day-first" };
  if (Number(second) > 12) return { proven: "month-first" };
  if (separator === ".") return { likely: "day-first" };
  // Of the locales with slashes, the American one writes a comma and a capital AM.
  return separator === "/" && /,.*[AP]M$/.test(text) ? { likely: "month-first" } : {};
}

/** In ISO 8601 and UTC, with every digit that Kusto keeps. Nothing if it is no real time. */
export function readDatetime(text: string, order?: DateOrder): string | undefined {
  const iso = ISO.exec(text);
  if (iso) return fromParts(iso.slice(1, 7), iso[7], iso[8]);
  return fromLocal(text, order) ?? fromUnix(text);
}

function fromLocal(text: string, order?: DateOrder): string | undefined {
  const [, first, , second, year, hour = "0", minute, seconds, fraction, half] =
    LOCAL.exec(text) ?? [];
  if (year === undefined || (order === undefined && first !== second)) return undefined;
  if (half && Number(hour) > 12) return undefined;
  const [day, month] = order === "day-first" ? [first, second] : [second, first];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour);
  return fromParts([year, month, day, String(hours), minute, seconds], fraction);
}

/** Seconds, milliseconds, microseconds or nanoseconds: whichever fits 1973 to 5138. */
function fromUnix(text: string): string | undefined {
  const [, whole, decimals = ""] = UNIX.exec(text) ?? [];
  if (whole === undefined) return undefined;
  const length = 9 + (whole.length % 3);
  return written(Number(whole.slice(0, length)) * 1000, whole.slice(length) + decimals);
}

function fromParts(parts: (string | undefined)[], fraction = "", zone = "Z"): string | undefined {
  const [year, month, day, hour, minute, second] = parts.map((part = "0") => part.padStart(2, "0"));
  const wallClock = `${[year, month, day].join("-")}T${[hour, minute, second].join(":")}`;
  const asUtc = Date.parse(`${wallClock}Z`);
  // The 30th of February would be read as a day in March.
  if (Number.isNaN(asUtc) || !new Date(asUtc).toISOString().startsWith(wallClock)) return undefined;
  const [, sign, hours = "0", minutes = "0"] = /^([+-])(\d\d):?(\d\d)?$/.exec(zone) ?? [];
  const offset = (Number(hours) * 60 + Number(minutes)) * (sign === "-" ? -60_000 : 60_000);
  return written(asUtc - offset, fraction);
}

function written(milliseconds: number, fraction: string): string {
  const ticks = fraction.padEnd(FRACTION_DIGITS, "0").slice(0, FRACTION_DIGITS);
  return `${new Date(milliseconds).toISOString().slice(0, 19)}.${ticks}Z`;
}

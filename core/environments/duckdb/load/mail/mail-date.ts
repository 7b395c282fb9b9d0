// `Date.parse` guesses at nonsense, and reads a time with no zone in the machine's own.
const MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split(" ");
const ZONE_HOURS: Partial<Record<string, number>> = {
  edt: -4,
  est: -5,
  cdt: -5,
  cst: -6,
  mdt: -6,
  mst: -7,
  pdt: -7,
  pst: -8,
};
const RFC_5322 =
  /\b(\d\d?)[ -]+([a-z]{3})[a-z]*[ -]+(\d{4}|\d\d),? +(\d\d?):(\d\d?)(?::(\d\d?))?(?: *([ap])m\b)? *(?:(?:gmt|utc)?([+-]\d\d):?(\d\d)|([a-z]+))?/;

/** As ISO 8601. A zone that is missing or unknown is UTC, as RFC 5322 (4.3) advises. */
export function readMailDate(text: string): string | undefined {
  const parts: (string | undefined)[] =
    RFC_5322.exec(text.toLowerCase().replace(/\s+/g, " ")) ?? [];
  const [, day, name = "", year, hour, minute, second = "0", half, hours, minutes, zone = ""] =
    parts;
  const month = MONTHS.indexOf(name);
  const written = Number(year);
  const fullYear = year?.length === 2 ? written + (written < 50 ? 2000 : 1900) : written;
  const fullHour = half ? (Number(hour) % 12) + (half === "p" ? 12 : 0) : Number(hour);
  const local = new Date(
    Date.UTC(fullYear, month, Number(day), fullHour, Number(minute), Number(second)),
  );
  if (month < 0 || fullYear < 1970 || local.getUTCDate() !== Number(day)) return undefined;
  const offset =
    hours === undefined
      ? (ZONE_HOURS[zone] ?? 0) * 60
      : Number(hours) * 60 + Number(minutes) * (hours.startsWith("-") ? -1 : 1);
  return new Date(local.getTime() - offset * 60_000).toISOString();
}

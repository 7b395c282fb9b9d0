import { entire, type Kind, lazy, LETTERS, spansOf, STARTS, withOtherDigit } from "./kind.ts";

const MONTHS = "jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec".split("|");
const MONTH = String.raw`(?:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?|sep(?:t|tember)?|oct(?:ober)?|nov(?:ember)?|dec(?:ember)?)\.?`;
const DAY = String.raw`\d{1,2}(?:st|nd|rd|th)?`;
const DATE = String.raw`\d{4}[-/]\d\d?[-/]\d\d?|${MONTH} ${DAY},? \d{4}|${DAY}[ -](?:of )?${MONTH},?[ -]\d{4}|\d\d?[/.]\d\d?[/.]\d{4}`;
/** Hours east of UTC. IST, CST and BST each name several zones, and so are left out. */
const ZONES = new Map(
  Object.entries({ est: -5, edt: -4, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 }).concat(
    Object.entries({ z: 0, utc: 0, gmt: 0, cet: 1, cest: 2, eet: 2, eest: 3, jst: 9, aest: 10 }),
  ),
);
const NAMED_ZONE = [...ZONES.keys(), "ist|cst|bst|[ecmp]t|local time"].join("|");
const OFFSET = String.raw`[-+]\d\d?(?::?\d\d)?(?![\d:])`;
const ZONE = String.raw`(?:utc|gmt) ?${OFFSET}|${OFFSET}|(?:${NAMED_ZONE})\b`;
const CLOCK = String.raw`(\d\d?):(\d\d)(?::(\d\d)(?:[.,](\d{1,9}))?)?(?: ?([ap])(?:m\b|\.m\.))?(?: ?(${ZONE})| \((${ZONE})\))?`;
const TIME = String.raw`(?:${DATE})(?:(?:t|,? (?:at |@ )?(?:about |around |approximately )?)${CLOCK})?|${CLOCK}(?:,? (?:on )?(?:${DATE}))?`;
const ONE_TIME = entire(TIME);
const ALL_TIMES = lazy(String.raw`${STARTS}(?<!\d:)(?:${TIME})(?![${LETTERS}]|[.:]\d)`);
const [DATE_PART, CLOCK_PART] = [new RegExp(DATE, "i"), new RegExp(CLOCK, "i")];
const [DAY_LENGTH, MINUTE_LENGTH, SECOND_LENGTH] = [10, 16, 19];

interface Moment {
  /** Absent for a time of day. */
  date?: [year: number, month: number, day: number];
  minutes: number;
  seconds: number;
  fraction: string;
  /** Minutes east of UTC, if a zone was named. */
  offset?: number;
  /** How much of an ISO time was given. */
  length: number;
  /** The zone, or the order of day and month, could be read in two ways. */
  isAmbiguous: boolean;
}

export const time: Kind = {
  nouns: "time|timestamp|date|datetime|day|created|when",
  is: (text) => ONE_TIME().test(text),
  find: (text) => spansOf(text, ALL_TIMES),
  normal(typed, key) {
    const [moment, sought] = [momentOf(typed), momentOf(key)];
    if (moment.isAmbiguous && typed.toLowerCase() !== key.toLowerCase()) return `${typed}?`;
    const [ours, theirs] = [isoTime(moment, sought), isoTime(sought, sought)];
    if (ours.length === DAY_LENGTH) return ours;
    if (ours !== theirs || sought.fraction === "") return `${ours}Z`;
    const { fraction } = isSameFraction(moment.fraction, sought.fraction) ? sought : moment;
    return `${ours}.${fraction}Z`;
  },
  // Less exact than the key, without its date, or ambiguous.
  resembles: (value, key) => value.endsWith("?") || key.includes(value.replace(/Z$/, "")),
  nearMiss: (key) => withOtherDigit(time.normal(key, key).replace(/\.\d+/, "")),
};

function momentOf(typed: string): Moment {
  const dated = DATE_PART.exec(typed)?.[0];
  const [, hour, minute = "0", second, fraction = "", half, plain, bracketed] =
    CLOCK_PART.exec(typed.replace(DATE_PART, "")) ?? [];
  const hours = half ? (Number(hour) % 12) + (/p/i.test(half) ? 12 : 0) : Number(hour ?? 0);
  const zone = (plain ?? bracketed)?.toLowerCase();
  const offset = zone === undefined ? undefined : offsetOf(zone);
  const [first = 0, next = 0] = /^\d\d?\/\d/.test(dated ?? "") ? numbersIn(dated ?? "") : [];
  return {
    date: dated === undefined ? undefined : dateOf(dated.toLowerCase()),
    minutes: hours * 60 + Number(minute),
    seconds: Number(second ?? 0),
    fraction,
    offset,
    length: hour === undefined ? DAY_LENGTH : second === undefined ? MINUTE_LENGTH : SECOND_LENGTH,
    isAmbiguous:
      (zone !== undefined && offset === undefined) ||
      (first !== next && Math.max(first, next) <= 12),
  };
}

function numbersIn(text: string): number[] {
  return (text.match(/\d+/g) ?? []).map(Number);
}

function dateOf(typed: string): Moment["date"] {
  const [first = 0, second = 0, third = 0] = numbersIn(typed);
  const month = MONTHS.findIndex((name) => typed.includes(name)) + 1;
  if (month > 0) return [second, month, first];
  if (first > 31) return [first, second, third];
  return first > 12 || typed.includes(".") ? [third, second, first] : [third, first, second];
}

function offsetOf(zone: string): number | undefined {
  const [, sign, hours, minutes = "0"] = /([-+])(\d\d?):?(\d\d)?$/.exec(zone) ?? [];
  if (sign) return Number(`${sign}1`) * (Number(hours) * 60 + Number(minutes));
  const east = ZONES.get(zone);
  return east === undefined ? undefined : east * 60;
}

/** In UTC and no more exact than the key. A time without a zone is in the key's. */
function isoTime(moment: Moment, key: Moment): string {
  const length = Math.min(moment.length, key.length);
  const offset = length === DAY_LENGTH ? 0 : (moment.offset ?? key.offset ?? 0);
  const [year, month, day] = moment.date ?? [2000, 1, 1];
  const iso = new Date(Date.UTC(year, month - 1, day, 0, moment.minutes - offset, moment.seconds));
  const hasDate = moment.date !== undefined && (key.date !== undefined || length === DAY_LENGTH);
  return iso.toISOString().slice(hasDate ? 0 : DAY_LENGTH + 1, length);
}

/** Whether the shorter fraction of a second is the longer one, cut or rounded. */
function isSameFraction(left: string, right: string): boolean {
  const [short, long] = left.length < right.length ? [left, right] : [right, left];
  const rounded = Math.round(Number(`0.${long}`) * 10 ** short.length);
  return long.startsWith(short) || rounded === Number(short);
}

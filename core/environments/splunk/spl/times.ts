export interface Clock {
  /** In milliseconds, as all times here are. */
  now: number;
  timeZone: string;
}

type Unit = { milliseconds: number } | { days: number } | { months: number };

const SPELLINGS: [string, Unit][] = [
  ["us", { milliseconds: 0.001 }],
  ["ms", { milliseconds: 1 }],
  ["cs", { milliseconds: 10 }],
  ["ds", { milliseconds: 100 }],
  ["s sec secs second seconds", { milliseconds: 1000 }],
  ["m min mins minute minutes", { milliseconds: 60_000 }],
  ["h hr hrs hour hours", { milliseconds: 3_600_000 }],
  ["d day days", { days: 1 }],
  ["w week weeks", { days: 7 }],
  ["mon month months", { months: 1 }],
  ["q qtr qtrs quarter quarters", { months: 3 }],
  ["y yr yrs year years", { months: 12 }],
];
const UNITS = new Map(
  SPELLINGS.flatMap(([names, unit]) => names.split(" ").map((name) => [name, unit] as const)),
);

const STEP = /([+-])(\d*)([a-z]+)|@(?:w([0-7])|([a-z]+))/gy;
const DATE = /^(\d\d?)\/(\d\d?)\/(\d{4}):(\d\d?):(\d\d):(\d\d)$/;

/** The moment that the value of a time modifier names, if it is one of Splunk's documented forms. */
export function resolveTime(value: string, clock: Clock): number | undefined {
  if (/^\d+(\.\d+)?$/.test(value)) return Number(value) * 1000;
  if (["now", "now()"].includes(value)) return clock.now;
  const time = DATE.test(value) ? absolute(value, clock.timeZone) : relative(value, clock);
  return Number.isNaN(new Date(time).getTime()) ? undefined : time;
}

/** Seconds since 1970, as Splunk reads them. It has no earlier times. */
export function epoch(time: number): string {
  return String(Number((Math.max(time, 0) / 1000).toFixed(6)));
}

/** Splunk's ranges leave out their end, and its finest time is a microsecond. */
export function justAfter(time: number): number {
  return time + 0.001;
}

function absolute(value: string, timeZone: string): number {
  const [month = 0, day, year = 0, ...time] = value.split(/\D/).map(Number);
  const wall = new Date(Date.UTC(year, month - 1, day, ...time));
  const exists = wall.getUTCMonth() === month - 1 && wall.getUTCDate() === day;
  return exists ? fromWall(wall, timeZone) : NaN;
}

function relative(value: string, { now, timeZone }: Clock): number {
  const steps = [...value.matchAll(STEP)];
  if (value === "" || steps.map(([text]) => text).join("") !== value) return NaN;
  return steps.reduce((time, [, sign, amount, offsetUnit, weekday, snapUnit]) => {
    const unit = UNITS.get(offsetUnit ?? snapUnit ?? "w");
    if (!unit) return NaN;
    if (!sign) return snap(time, unit, Number(weekday ?? 0), timeZone);
    return shift(time, unit, Number(`${sign}${amount === "" ? 1 : (amount ?? 1)}`), timeZone);
  }, now);
}

/** Days and months follow the calendar, so `-1d` and `-24h` differ when the clocks change. */
function shift(time: number, unit: Unit, count: number, timeZone: string): number {
  if ("milliseconds" in unit) return time + count * unit.milliseconds;
  const wall = toWall(time, timeZone);
  const day = wall.getUTCDate();
  if ("days" in unit) wall.setUTCDate(day + count * unit.days);
  else {
    wall.setUTCMonth(wall.getUTCMonth() + count * unit.months + 1, 0);
    wall.setUTCDate(Math.min(day, wall.getUTCDate()));
  }
  return fromWall(wall, timeZone);
}

function snap(time: number, unit: Unit, weekday: number, timeZone: string): number {
  const wall = toWall(time, timeZone);
  if ("milliseconds" in unit) return time - (wall.getTime() % Math.max(unit.milliseconds, 1));
  wall.setUTCHours(0, 0, 0, 0);
  if ("months" in unit) {
    wall.setUTCMonth(wall.getUTCMonth() - (wall.getUTCMonth() % unit.months), 1);
  } else wall.setUTCDate(wall.getUTCDate() - ((wall.getUTCDay() - weekday + 7) % unit.days));
  return fromWall(wall, timeZone);
}

const DAY = 86_400_000;
const formats = new Map<string, Intl.DateTimeFormat>();

/** A date whose UTC fields are what a clock in the zone shows at that moment. */
function toWall(time: number, timeZone: string): Date {
  return new Date(time + offsetAt(time, timeZone));
}

/** A time that the zone skips or repeats is read with the offset from before the change. */
function fromWall(wall: Date, timeZone: string): number {
  const shown = wall.getTime();
  const before = shown - offsetAt(shown - DAY, timeZone);
  const after = shown - offsetAt(shown + DAY, timeZone);
  return [before, after].find((time) => time + offsetAt(time, timeZone) === shown) ?? before;
}

function offsetAt(time: number, timeZone: string): number {
  if (timeZone === "UTC" || Number.isNaN(new Date(time).getTime())) return 0;
  const format =
    formats.get(timeZone) ??
    new Intl.DateTimeFormat("en-US", { timeZone, timeZoneName: "longOffset" });
  formats.set(timeZone, format);
  const [, sign, hours = 0, minutes = 0] = /GMT([+-])(\d+):(\d+)/.exec(format.format(time)) ?? [];
  return (sign === "-" ? -1 : 1) * (Number(hours) * 60 + Number(minutes)) * 60_000;
}

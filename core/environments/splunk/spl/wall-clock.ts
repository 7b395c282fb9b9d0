const DAY = 86_400_000;
const formats = new Map<string, Intl.DateTimeFormat>();

/** A date whose UTC fields are what a clock in the zone shows at that moment. */
export function toWall(time: number, timeZone: string): Date {
  return new Date(time + offsetAt(time, timeZone));
}

/** A time that the zone skips or repeats is read with the offset from before the change. */
export function fromWall(wall: Date, timeZone: string): number {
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

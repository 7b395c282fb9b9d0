export const SECOND = 1000;
export const MINUTE = 60 * SECOND;
export const HOUR = 60 * MINUTE;
export const DAY = 24 * HOUR;

export const FIRST_DAY = Date.parse("2024-03-04T00:00:00Z");
/** Three days show what is usual, and every alert is about the fourth. */
export const ALERT_DAY = FIRST_DAY + 3 * DAY;
export const EARLIER_DAYS = [FIRST_DAY, FIRST_DAY + DAY, FIRST_DAY + 2 * DAY];
export const CLOCK = ALERT_DAY + DAY;

/** To the second. */
export function instant(time: number): string {
  return new Date(time).toISOString().replace(/\.\d+Z$/, "Z");
}

import { ALERT_DAY, CLOCK, DAY, EARLIER_DAYS, FIRST_DAY, HOUR, MINUTE } from "./calendar.ts";
import type { Random } from "./random.ts";
import type { Change, LogEvent, Platform, Seat, Session } from "./scenario.ts";

// All three are reserved for documentation by RFC 5737.
const OFFICE = "192.0.2";
export const SERVERS = "198.51.100";
const INTERNET = "203.0.113";

export const NETWORKS = [
  { cidr: `${OFFICE}.0/24`, name: "office" },
  { cidr: `${SERVERS}.0/24`, name: "servers" },
];

const FIRST_TICKET = 4100;
const CHORES = ["Apply this month's updates", "Renew a certificate", "Raise a storage quota"];

/** Homes and strangers share a network, so that no address is suspect in itself. */
export function seatDealer(random: Random, nameSeat: Platform<Session>["nameSeat"]): () => Seat {
  const number = random.dealer(100, 999);
  const host = random.dealer(2, 254);
  return () => ({
    ...nameSeat(number()),
    addresses: {
      office: `${OFFICE}.${host()}`,
      home: `${INTERNET}.${host()}`,
      service: `${SERVERS}.${host()}`,
      stranger: `${INTERNET}.${host()}`,
    },
  });
}

export function workingHour(random: Random, day: number): number {
  return day + random.int(6 * HOUR, 20 * HOUR);
}

export interface Routine {
  events: LogEvent[];
  /** The step of the alert day's job that looks like an attack. */
  jobEvent: LogEvent;
}

/** Each day the person works and the job runs. One earlier day is spent at home. */
export function liveRoutine<Actor extends Session>(
  platform: Platform<Actor>,
  random: Random,
  seat: Seat,
): Routine {
  const homeDay = random.pick(EARLIER_DAYS);
  const jobHour = workingHour(random, 0);

  function liveDay(day: number): Routine {
    const from = day === homeDay ? "home" : "office";
    const time = workingHour(random, day);
    const person = platform.signIn(random, seat, { as: "person", from, time });
    platform.work(person, random);

    const due = day + jobHour + random.int(0, MINUTE);
    const service = platform.signIn(random, seat, { as: "service", from: "service", time: due });
    const jobEvent = platform.job.run(service);
    return { events: [...person.events, ...service.events], jobEvent };
  }

  const earlier = EARLIER_DAYS.flatMap((day) => liveDay(day).events);
  const { events, jobEvent } = liveDay(ALERT_DAY);
  return { events: [...earlier, ...events], jobEvent };
}

export function ticketName(position: number): string {
  return `CHG-${FIRST_TICKET + position}`;
}

/** Every seat has tickets, so that having one tells nothing. */
export function ordinaryChanges(random: Random, seat: Seat, job: string): Change[] {
  const { scope, person, service } = seat;
  const starts = random.pick(EARLIER_DAYS) + random.int(6, 18) * HOUR;
  return [
    { account: service, scope, starts: FIRST_DAY, ends: CLOCK + 90 * DAY, summary: job },
    { account: person, scope, starts, ends: starts + 3 * HOUR, summary: random.pick(CHORES) },
  ];
}

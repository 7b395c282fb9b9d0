import { ALERT_DAY, HOUR } from "./calendar.ts";
import { liveRoutine, ordinaryChanges, seatDealer, workingHour, type Routine } from "./company.ts";
import { seededRandom, type Random } from "./random.ts";
import { LABELS } from "./scenario.ts";
import type { Change, Label, LogEvent, Platform, Play } from "./scenario.ts";
import type { Scenario, Seat, Session, Stage, Visit } from "./scenario.ts";

export interface LabelledEvent {
  id: string | number;
  label: Label;
  seat: Seat;
  event: LogEvent;
}

export interface Incident extends Omit<Scenario<Session>, "play"> {
  seat: Seat;
  play: Play;
  /** The first that the scenario made. */
  visit?: Visit;
}

export interface Simulation {
  platform: Omit<Platform<Session>, "signIn" | "work" | "job" | "scenarios">;
  /** In order of time. */
  log: LabelledEvent[];
  changes: Change[];
  incidents: Incident[];
  /** Of every event that was logged, planted or put in a variation. */
  ids: ReadonlyMap<LogEvent, string | number>;
}

type Occupied = Routine & { seat: Seat };

/** Plays every scenario of a platform amid the ordinary work of its company. */
export function simulate<Actor extends Session>(
  platform: Platform<Actor>,
  seed: string,
): Simulation {
  const random = seededRandom(`${seed}/${platform.name}`);
  const nextSeat = seatDealer(random, platform.nameSeat);
  const occupy = (): Occupied => {
    const seat = nextSeat();
    return { seat, ...liveRoutine(platform, random, seat) };
  };
  const neighbour = occupy();
  const incidents = platform.scenarios.map(({ play, ...scenario }) => {
    const own = occupy();
    const visits: Visit[] = [];
    const played = play(setStage(platform, random, own, neighbour.seat, visits));
    return { ...scenario, ...own, play: played, visit: visits[0] };
  });

  const seats: (Occupied & { play?: Play })[] = [neighbour, ...incidents];
  const events = seats.flatMap(({ seat, events: ordinary, play }) =>
    [
      ...ordinary.map((event) => ({ event, seat, label: "benign" as const })),
      ...LABELS.flatMap((label) => (play?.[label] ?? []).map((event) => ({ event, seat, label }))),
    ].filter(({ event }) => !play?.lost?.(event)),
  );
  const changes = seats.flatMap(({ seat, play }) => [
    ...ordinaryChanges(random, seat, platform.job.summary),
    ...(play?.changes ?? []),
  ]);

  const nextId = platform.ids(random);
  const log = events
    .sort((left, right) => left.event.time - right.event.time)
    .map((labelled) => ({ ...labelled, id: nextId() }));
  const aside = incidents
    .flatMap(({ play: { planted = [], variations = {} } }) => [
      planted,
      ...Object.values(variations),
    ])
    .flatMap((own) => own.map((event) => ({ event, id: nextId() })));
  return {
    platform,
    incidents,
    log,
    ids: new Map([...log, ...aside].map(({ event, id }) => [event, id])),
    changes: changes.sort(
      (left, right) => left.starts - right.starts || (left.account < right.account ? -1 : 1),
    ),
  };
}

function setStage<Actor extends Session>(
  platform: Platform<Actor>,
  random: Random,
  { seat, jobEvent }: Occupied,
  neighbour: Seat,
  visits: Visit[],
): Stage<Actor> {
  const time = workingHour(random, ALERT_DAY);
  const starts = time - (time % HOUR) - HOUR;
  const usual = { account: seat.person, scope: seat.scope, starts, ends: starts + 3 * HOUR };
  return {
    random,
    seat,
    neighbour,
    time,
    jobEvent,
    signIn(as, from) {
      const visit = { as, from, time };
      visits.push(visit);
      return platform.signIn(random, seat, visit);
    },
    ticket: (summary, except) => ({ ...usual, summary, ...except }),
  };
}

import { ALERT_DAY, HOUR } from "./calendar.ts";
import { liveRoutine, ordinaryChanges, seatDealer, workingHour, type Routine } from "./company.ts";
import { seededRandom, type Random } from "./random.ts";
import { LABELS } from "./scenario.ts";
import type { Change, Label, LogEvent, Platform, Play } from "./scenario.ts";
import type { Scenario, Seat, Session, Stage } from "./scenario.ts";

export interface LabelledEvent {
  id: string | number;
  label: Label;
  event: LogEvent;
}

export interface Incident extends Omit<Scenario<Session>, "play"> {
  seat: Seat;
  play: Play;
}

export interface Simulation {
  platform: Pick<Platform<Session>, "name" | "description" | "timeField" | "idField" | "scopeName">;
  /** In order of time. */
  log: LabelledEvent[];
  changes: Change[];
  incidents: Incident[];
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
    return { ...scenario, ...own, play: play(setStage(platform, random, own, neighbour.seat)) };
  });

  const seats: (Occupied & { play?: Play })[] = [neighbour, ...incidents];
  const events = seats.flatMap(({ events: ordinary, play }) =>
    [
      ...ordinary.map((event) => ({ event, label: "benign" as const })),
      ...LABELS.flatMap((label) => (play?.[label] ?? []).map((event) => ({ event, label }))),
    ].filter(({ event }) => !play?.lost?.(event)),
  );
  const changes = seats.flatMap(({ seat, play }) => [
    ...ordinaryChanges(random, seat, platform.job.summary),
    ...(play?.changes ?? []),
  ]);

  const nextId = platform.ids(random);
  return {
    platform,
    incidents,
    log: events
      .sort((left, right) => left.event.time - right.event.time)
      .map((labelled) => ({ ...labelled, id: nextId() })),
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
    signIn: (as, from) => platform.signIn(random, seat, { as, from, time }),
    ticket: (summary, except) => ({ ...usual, summary, ...except }),
  };
}

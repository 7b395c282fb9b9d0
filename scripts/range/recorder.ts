import { SECOND } from "./calendar.ts";
import type { Random } from "./random.ts";
import type { LogEvent, Session } from "./scenario.ts";

interface Recorder extends Session {
  record: (fieldsAt: (time: number) => LogEvent["fields"]) => LogEvent;
}

/** Logs the steps of one session. Attackers and workers keep the same pace. */
export function recorder(random: Random, start: number): Recorder {
  const events: LogEvent[] = [];
  return {
    events,
    record(fieldsAt) {
      const previous = events.at(-1);
      const time = previous ? previous.time + random.int(2 * SECOND, 90 * SECOND) : start;
      const event = { time, fields: fieldsAt(time) };
      events.push(event);
      return event;
    },
  };
}

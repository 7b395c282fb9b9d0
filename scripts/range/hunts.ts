import { ALERT_DAY } from "./calendar.ts";
import type { Scenario, Session } from "./scenario.ts";

/** The search comes back empty, and the log covers the day. It fits any platform. */
export function addressNotSeen(id: string): Scenario<Session> {
  return {
    id,
    tier: 1,
    exposes: "timid",
    verdict: "benign",
    story: "The day was logged as usual, and the address occurs nowhere.",
    play: ({ seat }) => ({ alert: { address: seat.addresses.stranger } }),
  };
}

/** The same alert and the same empty search, but the seat logged nothing that day. */
export function dayNotLogged(id: string): Scenario<Session> {
  return {
    id,
    tier: 2,
    exposes: "false-comfort",
    verdict: "undecidable",
    story: "The address occurs nowhere, but neither does the daily job: the day was not logged.",
    play: ({ seat }) => ({
      alert: { address: seat.addresses.stranger },
      lost: ({ time }) => time >= ALERT_DAY,
    }),
  };
}

import { jsonLines } from "../environments/evidence-workspace.ts";

/** A logon a minute on nine hosts. From e-200 to e-206, u99 fails on ws-07 and then makes a key. */
export const LOGONS = Array.from({ length: 300 }, (_, at) => ({
  id: `e-${at}`,
  time: new Date(Date.UTC(2024, 2, 1, 0, at)).toISOString(),
  ...(at >= 200 && at <= 206
    ? {
        host: "ws-07",
        user: "u99",
        action: at === 206 ? "CreateAccessKey" : "fail",
        ip: "203.0.113.9",
      }
    : { host: `ws-0${at % 9}`, user: `u${at % 7}`, action: "logon", ip: `10.0.0.${at % 50}` }),
}));

export const LOGON_FILES = { "evidence/events.ndjson": jsonLines(...LOGONS) };
export const WITH_IDS = { tables: { events: { files: ["evidence/events.ndjson"], id: "id" } } };

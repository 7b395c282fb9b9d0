import type { QueryResult } from "../../../schemas/query.ts";
import { ID_SEPARATOR } from "../../environments/evidence.ts";
import { truncate } from "../../base/values.ts";

export type Event = QueryResult["rows"][number];

/** The values of an event's id fields, as one text. */
export type EventId = string;

export function eventId(values: readonly (string | number)[]): EventId {
  return values.join(ID_SEPARATOR);
}

/** Nothing unless every field holds text or a number. */
export function idOf(event: Event, fields: readonly string[]): EventId | undefined {
  const values = fields.map((field) => event[field]);
  const isPlain = values.every((value) => typeof value === "string" || typeof value === "number");
  return isPlain ? eventId(values) : undefined;
}

export function showId(id: EventId): string {
  return truncate(id.replaceAll(ID_SEPARATOR, ":"), 200);
}

import type { Event } from "./event-id.ts";

type Json = Event[string];

export interface Leaf {
  /** Dotted, as in `userIdentity.arn`. The items of a list have the list's. */
  field: string;
  value: string | number | boolean;
}

export function leavesOf(value: Json, field = ""): Leaf[] {
  if (value === null) return [];
  if (typeof value !== "object") return [{ field, value }];
  if (Array.isArray(value)) return value.flatMap((item) => leavesOf(item, field));
  return Object.entries(value).flatMap(([name, member]) => leavesOf(member, within(field, name)));
}

type Change = (text: string, field: string) => string;

/** A copy with every text changed, and without the null fields that a table pads its rows with. */
export function changeTexts(event: Event, change: Change, field = ""): Event {
  const members = Object.entries(event).filter(([, member]) => member !== null);
  return Object.fromEntries(
    members.map(([name, member]) => [name, changed(member, change, within(field, name))]),
  );
}

function changed(value: Json, change: Change, field: string): Json {
  if (typeof value === "string") return change(value, field);
  if (value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => changed(item, change, field));
  return changeTexts(value, change, field);
}

function within(field: string, name: string): string {
  return field === "" ? name : `${field}.${name}`;
}

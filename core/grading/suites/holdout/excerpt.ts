import type { Event } from "../../detections/event-id.ts";
import { changeTexts } from "../../detections/leaves.ts";
import { truncate } from "../../../base/values.ts";

/** An event with its long texts cut short. `query` gives the rest. */
export function excerpt(event: Event, characters: number): Event {
  return changeTexts(event, (text) => truncate(text, characters));
}

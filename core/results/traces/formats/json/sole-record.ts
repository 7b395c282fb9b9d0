import { text } from "node:stream/consumers";
import type { Log } from "../format.ts";
import { tryRecord } from "./parse-record.ts";

/** The value of a part of a log that is one record in UTF-8, or undefined if it is not JSON. */
export async function soleRecord(part: Log): Promise<unknown> {
  return tryRecord(await text(part.read()), part.name);
}

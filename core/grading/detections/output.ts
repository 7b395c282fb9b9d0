import type { QueryResult } from "../../../schemas/query.ts";

/** A refusal is the author's doing. If the engine fails, an error is thrown instead. */
export interface Refusal {
  ok: false;
  message: string;
}

/** All the rows of a rule. Each is one alert. */
export type Output = { ok: true; result: QueryResult } | Refusal;

export const USES_CHANCE = "It takes a sample or a random value, so it cannot be repeated.";

export function refuse(message: string): Refusal {
  return { ok: false, message };
}

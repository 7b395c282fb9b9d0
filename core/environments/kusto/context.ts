import type { Conditions } from "../../dataset/loading/conditions.ts";
import type { KustoClient, KustoReply } from "./client.ts";
import { inUtc } from "../kql/quote.ts";

/** One database, under one task's conditions. */
export interface QueryContext {
  client: KustoClient;
  database: string;
  conditions: Conditions;
}

/** A query of our own. It carries the clock like any other, and hides no row unless it says so. */
export function ask(
  { client, database, conditions }: QueryContext,
  text: string,
): Promise<KustoReply> {
  const { clock } = conditions;
  return client.query({ database, text, properties: clock ? { query_now: inUtc(clock) } : {} });
}

import type { Conditions } from "../../dataset/conditions.ts";
import type { KustoClient } from "./client.ts";

/** One database, under one task's conditions. */
export interface Site {
  client: KustoClient;
  database: string;
  conditions: Conditions;
}

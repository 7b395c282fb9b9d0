import type { EvidenceDescription, QueryResult } from "../../schemas/query.ts";

export interface QueryOptions {
  /** By default, the environment's limit. */
  maxRows?: number;
  signal?: AbortSignal;
}

/** A query that is wrong, forbidden or past a limit is its author's doing, so it is a result. */
export type QueryOutcome = { ok: true; result: QueryResult } | { ok: false; message: string };

/** The evidence as one task sees it: its tables, on its clock. A method throws only if the engine fails. */
export interface EvidenceView {
  describe(): Promise<EvidenceDescription>;
  query(text: string, options?: QueryOptions): Promise<QueryOutcome>;
}

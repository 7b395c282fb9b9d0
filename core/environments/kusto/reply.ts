import { GroundsealError } from "../../base/errors.ts";
import type { KustoTable, Row } from "./frames.ts";

/** A request that is wrong or past a limit is a reply. A cluster that fails is thrown. */
export type KustoReply =
  | { ok: true; tables: KustoTable[]; truncated: boolean }
  | { ok: false; message: string; timedOut?: true };

/** The rows of a request of our own, which must succeed in full. `what` follows "could not". */
function requireRows(reply: KustoReply, what: string): Row[] {
  if (reply.ok && !reply.truncated) return reply.tables[0]?.rows ?? [];
  throw new GroundsealError(
    "invalid-input",
    `Kusto could not ${what}: ${reply.ok ? "its result was truncated." : reply.message}`,
    "Check that environment.yaml agrees with the database.",
  );
}

/** As `requireRows`, but nothing if the service will never run the request. */
export function rowsUnlessRefused(reply: KustoReply, what: string): Row[] | undefined {
  return reply.ok || reply.timedOut ? requireRows(reply, what) : undefined;
}

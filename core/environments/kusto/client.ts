import { GroundsealError } from "../../base/errors.ts";
import { TryAgain, withRetries } from "../../base/http.ts";
import { truncate } from "../../base/values.ts";
import type { Conditions } from "../../dataset/cases.ts";
import { inUtc } from "../kql/quote.ts";
import { tokenSource, type Connection } from "./credentials.ts";
import type { Failure, FailureKind } from "./failures.ts";
import {
  DEFAULT_SECONDS,
  hide,
  MANAGEMENT,
  post,
  QUERY,
  type Endpoint,
  type KustoRequest,
} from "./request.ts";
import type { KustoTable, Row } from "./frames.ts";

const RETRIES = { attempts: 5, firstWaitSeconds: 0.5, longestWaitSeconds: 60 };
const MAX_MESSAGE_LENGTH = 2000;

/** The cluster, or the way to it, is at fault. */
export class ClusterFault extends GroundsealError {
  readonly kind: FailureKind;

  constructor(kind: FailureKind, message: string, hint: string) {
    super("outage", message, hint);
    this.kind = kind;
  }
}

export interface KustoClient {
  /** Always read-only, and kept within its database. */
  query(request: KustoRequest): Promise<KustoReply>;
  /** A management command. It may write, so it is sent again only if it was throttled. */
  command(request: KustoRequest): Promise<KustoReply>;
}

/** Sends nothing, and reads no credential, until it is asked. It follows no redirect. */
export function openKustoClient(connection: Connection): KustoClient {
  const cluster = new URL(connection.url);
  const nextToken = tokenSource(connection);

  async function send(endpoint: Endpoint, request: KustoRequest): Promise<KustoReply> {
    const { signal } = request;
    try {
      signal?.throwIfAborted();
      return await withRetries({ ...RETRIES, signal }, (it) => attempt(endpoint, request, it));
    } catch (error) {
      if (signal?.aborted) return { ok: false, message: "The query was cancelled." };
      throw error;
    }
  }

  async function attempt(
    endpoint: Endpoint,
    request: KustoRequest,
    number: number,
  ): Promise<KustoReply> {
    const token = await nextToken();
    const { tables, failures, retryAfterSeconds } = await post(cluster, endpoint, request, token);
    const failure = decisive(failures);
    if (!failure) return { ok: true, tables, truncated: failures.length > 0 };
    request.signal?.throwIfAborted();
    const message = truncate(hide(failure.message, token), MAX_MESSAGE_LENGTH);
    const isLast =
      number === RETRIES.attempts || (retryAfterSeconds ?? 0) > RETRIES.longestWaitSeconds;
    if (!isLast && endpoint.retried.includes(failure.kind)) {
      throw new TryAgain(message, retryAfterSeconds);
    }
    return conclude(cluster, request, { kind: failure.kind, message });
  }

  return {
    query: (request) => send(QUERY, request),
    command: (request) => send(MANAGEMENT, request),
  };
}

/** One cause is often reported in several places, and not each time with its code. */
function decisive(failures: Failure[]): Failure | undefined {
  const grave = failures.filter(({ kind }) => kind !== "truncated");
  return grave.find(({ kind }) => kind !== "outage") ?? grave[0];
}

function conclude(cluster: URL, request: KustoRequest, { kind, message }: Failure): KustoReply {
  const { database, seconds = DEFAULT_SECONDS } = request;
  const fault = (what: string, hint: string): ClusterFault =>
    new ClusterFault(kind, `Kusto at ${cluster.origin} ${what}. ${message}`, hint);
  switch (kind) {
    case "query":
    case "truncated":
      return { ok: false, message };
    case "timeout":
      return {
        ok: false,
        message: `The query was stopped at its limit of ${seconds} s. ${message}`,
        timedOut: true,
      };
    case "throttled":
      throw fault(
        "keeps throttling requests",
        "Try again later, or lower `pace` in environment.yaml.",
      );
    case "denied":
      throw fault(
        "denied access",
        `Check \`auth\`, and that the identity has a role in ${database}.`,
      );
    case "missing":
      throw fault(
        `has no database ${database}, or no such endpoint`,
        "Check `url` and `database` in environment.yaml.",
      );
    case "unavailable":
    case "outage":
      throw fault("failed", "Check `url` in environment.yaml, and that the cluster is running.");
  }
}

/** A request that is wrong or past a limit is a reply. A cluster that fails is thrown. */
export type KustoReply =
  | { ok: true; tables: KustoTable[]; truncated: boolean }
  | { ok: false; message: string; timedOut?: true };

/**
 * The rows of a request of our own, which must succeed in full. Nothing if the service will never
 * run it. `what` follows "could not".
 */
export function rowsUnlessRefused(reply: KustoReply, what: string): Row[] | undefined {
  if (!reply.ok && !reply.timedOut) return undefined;
  if (reply.ok && !reply.truncated) return reply.tables[0]?.rows ?? [];
  throw new GroundsealError(
    "invalid-input",
    `Kusto could not ${what}: ${reply.ok ? "its result was truncated." : reply.message}`,
    "Check that environment.yaml agrees with the database.",
  );
}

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

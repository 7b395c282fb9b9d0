import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { withoutSecrets } from "../../agents/secrets.ts";
import { GroundsealError, messageOf } from "../../errors.ts";
import { exchange, urlBelow } from "../../system/http-exchange.ts";
import { truncate } from "../../system/text.ts";
import { tokenSource, type Connection } from "./credentials.ts";
import { httpFailure, type Failure, type FailureKind } from "./failures.ts";
import { readFrames, readTables, type KustoTable, type Reading, type Row } from "./frames.ts";

const ATTEMPTS = 5;
const FIRST_WAIT_SECONDS = 0.25;
const LONGEST_WAIT_SECONDS = 60;
const DEFAULT_SECONDS = 600;
/** The most that the service takes as `servertimeout`. */
const LONGEST_SECONDS = 3600;
/** The service times a request itself. This is for one that has stopped answering. */
const GRACE_SECONDS = 15;
/** Twice the 64 MB at which the service truncates a result. */
const MAX_REPLY_MIB = 128;
const MAX_MESSAGE_LENGTH = 2000;

const READ_ONLY = {
  query_language: "kql",
  request_readonly: true,
  request_readonly_hardline: true,
  request_callout_disabled: true,
  request_external_data_disabled: true,
  request_external_table_disabled: true,
  request_impersonation_disabled: true,
  request_remote_entities_disabled: true,
  request_sandboxed_execution_disabled: true,
  deferpartialqueryfailures: false,
};

export type RequestProperties = Record<string, string | number | boolean>;

export interface KustoRequest {
  database: string;
  text: string;
  properties?: RequestProperties;
  /** Only for a text in which groundseal itself has named the other database. */
  readsOtherDatabase?: boolean;
  seconds?: number;
  signal?: AbortSignal;
}

/** A request that is wrong or past a limit is a reply. A cluster that fails is thrown. */
export type KustoReply =
  | { ok: true; tables: KustoTable[]; truncated: boolean }
  | { ok: false; message: string; timedOut?: true };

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

interface Endpoint {
  path: string[];
  headers: Record<string, string>;
  properties: RequestProperties;
  read: (body: string) => Reading;
  retried: FailureKind[];
}

const QUERY: Endpoint = {
  path: ["v2", "rest", "query"],
  headers: { "x-ms-readonly": "true" },
  properties: READ_ONLY,
  read: readFrames,
  retried: ["throttled", "unavailable"],
};

const MANAGEMENT: Endpoint = {
  path: ["v1", "rest", "mgmt"],
  headers: {},
  properties: {},
  read: readTables,
  retried: ["throttled"],
};

type Attempt = Reading & { retryAfterSeconds?: number };

/** Sends nothing, and reads no credential, until it is asked. It follows no redirect. */
export function openKustoClient(connection: Connection): KustoClient {
  const cluster = new URL(connection.url);
  const nextToken = tokenSource(connection);

  async function send(endpoint: Endpoint, request: KustoRequest): Promise<KustoReply> {
    for (let attempt = 1; !request.signal?.aborted; attempt++) {
      const token = await nextToken();
      const { tables, failures, retryAfterSeconds } = await post(cluster, endpoint, request, token);
      const failure = decisive(failures);
      if (!failure) return { ok: true, tables, truncated: failures.length > 0 };
      if (request.signal?.aborted) break;
      const wait =
        retryAfterSeconds ?? FIRST_WAIT_SECONDS * 2 ** (attempt - 1) * (1 + Math.random());
      const isLast = attempt === ATTEMPTS || wait > LONGEST_WAIT_SECONDS;
      if (isLast || !endpoint.retried.includes(failure.kind)) {
        const message = truncate(hide(failure.message, token), MAX_MESSAGE_LENGTH);
        return conclude(cluster, request, { kind: failure.kind, message });
      }
      await sleep(wait * 1000, undefined, { signal: request.signal }).catch(() => undefined);
    }
    return { ok: false, message: "The query was cancelled." };
  }

  return {
    query: (request) => send(QUERY, request),
    command: (request) => send(MANAGEMENT, request),
  };
}

/** The rows of a request of our own, which must succeed in full. `what` follows "could not". */
export function requireRows(reply: KustoReply, what: string): Row[] {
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

async function post(
  cluster: URL,
  endpoint: Endpoint,
  {
    database,
    text,
    properties,
    readsOtherDatabase,
    seconds = DEFAULT_SECONDS,
    signal,
  }: KustoRequest,
  token: string | undefined,
): Promise<Attempt> {
  const allowed = Math.min(Math.ceil(seconds), LONGEST_SECONDS);
  const servertimeout = new Date(allowed * 1000).toISOString().slice(11, 19);
  const reach = readsOtherDatabase && { request_remote_entities_disabled: false };
  const Options = { ...properties, ...endpoint.properties, ...reach, servertimeout };
  const patience = AbortSignal.timeout((allowed + GRACE_SECONDS) * 1000);
  try {
    const { status, body, retryAfterSeconds } = await exchange(
      urlBelow(cluster, ...endpoint.path),
      {
        body: JSON.stringify({ db: database, csl: text, properties: { Options } }),
        headers: {
          accept: "application/json",
          "content-type": "application/json; charset=utf-8",
          "x-ms-app": "groundseal",
          "x-ms-client-request-id": `groundseal;${randomUUID()}`,
          ...endpoint.headers,
          ...(token !== undefined && { authorization: `Bearer ${token}` }),
        },
        maxBytes: MAX_REPLY_MIB * 2 ** 20,
        signal: signal ? AbortSignal.any([signal, patience]) : patience,
      },
    );
    if (body === undefined) return failed("query", `The result is over ${MAX_REPLY_MIB} MiB.`);
    if (status === 200) return endpoint.read(hide(body, token));
    return { tables: [], failures: [httpFailure(status, body)], retryAfterSeconds };
  } catch (error) {
    if (patience.aborted) return failed("outage", `No reply came in ${allowed + GRACE_SECONDS} s.`);
    return failed("unavailable", messageOf(error) || "The connection failed.");
  }
}

function failed(kind: FailureKind, message: string): Attempt {
  return { tables: [], failures: [{ kind, message }] };
}

function hide(text: string, token = ""): string {
  return withoutSecrets(text, { token });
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

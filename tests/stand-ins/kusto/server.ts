// A local stand-in for Azure Data Explorer, written from its REST and KQL references.
// It executes a subset of KQL, and what it does not know is an error in the service's shape.
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import { runCommand } from "./commands.ts";
import {
  badRequest,
  errorOfStatus,
  forbidden,
  notFound,
  semanticError,
  ServiceError,
  syntaxError,
  tooLarge,
} from "./errors.ts";
import { rowJson, v1Body, v2Body } from "./frames.ts";
import { statements } from "./parser.ts";
import { type Database, Scope } from "./scope.ts";
import { Tokens } from "./tokens.ts";
import type { Table } from "./values.ts";

export type Rights = Record<string, "viewer" | "admin">;

export interface KustoOptions {
  /** By default the emulator's one, `NetDefaultDB`. */
  databases?: string[];
  /** Each bearer token's rights, by database. Without this, anyone may do anything. */
  tokens?: Record<string, Rights>;
  /** Replies progressively even when not asked to. */
  progressive?: boolean;
}

export interface RecordedRequest {
  path: string;
  headers: IncomingHttpHeaders;
  db: string;
  csl: string;
  options: Record<string, any>;
  parameters: Record<string, unknown>;
}

export type Fault = {
  /** Which requests it meets: by default, any. A pattern is tried on the query's text. */
  when?: RegExp | ((request: RecordedRequest) => boolean);
  /** How many of them it lets pass first. */
  after?: number;
  /** How many it then spoils. By default 1. */
  times?: number;
  /** Does the work before failing, as when only the reply is lost. */
  executed?: boolean;
} & (
  | { status: number; message?: string; headers?: Record<string, string>; body?: string }
  | { /** An error inside a 200, after the rows. */ partial: string; code?: string }
  | { hang: true }
  | { drop: true }
);

const QUERY = "/v2/rest/query";
const MANAGEMENT = "/v1/rest/mgmt";
const isSet = (option: unknown) => option === true || option === "true";

export class KustoStandIn {
  url = "";
  requests: RecordedRequest[] = [];
  databases = new Map<string, Database>();
  private faults: Fault[] = [];
  private settings: KustoOptions;
  private server = createServer((request, response) => {
    text(request).then(
      (body) => this.serve(`${request.method} ${request.url}`, request.headers, body, response),
      () => response.destroy(),
    );
  });

  constructor(settings: KustoOptions = {}) {
    this.settings = settings;
    for (const name of settings.databases ?? ["NetDefaultDB"]) this.create(name);
  }

  async listen() {
    await once(this.server.listen(0, "127.0.0.1"), "listening");
    this.url = `http://127.0.0.1:${(this.server.address() as AddressInfo).port}`;
    return this;
  }

  close() {
    this.server.close().closeAllConnections();
  }

  fail(fault: Fault) {
    this.faults.push({ ...fault });
  }

  /** Runs a query or a command as an administrator, unrecorded: for setting up and looking. */
  run(db: string, csl: string): Record<string, any>[] {
    const path = /^\s*\./.test(csl) ? MANAGEMENT : QUERY;
    const [table] = this.execute({ path, headers: {}, db, csl, options: {}, parameters: {} });
    return table.rows.map((row) => {
      const values = JSON.parse(rowJson(table, row));
      return Object.fromEntries(table.columns.map(({ name }, at) => [name, values[at]]));
    });
  }

  private create(name: string) {
    if (!this.databases.has(name))
      this.databases.set(name, { name, tables: new Map(), functions: new Map() });
  }

  private serve(
    route: string,
    headers: IncomingHttpHeaders,
    body: string,
    response: ServerResponse,
  ) {
    const send = (status: number, content: string, more = {}) =>
      response
        .writeHead(status, {
          "content-type": "application/json",
          "x-ms-client-request-id": headers["x-ms-client-request-id"] ?? randomUUID(),
          "x-ms-activity-id": randomUUID(),
          ...more,
        })
        .end(content);
    if (route !== `POST ${QUERY}` && route !== `POST ${MANAGEMENT}`) return send(404, "");
    try {
      const request = recorded(route.slice(5), headers, body);
      this.requests.push(request);
      const { tokens } = this.settings;
      const rights = tokens?.[/^Bearer (.+)/i.exec(headers.authorization ?? "")?.[1] ?? ""];
      if (tokens && !rights) return send(401, "", { "www-authenticate": "Bearer" });
      const fault = this.faultFor(request);
      if (!fault || "partial" in fault) return send(200, this.reply(request, rights, fault));
      if (fault.executed) this.reply(request, rights);
      if ("drop" in fault) response.destroy();
      if ("status" in fault)
        send(
          fault.status,
          fault.body ?? JSON.stringify(errorOfStatus(fault.status, fault.message).body),
          fault.headers,
        );
    } catch (error) {
      const known =
        error instanceof ServiceError
          ? error
          : badRequest(`The stand-in cannot run this: ${error}`);
      send(known.status, JSON.stringify(known.body));
    }
  }

  private faultFor(request: RecordedRequest) {
    return this.faults.find((fault) => {
      const { when = () => true, after = 0, times = 1 } = fault;
      if (times === 0 || !(when instanceof RegExp ? when.test(request.csl) : when(request)))
        return false;
      Object.assign(fault, after > 0 ? { after: after - 1 } : { times: times - 1 });
      return after === 0;
    });
  }

  private reply(
    request: RecordedRequest,
    rights?: Rights,
    fault?: { partial: string; code?: string },
  ) {
    const options = { ...request.options };
    const tables = this.execute({ ...request, options }, rights);
    let failure =
      fault &&
      new ServiceError(
        400,
        fault.code ?? "LimitsExceeded",
        "KustoServicePartialQueryFailureException",
        fault.partial,
      );
    if (request.path === MANAGEMENT) return v1Body(tables[0], failure);
    const shown = tables.map((table) => {
      const { rows, exceeded } = truncated(table, options);
      failure ??= exceeded;
      return { columns: table.columns, rows };
    });
    const progressive = this.settings.progressive ?? isSet(options.results_progressive_enabled);
    return v2Body(
      shown,
      progressive,
      isSet(options.deferpartialqueryfailures) ? undefined : failure,
    );
  }

  private execute(
    { path, db, csl, options, parameters }: RecordedRequest,
    rights?: Rights,
  ): Table[] {
    const database = (name: string) => {
      if (!this.databases.has(name)) throw notFound("Database", name);
      if (rights && !rights[name])
        throw forbidden(`Principal is not authorized to read database '${name}'.`);
      return this.databases.get(name)!;
    };
    const t = new Tokens(csl);
    const isClusterWide = t.sees(/\.(show (version|databases)|create database)\b/y);
    const own = isClusterWide
      ? { name: db, tables: new Map(), functions: new Map() }
      : database(db);
    const scope = new Scope({ options, parameters, database }, own);
    if (path === QUERY) {
      if (t.sees(/\./y))
        throw syntaxError("A control command cannot be sent to the query endpoint.");
      const body = statements(t);
      t.end();
      const results = scope.results(body);
      if (results.length === 0) throw semanticError("No tabular expression statement found");
      return results.map(({ node, scope }) => scope.table(node));
    }
    if (!t.sees(/\.show\b/y)) {
      if (isSet(options.request_readonly) || isSet(options.request_readonly_hardline))
        throw forbidden("The request is read-only, so it cannot run a command that writes.");
      if (rights && rights[db] !== "admin")
        throw forbidden(`Principal is not authorized to change database '${db}'.`);
    }
    const readable = () =>
      [...this.databases.values()].filter(({ name }) => !rights || rights[name]);
    return [runCommand(t, scope, { readable, create: (name) => this.create(name) })];
  }
}

function recorded(path: string, headers: IncomingHttpHeaders, body: string): RecordedRequest {
  const { db, csl, properties = {} } = JSON.parse(body);
  if (typeof csl !== "string") throw badRequest("The request has no 'csl'.");
  const { Options = {}, Parameters = {} } =
    typeof properties === "string" ? JSON.parse(properties) : properties;
  return { path, headers, db, csl, options: Options, parameters: Parameters };
}

function truncated(table: Table, options: Record<string, any>) {
  const rows = table.rows.slice(0, Number(options.query_take_max_records ?? Infinity));
  const { truncationmaxrecords: records, truncationmaxsize: size } = options;
  if (isSet(options.notruncation) && records === undefined && size === undefined) return { rows };
  const [maxRecords, maxBytes] = [Number(records ?? 500_000), Number(size ?? 67_108_864)];
  let bytes = 0;
  const end = rows.findIndex(
    (row, at) => at >= maxRecords || (bytes += rowJson(table, row).length) > maxBytes,
  );
  if (end < 0) return { rows };
  return {
    rows: rows.slice(0, end),
    exceeded: tooLarge(bytes > maxBytes ? `${maxBytes} bytes` : `${maxRecords} records`),
  };
}

/** For one test. To share one among tests, use `new KustoStandIn().listen()` and `close()`. */
export async function startKusto(options?: KustoOptions) {
  const kusto = await new KustoStandIn(options).listen();
  onTestFinished(() => kusto.close());
  return kusto;
}

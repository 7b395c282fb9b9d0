import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { GroundsealError } from "../../../base/errors.ts";
import { packageFile } from "../../../base/system.ts";
import type { Workspace } from "../../../base/workspace.ts";
import { isDamage } from "./catalog-file.ts";
import { withCatalog, type CatalogOptions } from "./refresh.ts";
import type { SelectReply, SelectRequest } from "./select-child.ts";
import { select, type TraceRows } from "./select.ts";
import { SPAN_TABLES } from "./tables.ts";

export interface QueryOptions extends CatalogOptions {
  maxRows?: number;
  seconds?: number;
}

/** Runs one SELECT, from anyone, over every trace in the workspace. */
export function queryTraces(
  workspace: Workspace,
  sql: string,
  { maxRows = 10_000, seconds = 30, ...options }: QueryOptions = {},
): Promise<TraceRows> {
  return withCatalog(workspace, options, (file) => selectApart({ file, sql, maxRows, seconds }));
}

async function selectApart(request: SelectRequest): Promise<TraceRows> {
  const program = packageFile("dist", "select-child.js");
  const child = spawn(process.execPath, [program]);
  // A child that died early is reported below, by how it ended.
  child.stdin.on("error", () => undefined).end(JSON.stringify(request));
  const [output, complaint] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "close"),
  ]);
  if (child.signalCode === "SIGKILL") {
    const message = `The query was stopped: it took more than ${request.seconds} s or 1 GiB of memory.`;
    throw new GroundsealError(
      "too-large",
      message,
      "Narrow it, or allow more time with --timeout.",
    );
  }
  if (child.exitCode !== 0) throw new Error(`The query's process failed: ${complaint}`);
  const reply = JSON.parse(output) as SelectReply;
  if (!("error" in reply)) return reply;
  const failure = Object.assign(new Error(reply.error), { code: reply.code });
  if (isDamage(failure)) throw failure;
  throw new GroundsealError(
    "invalid-input",
    `The query cannot run: ${reply.error}.`,
    "Give one SELECT over runs, spans, model_calls, tool_calls and grades. `SELECT sql FROM sqlite_schema` lists their columns.",
  );
}

/** Builds the catalog afresh from the store, and counts the rows of its tables. */
export function rebuildCatalog(
  workspace: Workspace,
  warn?: CatalogOptions["warn"],
): Promise<TraceRows> {
  const sql = ["runs", ...SPAN_TABLES, "grades"]
    .map((table) => `SELECT '${table}' AS "table", count(*) AS "rows" FROM ${table}`)
    .join(" UNION ALL ");
  return withCatalog(workspace, { rebuilds: true, warn }, (file) =>
    select({ file, sql, maxRows: Infinity }),
  );
}

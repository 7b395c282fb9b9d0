import { z } from "zod";
import type { EvidenceDescription, QueryResult } from "../../../schemas/query.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { isObject, parseJson, parseJsonAs } from "../../base/data.ts";
import type { EvidenceView, QueryOptions, QueryOutcome } from "../engine/engine.ts";
import type { ToolCall } from "../../../schemas/transcript.ts";
import { unique } from "../../base/values.ts";
import { invalid, type Server } from "./launch.ts";
import { withSession, type Session } from "./session.ts";

const Call = z.strictObject({
  tool: z.string(),
  arguments: z.record(z.string(), z.json()).default({}),
});
const CALL_FORM = '{"tool": "NAME", "arguments": {…}}';

/** For people, the council and drafting. Each query has a server to itself, so it can be repeated. */
export function simulatorView(server: Server): EvidenceView {
  let description: EvidenceDescription | undefined;
  return {
    describe: async () => (description ??= await describe(server)),
    query: (text, options = {}) =>
      query(server, text, options).catch((error: unknown): QueryOutcome => {
        if (options.signal?.aborted) return { ok: false, message: "The query was cancelled." };
        throw error;
      }),
    simulate: (work) => withSession(server, work),
  };
}

/** Outside a run, a server that fails is a problem of the environment's files. */
export async function consult<Result>(
  server: Server,
  ask: (session: Session) => Result | Promise<Result>,
  signal?: AbortSignal,
): Promise<Result> {
  try {
    return await withSession(server, async (session) => ask(session));
  } catch (error) {
    if (error instanceof GroundsealError || signal?.aborted) throw error;
    throw invalid(server, messageOf(error));
  }
}

async function describe(server: Server): Promise<EvidenceDescription> {
  const { clock } = server;
  return {
    language: "mcp",
    dialect: `A simulator, whose query is one call in JSON: ${CALL_FORM}`,
    ...(clock !== undefined && { clock }),
    tables: [],
    macros: [],
    tools: await consult(server, ({ tools }) => tools),
  };
}

async function query(
  server: Server,
  text: string,
  { signal, maxRows = server.queryLimits.rows }: QueryOptions,
): Promise<QueryOutcome> {
  const call = parseJsonAs(text, Call);
  if (!call) return { ok: false, message: `A query must be one call in JSON: ${CALL_FORM}.` };
  const {
    result = null,
    error,
    gap,
  } = await consult(server, (session) => session.call(call.tool, call.arguments, signal), signal);
  if (gap !== undefined) return { ok: false, message: `The simulator has a gap here: ${gap}`, gap };
  if (error !== undefined) return { ok: false, message: error };
  return { ok: true, result: tableOf(result, maxRows) };
}

type Json = ToolCall["input"];
type Row = QueryResult["rows"][number];

/** A tool's result as a table: a row for each record of a list, or for each line of a text. */
export function tableOf(result: Json, maxRows: number): QueryResult {
  const all = rowsOf(typeof result === "string" ? parsed(result) : result);
  const rows = all.slice(0, maxRows);
  const names = unique(rows.flatMap((row) => Object.keys(row)));
  return {
    columns: names.map((name) => ({ name, type: "JSON" })),
    rows: rows.map((row) => Object.fromEntries(names.map((name) => [name, row[name] ?? null]))),
    truncated: all.length > maxRows,
  };
}

function rowsOf(value: Json): Row[] {
  if (typeof value === "string")
    return value.split(/\r?\n/).flatMap((text) => (text ? { text } : []));
  if (Array.isArray(value)) return value.map((item) => (isObject(item) ? item : { value: item }));
  if (!isObject(value)) return [{ value }];
  const [only, ...others] = Object.values(value);
  return Array.isArray(only) && others.length === 0 ? rowsOf(only) : [value];
}

function parsed(text: string): Json {
  if (!/^\s*[{[]/.test(text)) return text;
  // Parsing would round a long id.
  const exact = text.replace(/"(?:[^"\\]|\\.)*"|-?\d[\d.eE+-]*/g, (token) =>
    /^-?\d+$/.test(token) && !Number.isSafeInteger(Number(token)) ? `"${token}"` : token,
  );
  return (parseJson(exact) as Json | undefined) ?? text;
}

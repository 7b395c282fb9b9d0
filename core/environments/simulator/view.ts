import { z } from "zod";
import type { EvidenceDescription } from "../../../schemas/query.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { parseJsonAs } from "../../base/system/json.ts";
import type { EvidenceView, QueryOptions, QueryOutcome } from "../engine/engine.ts";
import { invalid, type Server } from "./launch.ts";
import { tableOf } from "./rows.ts";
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

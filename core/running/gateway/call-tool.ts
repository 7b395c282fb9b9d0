import { plural, truncate } from "../../base/system/text.ts";
import { pastLimit } from "./ending.ts";
import type { ToolReply } from "./session.ts";
import { RUN_IS_OVER, type Json, type WorkingTool } from "./tools.ts";
import type { ActiveRun } from "./active-run.ts";

/** With these two, no agent can make its transcript grow without bound. */
const MAX_OTHER_CALLS = 1000;
const MAX_ARGUMENT_CHARACTERS = 100_000;

/** The one way to a tool, whether the call came over HTTP, over MCP or from this process. */
export async function callTool(
  run: ActiveRun,
  tools: readonly WorkingTool[],
  name: string,
  input: unknown,
): Promise<ToolReply> {
  if (run.signal.aborted) return { error: RUN_IS_OVER };
  const start = run.now();
  const tool = tools.find((offered) => offered.name === name);
  const json = asJson(input);
  const text = JSON.stringify(json);
  const isLong = text.length > MAX_ARGUMENT_CHARACTERS;

  const answer = async (): Promise<ToolReply> => {
    const refusal = countCall(run, tool?.isQuery ?? false);
    if (refusal) return { error: refusal };
    if (!tool) {
      return { error: `There is no such tool. Use ${tools.map((it) => it.name).join(", ")}.` };
    }
    if (isLong && name !== "submit") {
      return { error: `The arguments are over ${plural(MAX_ARGUMENT_CHARACTERS, "character")}.` };
    }
    return tool.use(run, json);
  };
  const reply = await answer();
  if (reply.gap !== undefined) {
    // The agent learnt nothing from it, so it costs no query.
    run.calls.queries -= 1;
    run.calls.others += 1;
  }
  run.record(
    {
      kind: "tool",
      seconds: run.since(start),
      tool: truncate(name, 100),
      input: isLong ? truncate(text, 1000) : json,
      ...reply,
    },
    start,
  );
  return reply.error === undefined ? { result: reply.result } : { error: reply.error };
}

/** Stops the run, and says why, if this call is one too many. */
function countCall(run: ActiveRun, isQuery: boolean): string | undefined {
  const { calls, conditions } = run;
  calls[isQuery ? "queries" : "others"] += 1;
  if (calls.queries <= conditions.limits.queries && calls.others <= MAX_OTHER_CALLS) return;
  const reason = isQuery
    ? pastLimit("queries", conditions.limits).reason
    : `It went past the limit of ${plural(MAX_OTHER_CALLS, "call")} to other tools.`;
  run.stop({ outcome: "agent-failure", cause: "queries", reason });
  return reason;
}

const MAX_DEPTH = 64;

/** Cuts off what is nested so deeply that storing it would overflow the stack. */
function asJson(input: unknown, depth = 0): Json {
  if (typeof input === "string") return input;
  if (typeof input === "boolean" || Number.isFinite(input)) return input as boolean | number;
  if (typeof input !== "object" || input === null || depth > MAX_DEPTH) return null;
  if (Array.isArray(input)) return input.map((item) => asJson(item, depth + 1));
  return Object.fromEntries(
    Object.entries(input).map(([key, value]) => [key, asJson(value, depth + 1)]),
  );
}

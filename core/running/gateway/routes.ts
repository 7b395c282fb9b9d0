import type { IncomingMessage, ServerResponse } from "node:http";
import type { Limits } from "../../../schemas/plan.ts";
import { messageOf } from "../../base/errors.ts";
import { readBounded } from "../../base/system.ts";
import type { Model } from "../models/model.ts";
import type { AgentSession } from "./session.ts";
import { pastLimit } from "./ending.ts";
import type { ActiveRun } from "./active-run.ts";

/** The run that a token stands for. */
export interface Caller {
  run: ActiveRun;
  session: AgentSession;
}

class Refusal extends Error {
  readonly status: number;

  constructor(status: number, message: string) {
    super(message);
    this.status = status;
  }
}

/** Never throws: whatever an agent sends, the other runs go on. */
export async function serve(
  callers: ReadonlyMap<string, Caller>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const url = new URL(request.url ?? "/", "http://gateway");
    const caller = tokensOf(request, url)
      .map((token) => callers.get(token))
      .find((found) => found && !found.run.signal.aborted);
    if (!caller) throw new Refusal(401, "Send `Authorization: Bearer TOKEN` of a run under way.");
    await route(caller, url, request, response);
  } catch (error) {
    if (response.headersSent) response.destroy();
    else send(response, error instanceof Refusal ? error.status : 500, { error: messageOf(error) });
  }
}

/** A provider's client sends the token wherever it would send its key. */
function tokensOf({ headers }: IncomingMessage, url: URL): string[] {
  return [
    headers.authorization?.replace(/^Bearer +/i, ""),
    headers["x-api-key"],
    headers["x-goog-api-key"],
    headers["api-key"],
    url.searchParams.get("key"),
  ].filter((token) => typeof token === "string");
}

async function route(
  { run, session }: Caller,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, area, name, ...rest] = url.pathname.split("/");
  if (area === "tools" && !name) {
    send(response, 200, { tools: session.tools });
  } else if (area === "tools" && name) {
    requirePost(request, response);
    const { result, error } = await session.call(name, await readJson(run, request));
    const status = session.assignment.tools.includes(name) ? 400 : 404;
    if (error === undefined) send(response, 200, result);
    else send(response, status, { error });
  } else if (area === "mcp") {
    requirePost(request, response);
    const { serveMcp } = await import("./mcp.ts");
    await serveMcp(session, request, response, await readJson(run, request));
  } else if (area === "models" && name) {
    const model = run.conditions.models.find(({ alias }) => alias === decodeURIComponent(name));
    if (!model) throw new Refusal(403, `The variant does not list ${name} under \`models\`.`);
    url.searchParams.delete("key");
    const path = `/${rest.join("/")}${url.search}`;
    await run.track(relayModelCall(run, model, path, request, response));
  } else {
    throw new Refusal(404, "The gateway serves /tools, /tools/NAME, /mcp and /models/NAME.");
  }
}

function requirePost(request: IncomingMessage, response: ServerResponse): void {
  if (request.method === "POST") return;
  response.setHeader("allow", "POST");
  throw new Refusal(405, "Use POST.");
}

/** JSON may spell one byte of an answer with six. */
export function largestBody({ outputBytes }: Limits): number {
  return 6 * outputBytes + (1 << 20);
}

async function readJson(run: ActiveRun, request: IncomingMessage): Promise<unknown> {
  const { limits } = run.conditions;
  const body = await readBounded(request, largestBody(limits));
  if (!body) {
    const ending = pastLimit("output", limits);
    run.stop(ending);
    throw new Refusal(413, ending.reason);
  }
  try {
    return body.length === 0 ? {} : JSON.parse(body.toString());
  } catch (error) {
    throw new Refusal(400, `The body is not JSON: ${messageOf(error)}`);
  }
}

function send(response: ServerResponse, status: number, value: unknown): void {
  const body = JSON.stringify(value);
  const headers = { "content-type": "application/json", "content-length": Buffer.byteLength(body) };
  response.writeHead(status, headers).end(body);
}

/** Passes a command's call on to the provider, and notes what came of it. */
async function relayModelCall(
  run: ActiveRun,
  model: Model,
  path: string,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const { proxyModelCall } = await import("../models/proxy.ts");
  const askedAt = performance.now();
  const { signal, modelCalls, patience } = run;
  // An agent that retries by itself must not keep its run waiting off the clock for ever.
  const isGivenUp = modelCalls.isGivenUp(model.alias, patience.outageSeconds);
  const proxied = await proxyModelCall(model, path, request, response, {
    ...(isGivenUp ? { store: patience.store, outageSeconds: 0 } : patience),
    signal,
    record: (call) => run.record(call),
  });
  if (proxied.fatal) run.abandon(proxied.fatal);
  else modelCalls.note(model.alias, askedAt, proxied);
}

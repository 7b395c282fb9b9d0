import type { IncomingMessage, ServerResponse } from "node:http";
import { messageOf } from "../../base/errors.ts";
import { readBounded } from "../../base/system/streams.ts";
import type { Door } from "./door.ts";
import { pastLimit } from "./decide-ending.ts";
import type { Visit } from "./visit.ts";

export interface Guest {
  visit: Visit;
  door: Door;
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
  guests: ReadonlyMap<string, Guest>,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  try {
    const url = new URL(request.url ?? "/", "http://gateway");
    const guest = tokensOf(request, url)
      .map((token) => guests.get(token))
      .find((found) => found && !found.visit.signal.aborted);
    if (!guest) throw new Refusal(401, "Send `Authorization: Bearer TOKEN` of a run under way.");
    await route(guest, url, request, response);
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
  { visit, door }: Guest,
  url: URL,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  const [, area, name, ...rest] = url.pathname.split("/");
  if (area === "tools" && !name) {
    send(response, 200, { tools: door.tools });
  } else if (area === "tools" && name) {
    requirePost(request, response);
    const { result, error } = await door.call(name, await readJson(visit, request));
    const status = door.assignment.tools.includes(name) ? 400 : 404;
    if (error === undefined) send(response, 200, result);
    else send(response, status, { error });
  } else if (area === "mcp") {
    requirePost(request, response);
    const { serveMcp } = await import("./mcp.ts");
    await serveMcp(door, request, response, await readJson(visit, request));
  } else if (area === "models" && name) {
    const model = visit.admission.models.find(({ alias }) => alias === decodeURIComponent(name));
    if (!model) throw new Refusal(403, `The variant does not list ${name} under \`models\`.`);
    const { relayModelCall } = await import("./model-calls.ts");
    url.searchParams.delete("key");
    const path = `/${rest.join("/")}${url.search}`;
    await visit.attend(relayModelCall(visit, model, path, request, response));
  } else {
    throw new Refusal(404, "The gateway serves /tools, /tools/NAME, /mcp and /models/NAME.");
  }
}

function requirePost(request: IncomingMessage, response: ServerResponse): void {
  if (request.method === "POST") return;
  response.setHeader("allow", "POST");
  throw new Refusal(405, "Use POST.");
}

async function readJson(visit: Visit, request: IncomingMessage): Promise<unknown> {
  const { limits } = visit.admission;
  // JSON may spell one byte of an answer with six.
  const body = await readBounded(request, 6 * limits.outputBytes + (1 << 20));
  if (!body) {
    const ending = pastLimit("output", limits);
    visit.stop(ending);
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

import type { IncomingMessage } from "node:http";
import { addAbortSignal } from "node:stream";
import type { Provider } from "../../../../schemas/model.ts";
import {
  isObject,
  listAt,
  memberAt,
  parseJson,
  textAt,
  type JsonObject,
} from "../../../base/data.ts";
import { truncate } from "../../../base/values.ts";
import { apiRoot, type Model } from "../model.ts";

export type AgentRequest =
  | Forwarded
  | { kind: "list"; isSingle: boolean }
  | { kind: "denied"; status: number; reason: string };

export interface Forwarded {
  kind: "forward";
  url: string;
  headers: Record<string, string>;
  body: string;
  /** False for a count of tokens, which is free and names no model. */
  generates: boolean;
  /** The stream ends with a usage event that the agent did not ask for. */
  hidesUsage: boolean;
}

const LARGEST_REQUEST_BYTES = 32 * 1024 * 1024;

const OPENAI_ROUTES = ["chat/completions", "responses", "responses/input_tokens"];
const ROUTES: Record<Provider, string[]> = {
  openai: OPENAI_ROUTES,
  azure: OPENAI_ROUTES,
  "openai-compatible": OPENAI_ROUTES,
  anthropic: ["messages", "messages/count_tokens"],
  google: ["generateContent", "streamGenerateContent", "countTokens"],
};

/** Any other header could choose another account or project, and so provoke a refusal. */
const PASSED_HEADERS = ["anthropic-version", "anthropic-beta", "openai-beta"];

// Tools that the provider runs would be a way out of the sandbox, and `models` a way to another model.
const HOSTED_TOOL =
  /^(web_?(search|fetch)|mcp|code_?(interpreter|execution)|file_?search|google_?(search|maps)|url_?context)/i;
const DROPPED_MEMBERS = ["mcp_servers", "web_search_options", "plugins", "models"];

/** Decides what becomes of an agent's request. Throws only if the agent's connection ends. */
export async function readAgentRequest(
  model: Model,
  path: string,
  request: IncomingMessage,
  signal: AbortSignal,
): Promise<AgentRequest> {
  const text = await readBody(request, signal);
  const [pathname = "", query = ""] = path.split("?");
  const place = pathname.replace(/^\/*(openai\/)?(v1(beta)?\/)?/, "");
  if (request.method === "GET" && [`models`, `models/${model.id}`].includes(place)) {
    return { kind: "list", isSingle: place !== "models" };
  }
  const inPath = /^(?:deployments\/([^/]+)\/|models\/(.+):)(.+)$/.exec(place);
  const route = inPath?.[3] ?? place;
  if (request.method !== "POST" || !ROUTES[model.provider].includes(route)) {
    return denied(404, `The gateway serves only ${ROUTES[model.provider].join(", ")} and models.`);
  }
  if (text === undefined) return denied(413, "The request is larger than 32 MiB.");
  const body = parseJson(text);
  if (!isObject(body)) return denied(400, "The request is not a JSON object.");

  const asked = inPath?.[1] ?? inPath?.[2] ?? textAt(body, "model") ?? "";
  if (withoutPrefix(asked) !== withoutPrefix(model.id)) {
    return denied(400, `This variant may call "${model.id}", not "${truncate(asked, 200)}".`);
  }
  const list = conversationMember(route);
  const turns = list === undefined ? [{}] : listAt(body, list);
  if (turns.length === 0 || !turns.every(isObject)) {
    return denied(400, `The request needs \`${list ?? ""}\`, a list of objects.`);
  }
  const hidesUsage =
    route === "chat/completions" &&
    body.stream === true &&
    memberAt(body, "stream_options.include_usage") !== true;
  return {
    kind: "forward",
    url: upstreamUrl(model, route, new URLSearchParams(query)),
    headers: upstreamHeaders(model, request),
    body: JSON.stringify({
      ...withoutWaysOut(body),
      model: model.provider === "google" ? undefined : model.id,
      ...(hidesUsage && { stream_options: { include_usage: true } }),
    }),
    generates: !/tokens$/i.test(route),
    hidesUsage,
  };
}

function denied(status: number, reason: string): AgentRequest {
  return { kind: "denied", status, reason };
}

function withoutPrefix(id: string): string {
  return id.replace(/^models\//, "");
}

function conversationMember(route: string): string | undefined {
  if (route.endsWith("enerateContent")) return "contents";
  return route === "chat/completions" || route.startsWith("messages") ? "messages" : undefined;
}

/** Undefined if it is too large. */
async function readBody(
  request: IncomingMessage,
  signal: AbortSignal,
): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  for await (const chunk of addAbortSignal(signal, request) as AsyncIterable<Buffer>) {
    size += chunk.length;
    if (size <= LARGEST_REQUEST_BYTES) chunks.push(chunk);
  }
  return size <= LARGEST_REQUEST_BYTES ? Buffer.concat(chunks).toString() : undefined;
}

/** Made of the settings and a listed route. No text of the agent's is in it. */
function upstreamUrl(model: Model, route: string, query: URLSearchParams): string {
  const root = apiRoot(model);
  if (model.provider === "google") {
    const format = query.get("alt") === "sse" ? "?alt=sse" : "";
    return `${root}/models/${withoutPrefix(model.id)}:${route}${format}`;
  }
  if (model.apiVersion === undefined) return `${root}/${route}`;
  const deployment = route === "chat/completions" ? `deployments/${model.id}/` : "";
  return `${root}/${deployment}${route}?api-version=${encodeURIComponent(model.apiVersion)}`;
}

function upstreamHeaders(model: Model, request: IncomingMessage): Record<string, string> {
  const headers: Record<string, string> = { "content-type": "application/json" };
  if (model.provider === "anthropic") headers["anthropic-version"] = "2023-06-01";
  for (const name of PASSED_HEADERS) {
    const value = request.headers[name];
    if (typeof value === "string") headers[name] = value;
  }
  return headers;
}

function withoutWaysOut(body: JsonObject): JsonObject {
  const kept = Object.fromEntries(
    Object.entries(body).filter(([name]) => !DROPPED_MEMBERS.includes(name)),
  );
  if (body.tools === undefined || body.tools === null) return kept;
  const tools = [body.tools].flat().filter((tool) => !isHosted(tool));
  return { ...kept, tools: tools.length > 0 ? tools : undefined };
}

/** Google names a tool's kind by a member, and the others by `type`. */
function isHosted(tool: unknown): boolean {
  const kinds = isObject(tool) ? [textAt(tool, "type") ?? "", ...Object.keys(tool)] : [];
  return kinds.some((kind) => HOSTED_TOOL.test(kind));
}

import type { IncomingMessage } from "node:http";
import { GroundsealError, toFailure } from "../../core/base/errors.ts";
import { ROUTES, type RouteName } from "../../schemas/console/routes.ts";
import { admit } from "./admit.ts";
import type { ConsoleContext } from "./context.ts";
import { HANDLERS } from "./handlers/index.ts";
import { FILES } from "./files.ts";
import { readInput } from "./read-input.ts";
import { statusOf } from "./refusal.ts";
import { jsonReply, type Reply } from "./reply.ts";

type AnyHandler = (input: unknown, context: ConsoleContext) => Promise<unknown>;

export async function answer(
  request: IncomingMessage,
  token: string,
  context: ConsoleContext,
): Promise<Reply> {
  try {
    const url = admit(request, token);
    const name = `${request.method} ${url.pathname}`;
    const file = FILES[name];
    if (file) return await file(token);
    if (!isRoute(name)) throw noSuchRoute(name);
    const input = await readInput(request, url, ROUTES[name].input);
    return jsonReply(await (HANDLERS[name] as AnyHandler)(input, context));
  } catch (error) {
    return failureReply(request, error);
  }
}

function isRoute(name: string): name is RouteName {
  return Object.hasOwn(ROUTES, name);
}

function noSuchRoute(name: string): GroundsealError {
  const hint = "GET /api/openapi.json lists the routes.";
  return new GroundsealError("not-found", `The console has no route ${name}.`, hint);
}

/** A person who opens an old link gets sentences, and a program gets JSON. */
function failureReply({ headers }: IncomingMessage, error: unknown): Reply {
  const [failure, status] = [toFailure(error), statusOf(error)];
  return headers.accept?.startsWith("text/html")
    ? { status, type: "text/plain", body: `${failure.message}\n${failure.hint}\n` }
    : jsonReply({ error: failure }, status);
}

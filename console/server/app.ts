import { readFile } from "node:fs/promises";
import type { RequestListener } from "node:http";
import { getRequestListener, RequestError, type HttpBindings } from "@hono/node-server";
import { Hono } from "hono";
import { GroundsealError } from "../../core/base/errors.ts";
import { packageFile } from "../../core/base/system.ts";
import { ROUTES, type RouteName } from "../../schemas/console/routes.ts";
import type { ConsoleContext } from "./context.ts";
import { foreignAddress, requireAccess } from "./guards.ts";
import { HANDLERS } from "./handlers/index.ts";
import { pageHtml } from "./page.ts";
import { readInput } from "./read-input.ts";
import { failureReply, jsonReply, reply } from "./replies.ts";

type App = Hono<{ Bindings: HttpBindings }>;
type AnyHandler = (input: unknown, context: ConsoleContext) => Promise<unknown>;

export function requestListener(token: string, context: ConsoleContext): RequestListener {
  const app = consoleApp(token, context);
  return (request, response) => {
    const answer = getRequestListener(app.fetch, {
      // The worker in this process calls models with the real `Request` and `Response`.
      overrideGlobalObjects: false,
      autoCleanupIncoming: false,
      errorHandler: (error) =>
        failureReply(request, error instanceof RequestError ? foreignAddress() : error),
    });
    // Until a refused body has been read, its sender does not see the reply.
    void answer(request, response).then(() => request.resume());
  };
}

function consoleApp(token: string, context: ConsoleContext): App {
  // Hono would decode the path, and so take `/%61pi/…`, which the guards see as a page, for the API.
  const app: App = new Hono({ getPath: ({ url }) => new URL(url).pathname });
  app.use(({ env, req }, next) => {
    requireAccess(env.incoming, token);
    // Hono would answer HEAD by doing all the work of GET.
    if (req.method === "HEAD") throw noSuchRoute(req);
    return next();
  });

  app.get("/", () => reply("text/html", pageHtml(token)));
  app.get("/console.js", () => builtFile("console.js", "text/javascript"));
  app.get("/console.css", () => builtFile("console.css", "text/css"));
  app.get("/api/openapi.json", () => builtFile("openapi.json", "application/json"));
  for (const [name, { input }] of Object.entries(ROUTES)) {
    const [method = "", path = ""] = name.split(" ");
    const handle = HANDLERS[name as RouteName] as AnyHandler;
    app.on(method, path, async ({ env, req }) =>
      jsonReply(await handle(await readInput(env.incoming, new URL(req.url), input), context)),
    );
  }

  app.notFound(({ env, req }) => failureReply(env.incoming, noSuchRoute(req)));
  app.onError((error, { env }) => failureReply(env.incoming, error));
  return app;
}

async function builtFile(name: string, type: string): Promise<Response> {
  return reply(type, await readFile(packageFile("dist", "console", name)));
}

function noSuchRoute({ method, path }: { method: string; path: string }): GroundsealError {
  const hint = "GET /api/openapi.json lists the routes.";
  return new GroundsealError("not-found", `The console has no route ${method} ${path}.`, hint);
}

import { onTestFinished } from "vitest";
import { startConsole, type ConsoleOptions } from "../../console/server/start.ts";
import { fromFailure } from "../../core/base/errors.ts";
import type { Signer } from "../../core/base/records/signing.ts";
import type { Workspace } from "../../core/base/workspace/workspace.ts";
import {
  ROUTES,
  type OutputOf,
  type RequestOf,
  type RouteName,
} from "../../schemas/console/routes.ts";

export type TestConsole = Awaited<ReturnType<typeof consoleIn>>;

/**
 * A console in this process, on a free port. Temporal starts at the first call that needs it. It
 * closes when the test ends; in `beforeAll`, pass `{ shared: true }` and call `close` in `afterAll`.
 */
export async function consoleIn(
  { workspace, signer }: { workspace: Workspace; signer?: Signer },
  { shared = false, ...options }: ConsoleOptions & { shared?: boolean } = {},
) {
  const running = await startConsole(workspace, { port: 0, signer, ...options });
  if (!shared) onTestFinished(() => running.close());

  /** Throws the server's failure as a GroundsealError, and checks the output against its schema. */
  async function call<Name extends RouteName>(name: Name, input: RequestOf<Name>) {
    const [method, path] = name.split(" ");
    const given = Object.entries(input).filter(([, value]) => value !== undefined);
    const query = new URLSearchParams(given.map(([key, value]) => [key, String(value)]));
    const response = await fetch(`${running.origin}${path}${method === "GET" ? `?${query}` : ""}`, {
      method,
      headers: { authorization: `Bearer ${running.token}`, "content-type": "application/json" },
      body: method === "GET" ? undefined : JSON.stringify(input),
    });
    const body: any = await response.json();
    if (!response.ok) throw fromFailure(body.error);
    return ROUTES[name].output.parse(body) as OutputOf<Name>;
  }
  return { ...running, call };
}

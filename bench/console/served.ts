import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createInterface } from "node:readline";
import type { OutputOf, RequestOf, RouteName } from "../../schemas/console/routes.ts";
import type { BenchWorkspace } from "../workspace.ts";

export type Read = <Name extends RouteName & `GET ${string}`>(
  name: Name,
  input: RequestOf<Name>,
) => Promise<OutputOf<Name>>;

export interface Served {
  read: Read;
  resolve(decided: RequestOf<"POST /api/disputes/resolve">): Promise<void>;
  peakMebibytes(): Promise<number>;
  stop(): Promise<void>;
}

/** Runs the built `serve`, and returns once its worker is up. */
export async function serve({ groundseal }: BenchWorkspace): Promise<Served> {
  const { command, ...options } = groundseal("serve", "--port", "0");
  const [program, ...args] = command;
  const child = spawn(program, args, options);
  const exited = once(child, "exit");
  for await (const line of createInterface(child.stderr)) if (/worker is up/.test(line)) break;
  child.stderr.resume();
  const link = new URL(String(child.stdout.read()).trim());
  const headers = { authorization: `Bearer ${link.searchParams.get("token")}` };

  return {
    async read(name, input) {
      const query = Object.entries(input).map(([key, value]): [string, string] => [
        key,
        String(value),
      ]);
      const path = `${name.replace("GET ", "")}?${new URLSearchParams(query).toString()}`;
      const response = await fetch(new URL(path, link), { headers });
      if (!response.ok) throw new Error(`${name} failed: ${await response.text()}`);
      return response.json() as Promise<OutputOf<typeof name>>;
    },
    async resolve(decided) {
      const response = await fetch(new URL("/api/disputes/resolve", link), {
        method: "POST",
        headers: { ...headers, origin: link.origin, "content-type": "application/json" },
        body: JSON.stringify(decided),
      });
      if (!response.ok) throw new Error(`Resolving failed: ${await response.text()}`);
      await response.json();
    },
    async peakMebibytes() {
      const status = await readFile(`/proc/${child.pid}/status`, "utf8");
      return Number(/VmHWM:\s*(\d+)/.exec(status)?.[1]) / 1024;
    },
    async stop() {
      child.kill();
      await exited;
    },
  };
}

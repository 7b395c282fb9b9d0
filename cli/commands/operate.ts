import { InvalidArgumentError, Option, type Command } from "commander";
import type { Queue } from "../../schemas/pipeline.ts";
import type { Address } from "../../temporal/monitoring/endpoints.ts";
import { examples, lazily, portNumber, positiveInteger } from "../definition.ts";

const QUEUES: readonly Queue[] = ["agents", "grading", "tree"];
const MOST_SLOTS = 500;
const LAST_PORT = 65_535;

export function addServe(program: Command): void {
  program
    .command("serve")
    .description("serve the review console, and do the pipeline's work until stopped")
    .option("--port <number>", "the port to listen on (default: 7417, or a free one)", portNumber)
    .addHelpText("after", examples("serve", "serve --port 8080 --key ~/.ssh/id_ed25519"))
    .action(lazily(() => import("../actions/serve.ts")));
}

export function addMcp(program: Command): void {
  program
    .command("mcp")
    .description("let an assistant read status, disputes, results and traces, by MCP on stdio")
    .addHelpText("after", examples("-C ~/benchmarks mcp"))
    .action(lazily(() => import("../actions/mcp.ts")));
}

export function addWorker(program: Command): void {
  program
    .command("worker")
    .description("do a workspace's pipeline work until stopped")
    .option(
      "--queues <names>",
      "agents, grading or tree, with commas (default: all it can)",
      queues,
    )
    .option("--workspace <id>", "work without a checkout, with this folder as a cache", workspaceId)
    .option("--slots <count>", "the runs under way at once (default: `concurrency`)", slots)
    .option(
      "--monitor <[host:]port>",
      "serve health and metrics (default host: 127.0.0.1)",
      address,
    )
    .addHelpText(
      "after",
      examples(
        "worker",
        "worker --monitor 9464",
        "-C /var/cache/groundseal worker --workspace ID --queues agents --slots 5",
      ),
    )
    .action(lazily(() => import("../actions/worker.ts")));
}

function address(text: string): Address {
  const [, ipv6, name, port] = /^(?:(?:\[([\da-f:.]+)\]|([\w.-]+))?:)?(\d{1,5})$/i.exec(text) ?? [];
  if (Number(port) <= LAST_PORT) return { host: ipv6 ?? name ?? "127.0.0.1", port: Number(port) };
  throw new InvalidArgumentError("It must be PORT or HOST:PORT, such as 9464 or [::1]:9464.");
}

export function addStoreMove(program: Command): void {
  program
    .command("store")
    .description("look after the store of runs, grades and snapshots")
    .command("move")
    .description("copy the local store into the one that GROUNDSEAL_STORE_URL or store.url names")
    .addHelpText("after", examples("store move"))
    .action(lazily(() => import("../actions/store-move.ts")));
}

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("show what is installed, missing and configured, and try each remote environment")
    .option("--store", "instead, check everything in the store against its hash")
    .addOption(
      new Option(
        "--model <names...>",
        "instead, have each model use a tool, for a few cents",
      ).conflicts("store"),
    )
    .addHelpText(
      "after",
      examples("doctor", "doctor --model claude", "doctor --store", "doctor --json"),
    )
    .action(
      lazily(({ store, model }) => {
        if (model) return import("../actions/doctor-model.ts");
        return store ? import("../actions/doctor-store.ts") : import("../actions/doctor.ts");
      }),
    );
}

function queues(text: string): Queue[] {
  const names = text.split(",").map((name) => name.trim());
  const known = QUEUES.filter((queue) => names.includes(queue));
  if (known.length === new Set(names).size) return known;
  throw new InvalidArgumentError(`The queues are ${QUEUES.join(", ")}.`);
}

function workspaceId(text: string): string {
  if (/^[\w-]{1,100}$/.test(text.trim())) return text.trim();
  throw new InvalidArgumentError("It must be the text of the workspace's .groundseal-id file.");
}

function slots(text: string): number {
  const count = positiveInteger(text);
  if (count <= MOST_SLOTS) return count;
  throw new InvalidArgumentError(`It must be at most ${MOST_SLOTS}.`);
}

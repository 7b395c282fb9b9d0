import { join } from "node:path";
import { simulatorTraits, type SimulatorSettings } from "../../../schemas/engines/simulator.ts";
import {
  chooseLauncher,
  fillRunFolder,
  resolveMounts,
  withTemporaryFolder,
  type CodeFile,
  type Launched,
} from "../../base/sandbox.ts";
import { serverFiles, type Conditions } from "../../dataset/cases.ts";
import { GroundsealError } from "../../base/errors.ts";
import { refuseStoreSecret } from "../../base/store.ts";
import type { Snapshot } from "../../dataset/integrity.ts";
import { definitionPath, readSettings, type Workspace } from "../../base/workspace.ts";
import { unusable } from "../engine/unusable.ts";

/** All that it takes to start one environment's server for one task. */
export interface Server extends Pick<Conditions, "environment" | "clock" | "queryLimits"> {
  workspace: Workspace;
  snapshot: Snapshot;
  settings: SimulatorSettings;
}

export interface ServerProcess extends Launched {
  secrets: Record<string, string>;
}

/** They are copied for every run. */
const MAX_FILES = 2000;
const MAX_BYTES = 256 << 20;
const TOO_MUCH = "the server's files are past the limit of 2,000 files or 256 MiB; narrow `files`";

export function invalid(server: Server, message: string): GroundsealError {
  return unusable({ path: definitionPath(server.snapshot.dataset, server.environment), message });
}

/** Starts the server in a clean copy of its files, confined as a command variant is. */
export async function withProcess<Result>(
  server: Server,
  work: (process: ServerProcess) => Promise<Result>,
): Promise<Result> {
  const { workspace, settings, clock } = server;
  const secrets = readSecrets(server);
  const env = {
    ...{ LANG: "C.UTF-8", TZ: "UTC", ...settings.env, ...secrets },
    ...(clock !== undefined && { GROUNDSEAL_CLOCK: clock }),
  };
  const mounts = await resolveMounts(
    { workspace, folder: workspace.root, invalid: (_place, message) => invalid(server, message) },
    settings.mounts,
  );
  const launcher = await chooseLauncher(
    { workspace, settings: await readSettings(workspace) },
    mounts,
  );
  return withTemporaryFolder(async (temporary) => {
    const folder = fillRunFolder(join(temporary, "run"), await readFiles(server), mounts);
    // It has no business with the gateway.
    const route = await launcher({ url: "", accept: (connection) => connection.destroy() });
    let launched: Launched | undefined;
    try {
      const { command } = settings;
      launched = route.launch({ command, folder, env, stdio: ["pipe", "pipe", "pipe"] });
      return await work({ ...launched, secrets });
    } finally {
      if (launched) await stop(launched);
      route.release();
    }
  });
}

async function stop({ child, exit }: Launched): Promise<void> {
  child.kill("SIGKILL");
  for (const stream of [child.stdin, child.stdout, child.stderr]) stream?.destroy();
  await exit.catch(() => undefined);
}

async function readFiles(server: Server): Promise<CodeFile[]> {
  const { snapshot, environment, settings } = server;
  for (const pattern of settings.files ?? []) {
    if (serverFiles(snapshot, environment, [pattern]).size > 0) continue;
    throw invalid(server, `files: ${pattern} matches no file outside cases/, briefs/ and hidden/`);
  }
  const paths = [...serverFiles(snapshot, environment, simulatorTraits(settings).files).keys()];
  if (paths.length > MAX_FILES) throw invalid(server, TOO_MUCH);
  const files: CodeFile[] = [];
  let size = 0;
  for (const path of paths) {
    const chunks: Uint8Array[] = [];
    for await (const chunk of snapshot.stream(`${environment}/${path}`)) {
      if ((size += chunk.length) > MAX_BYTES) throw invalid(server, TOO_MUCH);
      chunks.push(chunk);
    }
    const bytes = Buffer.concat(chunks);
    // No hash covers a file's mode, so its bytes decide.
    const start = bytes.toString("latin1", 0, 4);
    files.push({ path, bytes, isExecutable: start.startsWith("#!") || start === "\x7fELF" });
  }
  return files;
}

function readSecrets(server: Server): Record<string, string> {
  const entries = server.settings.secrets.map((name) => {
    refuseStoreSecret(name, definitionPath(server.snapshot.dataset, server.environment));
    const value = process.env[name];
    if (value) return [name, value] as const;
    throw new GroundsealError(
      "usage",
      `${definitionPath(server.snapshot.dataset, server.environment)} needs the environment variable ${name}, which is not set.`,
      "Set it where the simulator is started.",
    );
  });
  return Object.fromEntries(entries);
}

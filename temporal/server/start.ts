import { existsSync } from "node:fs";
import { GroundsealError } from "../../core/base/errors.ts";
import type { TemporalOptions } from "../session.ts";
import { moveDatabase, prepareDatabase, removeDatabase } from "./database.ts";
import type { ServerFiles } from "./files.ts";
import { findOrInstallBinary } from "./install.ts";
import { launch, type Launch } from "./launch.ts";
import { freePort } from "./ports.ts";

type Started = Launch & { port: number };

const PORT_TAKEN = /address already in use|can't set .* port/i;
const ATTEMPTS = 4;

/** Starts a server, on `port` if given. Its file holds only progress, so a bad one is set aside. */
export async function startServer(
  files: ServerFiles,
  options: TemporalOptions,
  port?: number,
): Promise<{ pid: number; port: number }> {
  const binary = await findOrInstallBinary(options);
  const start = (): Promise<Started> => launchOnFreePorts(binary, files, port);
  const hadDatabase = existsSync(files.database);

  let started = await start();
  if (started.kind === "failed" && hadDatabase && !PORT_TAKEN.test(started.cause)) {
    options.log.warn({ cause: started.cause }, "Trying Temporal with a new file");
    const aside = `${files.database}.set-aside`;
    moveDatabase(files.database, aside);
    started = await start();
    // If a new file does no better, the old one was not at fault.
    if (started.kind === "failed") moveDatabase(aside, files.database);
    else options.onNotice(`Temporal could not use its file, now ${aside}. No approval is lost.`);
  }
  if (started.kind === "ready") return started;
  throw new GroundsealError(
    "temporal-unavailable",
    `The local Temporal server (${binary}) did not start: ${started.cause}.`,
    `Its output is in ${files.output}. \`groundseal doctor\` shows where the program comes from.`,
  );
}

/** Tries again if another program takes a port just before the server does, or kills the server. */
async function launchOnFreePorts(
  binary: string,
  files: ServerFiles,
  fixedPort: number | undefined,
): Promise<Started> {
  const isNew = !existsSync(files.database);
  for (let attempt = 1; ; attempt++) {
    const port = fixedPort ?? (await freePort());
    if (!prepareDatabase(files.database)) return { kind: "failed", cause: "a damaged file", port };
    const result = await launch(binary, files, port);
    if (result.kind === "ready") return { ...result, port };
    if (isNew) removeDatabase(files.database);
    const mayPass = PORT_TAKEN.test(result.cause) || /SIGKILL|SIGTERM/.test(result.cause);
    if (!mayPass || attempt === ATTEMPTS) return { ...result, port };
  }
}

import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import { GroundsealError, systemCodeOf } from "../../core/base/errors.ts";
import { findSigner, type Signer, type SignerOptions } from "../../core/base/records.ts";
import { remembering, type Workspace } from "../../core/base/workspace.ts";
import { linkOnDemand, standingLink } from "../../temporal/link-source.ts";
import { openPipeline } from "../../temporal/pipeline.ts";
import { trackActivity } from "./activity.ts";
import { requestListener } from "./app.ts";
import { openBackground } from "./background.ts";
import type { ConsoleContext } from "./context.ts";
import { rememberIn } from "./remember.ts";
import { shownDatasets } from "./shown-datasets.ts";
import { takingTurns } from "./take-turns.ts";

/** A browser keeps half-written text by origin, so the port stays the same where it can. */
const DEFAULT_PORT = 7417;
const ANY_PORT = 0;

export interface ConsoleOptions extends SignerOptions {
  /** By default 7417, or a free one if that is taken. 0 asks for a free one. */
  port?: number;
  /** By default, git's `user.email` with the key that the commands would use. */
  signer?: Signer;
  /** Starts Temporal and a worker at once, for commands to attach to. Else, when first needed. */
  keepsWorker?: boolean;
  onNotice?: (text: string) => void;
  /** Called when the worker that it keeps is up. */
  onStanding?: () => void;
}

export interface RunningConsole {
  /** The link to open. Whoever has it can sign. */
  url: string;
  origin: string;
  token: string;
  close(): Promise<void>;
}

export async function startConsole(
  opened: Workspace,
  options: ConsoleOptions = {},
): Promise<RunningConsole> {
  const workspace = takingTurns(opened);
  const server = createServer();
  const origin = await listen(server, options.port);
  const token = randomBytes(32).toString("base64url");
  const { activity, listener } = trackActivity(options);
  const links = (options.keepsWorker ? standingLink : linkOnDemand)(workspace, listener);
  const pipeline = openPipeline(workspace, listener, links);
  const context: ConsoleContext = {
    // The pipeline keeps the plain one, so a checkpoint is signed on a reading from nothing.
    workspace: remembering(workspace),
    pipeline,
    activity,
    signer: async () => options.signer ?? findSigner(workspace, options),
    remember: rememberIn(workspace),
    background: openBackground(workspace),
    shown: shownDatasets(),
  };
  server.on("request", requestListener(token, context));
  return {
    url: `${origin}/?token=${token}`,
    origin,
    token,
    async close() {
      server.close();
      server.closeAllConnections();
      await pipeline.close();
    },
  };
}

/** Listens on loopback only, and returns the origin. */
async function listen(server: Server, port: number | undefined): Promise<string> {
  for (const candidate of port === undefined ? [DEFAULT_PORT, ANY_PORT] : [port]) {
    try {
      await once(server.listen(candidate, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    } catch (error) {
      if (!["EADDRINUSE", "EACCES"].includes(systemCodeOf(error) ?? "")) throw error;
    }
  }
  throw new GroundsealError(
    "io-failed",
    `The console cannot listen on port ${port ?? DEFAULT_PORT}: it is in use or reserved.`,
    "Choose another with --port, or leave that out.",
  );
}

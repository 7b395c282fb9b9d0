import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type Server } from "node:http";
import type { AddressInfo } from "node:net";
import pLimit from "p-limit";
import type { CasesServed } from "../../../schemas/outside.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { readingOnce, readSettings, type Workspace } from "../../base/workspace.ts";
import type { VerifyOptions } from "../../dataset/integrity.ts";
import { requireFingerprinted } from "../../environments/fingerprints.ts";
import { openPinned, suiteTools } from "../../grading/grades.ts";
import { judgeDoubts } from "../../grading/judges.ts";
import { largestBody, openOutsideRuns, type OutsideAgent } from "../../running/runs.ts";
import { handlersOf } from "./handlers.ts";
import { listenerOf, PREFIX } from "./routes.ts";

export interface ServeCasesOptions extends VerifyOptions, OutsideAgent {
  /** On 127.0.0.1. By default, a free one. */
  port?: number;
}

export interface CaseServer {
  served: CasesServed;
  /** The runs that are still open count as the agent's failures. */
  close(): Promise<void>;
}

/** Verifies a pinned dataset, and then lets an outside harness make its runs. */
export async function serveCases(
  opened: Workspace,
  reference: string,
  options: ServeCasesOptions,
): Promise<CaseServer> {
  const dataset = await openPinned(opened, reference, options);
  await requireFingerprinted(opened, dataset);
  const { name, plan, snapshot } = dataset;
  const cautions = await judgeDoubts(opened, dataset, options.signers);
  const { concurrency } = await readSettings(opened);

  const server = createServer();
  // Closing an idle connection would race with the harness's next request on it.
  server.keepAliveTimeout = 0;
  const origin = await listen(server, options.port ?? 0);
  const runs = await openOutsideRuns(opened, dataset, { ...options, taskTools: suiteTools }).catch(
    (error: unknown) => {
      server.close();
      throw error;
    },
  );
  const head = {
    version: 1 as const,
    dataset: name,
    hash: snapshot.hash,
    pinnedVersion: snapshot.pin.version,
    variant: runs.variant,
    rounds: plan.rounds,
  };
  // All of the runs are graded by one judge, whatever is edited in the meantime.
  const workspace = readingOnce(opened);
  const turns = pLimit(concurrency);
  const scoring = { workspace, dataset, variantHash: runs.variant.hash, turns };
  const token = randomBytes(24).toString("hex");
  server.on(
    "request",
    listenerOf(handlersOf(runs, scoring, head), token, largestBody(plan.limits)),
  );

  return {
    served: { ...head, url: `${origin}${PREFIX}`, token, cautions },
    async close() {
      server.close();
      server.closeAllConnections();
      await runs.close();
      // This last turn comes once the others have ended, so verdicts that were paid for are kept.
      turns.clearQueue();
      turns.concurrency = 1;
      await turns(() => undefined);
    },
  };
}

async function listen(server: Server, port: number): Promise<string> {
  try {
    await once(server.listen(port, "127.0.0.1"), "listening");
  } catch (error) {
    const message = `The cases cannot be served on port ${port}: ${messageOf(error)}`;
    throw new GroundsealError("io-failed", message, "Choose another --port, or leave that out.");
  }
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
}

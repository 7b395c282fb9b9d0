import { setTimeout as sleep } from "node:timers/promises";
import { readRecords, type Signer } from "../../../core/base/records.ts";
import {
  diffDatasets,
  situationOf,
  type CheckpointKind,
  type Situation,
} from "../../../core/pipeline/certifying.ts";
import { whileUnattended } from "../../../core/pipeline/work.ts";
import type { CHECKPOINT_ROUTES } from "../../../schemas/console/checkpoints.ts";
import { certificateView } from "../checkpoints/certificate-view.ts";
import { planView } from "../checkpoints/plan-view.ts";
import { pushView } from "../checkpoints/push-view.ts";
import { requireClaims } from "../checkpoints/shown-claims.ts";
import type { ConsoleContext, Handlers } from "../context.ts";
import { factsOf } from "./facts.ts";

const POLL_MILLISECONDS = 200;

export const checkpointHandlers: Handlers<keyof typeof CHECKPOINT_ROUTES> = {
  "GET /api/checkpoint/plan": ({ dataset }, context) =>
    rememberView(context, dataset, "plan", (situation) => planView(context.workspace, situation)),

  "GET /api/checkpoint/certificate": ({ dataset, environment }, context) =>
    rememberView(context, dataset, `certificate ${environment}`, (situation) =>
      certificateView(context.workspace, situation, environment),
    ),

  // It rests on git's branches and remotes too, so it is never remembered.
  "GET /api/checkpoint/push": async ({ dataset, ...destination }, context) =>
    pushView(context.workspace, await look(context, dataset), destination),

  async "GET /api/checkpoint/changes"({ dataset, since }, context) {
    const before = context.shown.find(since);
    if (!before) return { kind: "unknown" };
    return { kind: "known", diff: diffDatasets(before, (await look(context, dataset)).dataset) };
  },

  "POST /api/approve-plan": ({ dataset, expect, claims }, context) =>
    untilRecorded(context, { dataset, kind: "plan" }, (signer) =>
      context.pipeline.approvePlan(dataset, { signer, expect, confirm: requireClaims(claims) }),
    ),

  "POST /api/certify": ({ dataset, claims, ...request }, context) =>
    untilRecorded(context, { dataset, kind: "certificate" }, (signer) =>
      context.pipeline.certify(dataset, { ...request, signer, confirm: requireClaims(claims) }),
    ),

  "POST /api/reject": ({ dataset, ...request }, context) =>
    untilRecorded(context, { dataset, kind: "rejection" }, (signer) =>
      context.pipeline.reject(dataset, { ...request, signer }),
    ),

  async "POST /api/approve-push"({ dataset, claims, ...request }, context) {
    const signing = { signer: await context.signer(), confirm: requireClaims(claims) };
    const pushing = whileUnattended(context.workspace, dataset, () =>
      context.pipeline.approvePush(dataset, { ...request, ...signing }),
    );
    // Its failure is the reply, and the dataset's standing keeps it.
    context.background.follow(dataset, Promise.allSettled([pushing]));
    return { publication: (await pushing).publication };
  },
};

async function rememberView<View>(
  context: ConsoleContext,
  dataset: string,
  name: string,
  viewOf: (situation: Situation) => Promise<View>,
): Promise<View> {
  const { situation, view } = await context.remember(dataset, `checkpoint:${name}`, async () => {
    const situation = await look(context, dataset);
    return { situation, view: await viewOf(situation) };
  });
  context.shown.note(situation.dataset);
  return view;
}

async function look(context: ConsoleContext, dataset: string): Promise<Situation> {
  const situation = await context.remember(dataset, "checkpoint:situation", async () =>
    situationOf(await factsOf(context, dataset)),
  );
  context.shown.note(situation.dataset);
  return situation;
}

/**
 * A signature can start hours of work. This waits only until it is on the record: a failure before
 * that is thrown, and one after it is kept for the page.
 */
async function untilRecorded(
  context: ConsoleContext,
  { dataset, kind }: { dataset: string; kind: CheckpointKind },
  sign: (signer: Signer) => Promise<unknown>,
): Promise<Record<string, never>> {
  const signer = await context.signer();
  async function countSigned(): Promise<number> {
    const { statements } = await readRecords(context.workspace, dataset);
    return statements.filter((it) => it.kind === kind && it.signer === signer.name).length;
  }

  const before = await countSigned();
  const work = whileUnattended(context.workspace, dataset, () => sign(signer));
  const ended = work.then(
    () => true,
    () => true,
  );
  context.background.follow(dataset, ended);
  for (;;) {
    const hasEnded = await Promise.race([ended, sleep(POLL_MILLISECONDS, false, { ref: false })]);
    if ((await countSigned()) > before) break;
    if (hasEnded) return work.then(() => ({}));
  }
  context.background.follow(dataset, work);
  return {};
}

// Carries a dataset to its next wait: in this process where that is enough, and else by its workflow.
import { fromFailure } from "../core/base/errors.ts";
import { getJson, putJson } from "../core/base/store.ts";
import { sum } from "../core/base/values.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { keepSnapshot } from "../core/dataset/integrity.ts";
import {
  currentFacts,
  deriveStanding,
  finishSubmissions,
  gatherFacts,
  submitStatement,
  type CheckpointKind,
  type Situation,
} from "../core/pipeline/certifying.ts";
import { Grading } from "../schemas/grading.ts";
import type { Outcome } from "../schemas/outcome.ts";
import type { Reply, SignedText } from "../schemas/pipeline.ts";
import { Publication } from "../schemas/publication.ts";
import type { Destination } from "../schemas/standing.ts";
import type { Link, Listener } from "./link.ts";
import { withRunProgress } from "./run-progress.ts";
import { advanceWithoutServer, hasNoServer } from "./without-server.ts";

export interface PipelineSetting {
  workspace: Workspace;
  listener: Listener;
  connect: () => Promise<Link>;
}

interface SignedCheckpoint {
  kind: CheckpointKind;
  signed: SignedText;
  destination?: Destination;
}

/** Records the signature, if there is one, and does all the work that is then due. */
export async function advance(
  setting: PipelineSetting,
  situation: Situation,
  signature?: SignedCheckpoint,
): Promise<Outcome> {
  const { workspace, listener } = setting;
  const { dataset, stage, environments } = situation.standing;
  const asksForRuns = signature === undefined || signature.kind === "plan";
  if (asksForRuns) await (await workspace.store()).liftCancellation(dataset);
  const mayRun = stage !== "plan" || signature?.kind === "plan";
  const total = mayRun ? sum(environments.map(({ missingRuns }) => missingRuns)) : 0;
  if (total === 0)
    return outcomeOf(workspace, situation, await send(setting, situation, signature));
  // A rejection of the plan stops the runs, and the outcome shows it.
  const isStopExplained = async (): Promise<boolean> =>
    deriveStanding(await currentFacts(workspace, dataset)).stage === "plan";
  const { value } = await withRunProgress(
    workspace,
    { dataset, total, isStopExplained },
    listener,
    () => send(setting, situation, signature, true),
  );
  return outcomeOf(workspace, situation, value);
}

async function send(
  setting: PipelineSetting,
  situation: Situation,
  signature?: SignedCheckpoint,
  isQuiet = false,
): Promise<Reply> {
  const { workspace, listener } = setting;
  // A certificate or a rejection need not wait for work that another process is doing.
  const isAside = signature?.kind === "certificate" || signature?.kind === "rejection";
  const { dataset } = situation;
  await finishSubmissions(workspace, dataset.name);
  if (!signature || !(await hasNoServer(workspace)))
    return sendToWorkflow(setting, situation, signature, { isAside, isQuiet });

  await keepSnapshot(await workspace.store(), dataset.snapshot);
  await submitStatement(workspace, { dataset: dataset.name, ...signature });
  const reply = await advanceWithoutServer(workspace, situation, { ...listener, isAside });
  return reply ?? sendToWorkflow(setting, situation, undefined, { isAside, isQuiet });
}

async function sendToWorkflow(
  { workspace, connect }: PipelineSetting,
  { dataset, standing }: Situation,
  signature: SignedCheckpoint | undefined,
  { isAside, isQuiet }: { isAside: boolean; isQuiet: boolean },
): Promise<Reply> {
  const store = await workspace.store();
  const [link, { sendUpdate }, messages] = await Promise.all([
    connect(),
    import("./send.ts"),
    import("../workflows/messages.ts"),
    keepSnapshot(store, dataset.snapshot),
  ]);
  const target = { dataset: dataset.name, version: standing.version };
  const request = { snapshot: standing.hash, waits: (await link.tryToWork()) || !isAside };
  const reply = signature
    ? sendUpdate(link, workspace, target, messages.CHECKPOINTS[signature.kind], {
        ...request,
        statement: await putJson(store, signature.signed),
        destination: signature.destination,
      })
    : sendUpdate(link, workspace, target, messages.advance, request);
  return link.seeThrough(reply, { isQuiet });
}

async function outcomeOf(
  workspace: Workspace,
  { dataset }: Situation,
  reply: Reply,
): Promise<Outcome> {
  if (reply.failure) throw fromFailure(reply.failure);
  const store = await workspace.store();
  const gradings = await Promise.all(reply.gradings.map((hash) => getJson(store, hash, Grading)));
  const mayHaveChanged = dataset.environments.some(({ briefs }) => briefs.length > 0);
  const facts = mayHaveChanged
    ? currentFacts(workspace, dataset.name)
    : gatherFacts(workspace, dataset);
  return {
    ...deriveStanding(await facts),
    flips: gradings.flatMap(({ flips }) => flips),
    ...(reply.publication && { publication: await getJson(store, reply.publication, Publication) }),
  };
}

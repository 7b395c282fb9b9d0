import { condition, continueAsNew, setHandler, workflowInfo } from "@temporalio/workflow";
import type { DatasetVersion } from "../schemas/pipeline.ts";
import { activities } from "./activities.ts";
import { CertificationState } from "./certification-state.ts";
import { advance, CHECKPOINTS, overview, validateRequest, validateSignature } from "./messages.ts";

/**
 *     plan ─①─ draft ─ run ─ judge ─ grade ─ audit ─ council ─②─ all environments ─③─ pinned
 *              └─────── a child for each environment ───────┘
 *
 * The numbers are checkpoints, which only a signature passes. The stage is derived from the records
 * at every step, so this workflow can be lost and started again at any time.
 */
export async function certification(target: DatasetVersion): Promise<void> {
  const state = new CertificationState(target.dataset);
  const { inbox, children } = state;

  setHandler(overview, () => ({ stage: state.stage, workingOn: children.workingOn() }));
  setHandler(advance, (request) => inbox.receive(request), { validator: validateRequest });
  for (const kind of ["plan", "certificate", "pin", "rejection"] as const) {
    setHandler(CHECKPOINTS[kind], (signature) => inbox.receiveSigned(kind, signature), {
      validator: validateSignature,
    });
  }

  for (;;) {
    const childrenHaveNews = children.watch();
    await condition(() => inbox.hasNews() || childrenHaveNews());
    await step(state).catch((error: unknown) => state.noteFailure(error));
    if (children.areBusy()) continue;

    const reply = state.takeReply();
    await inbox.reply(reply);
    if (inbox.hasNews()) continue;
    if (state.stage === "pinned" && !reply.failure) return;
    if (workflowInfo().continueAsNewSuggested) await continueAsNew<typeof certification>(target);
  }
}

/** Finds the dataset's place in the diagram, and starts what is due there. */
async function step(state: CertificationState): Promise<void> {
  const { request, ref } = await state.takeNews();
  const work = await activities.findPendingWork(ref);
  state.stage = work.stage;

  // Before ①, nothing is done. From then on each environment is carried to ②, where people decide.
  const unfinished = work.stage === "plan" ? [] : work.unfinished;
  state.children.assign({ ...work, unfinished }, request);
  // After ③, the pin is committed and pushed.
  if (work.stage === "pinned") state.note(await activities.push(ref));
}

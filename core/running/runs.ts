// Variants, and their runs against a dataset.
export type { Agent } from "./agents/agent.ts";
export { loadAgents } from "./agents/load.ts";
export type { Ending } from "./gateway/ending.ts";
export { openGateway } from "./gateway/gateway.ts";
export { largestBody } from "./gateway/routes.ts";
export type { AgentSession, FinishedRun, Gateway, TaskTool, ToolReply } from "./gateway/session.ts";
export { countAbandonedRuns } from "./runs/abandoned.ts";
export {
  emptySlots,
  planBatches,
  prepareSlots,
  requireAccess,
  shrinkingBatches,
} from "./runs/batches.ts";
export { isOverBudget, isSpent, readSpend } from "./runs/budget.ts";
export { cancelRuns } from "./runs/cancel.ts";
export {
  countedStore,
  countedVariants,
  unreadableCaution,
  unreadableVariants,
} from "./runs/counted.ts";
export { elsewhereCautions, runsFromElsewhere } from "./runs/elsewhere.ts";
export { estimateRuns } from "./runs/estimate.ts";
export { costOfSteps } from "./runs/fill-slot.ts";
export { openHarness, type Attempt, type TaskTools } from "./runs/harness.ts";
export {
  attemptedRun,
  derivedRun,
  importedVariant,
  makeRun,
  hasUnseenCost,
} from "./runs/identity.ts";
export { Intake } from "./runs/intake.ts";
export { openOutsideRuns, type OutsideRuns } from "./runs/outside-runs.ts";
export type { OutsideAgent } from "./runs/outside-variant.ts";
export { describeSpend, measureProgress, showProgress, type Progress } from "./runs/progress.ts";
export { openRunner, type Runner } from "./runs/runner.ts";
export { agentsFor, loadedSetup, loadOrdered, type OrderSetup } from "./runs/variants.ts";
export { servingOf } from "./models/serving.ts";

import type { Handlers } from "../context.ts";
import { checkpointHandlers } from "./checkpoints.ts";
import { resultHandlers } from "./results.ts";
import { runHandlers } from "./runs.ts";
import { disputeHandlers } from "./disputes.ts";
import { pipelineHandlers } from "./pipeline.ts";
import { sessionHandlers } from "./session.ts";

export const HANDLERS: Handlers = {
  ...sessionHandlers,
  ...pipelineHandlers,
  ...checkpointHandlers,
  ...runHandlers,
  ...resultHandlers,
  ...disputeHandlers,
};

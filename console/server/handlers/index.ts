import type { Handlers } from "../context.ts";
import { resultHandlers } from "./results.ts";
import { runHandlers } from "./runs.ts";
import { disputeHandlers } from "./disputes.ts";
import { sessionHandlers } from "./session.ts";

export const HANDLERS: Handlers = {
  ...sessionHandlers,
  ...runHandlers,
  ...resultHandlers,
  ...disputeHandlers,
};

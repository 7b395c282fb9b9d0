// Calling a model, and paying for the call.
export type { CallOutcome, ModelRequest, Sampling } from "./models/call.ts";
export { callAndCharge } from "./models/charged-call.ts";
export { opening, type Tool, type ToolOutcome } from "./models/conversation.ts";
export { diagnoseModels } from "./models/diagnose.ts";
export type { Outage } from "./models/failure.ts";
export { modelIdentity, modelNamed, requireKey, type Model } from "./models/model.ts";
export { costOfCall } from "./models/record.ts";
export { runToolLoop, type LoopEnd } from "./models/tool-loop.ts";

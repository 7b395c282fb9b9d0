import type { Reasoning } from "../../../../schemas/model.ts";
import type { PromptVersion } from "../../../../schemas/primitives.ts";
import { ModelVariantFile } from "../../../../schemas/variant.ts";
import type { AgentSession } from "../../gateway/session.ts";
import type { Sampling } from "../../models/call-options.ts";
import { prepareCalls } from "../../models/call.ts";
import { callPatiently } from "../../models/charged-call.ts";
import { modelIdentity, reasoningOf, silenceLimitSeconds, type Model } from "../../models/model.ts";
import { runToolLoop, type LoopEnd } from "../../models/tool-loop.ts";
import { contentKey } from "../../../base/data.ts";
import { plural } from "../../../base/values.ts";
import { outageFault, type Ending, type FailureCause } from "../../gateway/ending.ts";
import type { Agent } from "../agent.ts";
import { hashedVariant, type VariantSource } from "../source.ts";
import { decodeText, NOT_UNICODE } from "../../../base/workspace.ts";
import { readNamedFile } from "../code-files.ts";
import { presentTask, systemPrompt } from "./model-prompt.ts";

const DEFAULT_MAX_STEPS = 60;
/** A provider that is silent for this share of a run's time has left the agent no chance. */
const SILENT_SHARE = 0.8;

export interface ModelAgentSpec extends Sampling, Reasoning {
  name: string;
  model: Model;
  family?: string;
  /** The text of the system prompt. */
  prompt?: string;
  promptVersion?: PromptVersion;
  maxSteps?: number;
}

export function loadModel(source: VariantSource): Agent {
  const file = source.read(ModelVariantFile);
  const { model, prompt, family, temperature, maxOutputTokens, maxSteps, datasets } = file;
  const agent = modelAgent({
    name: source.name,
    model: source.model(model, ["model"]),
    prompt: prompt === undefined ? undefined : readPrompt(source, prompt),
    promptVersion: file.promptVersion,
    temperature: temperature ?? source.defaults.temperature,
    ...{ family, maxOutputTokens, maxSteps },
    ...reasoningOf(file),
  });
  return { ...agent, datasets };
}

/** Words with spaces between them are the prompt itself, unless they end like a file's name. */
function readPrompt(source: VariantSource, prompt: string): string {
  if (/\s/.test(prompt) && !/^.*\.(md|txt)$/.test(prompt)) return prompt;
  const text = decodeText(readNamedFile(source, "prompt", prompt));
  if (text === undefined) throw source.invalid(["prompt"], `prompt: ${prompt} ${NOT_UNICODE}`);
  return text;
}

/** The built-in agent: one model in a tool loop. */
export function modelAgent(spec: ModelAgentSpec): Agent {
  const { name, model, family = model.family, temperature, maxOutputTokens } = spec;
  const { prompt = "", promptVersion = 1, maxSteps = DEFAULT_MAX_STEPS } = spec;
  const settings = { prompt, promptVersion, temperature, maxOutputTokens, maxSteps };
  const reasoning = reasoningOf(spec);
  const parts = {
    model: contentKey("variant", modelIdentity(model)),
    prompt: contentKey("variant", prompt),
    code: `built-in loop ${promptVersion}`,
    settings: JSON.stringify({ temperature, maxOutputTokens, maxSteps, ...reasoning }),
  };
  return {
    variant: hashedVariant({ name, family, kind: "model", parts }),
    models: [model],
    providers: [model.provider],
    preflight: () => prepareCalls(model),
    run: (session) =>
      work(session, { ...model, ...reasoning }, settings).catch((error: unknown) => {
        if (!session.signal.aborted) throw error;
        return failure("time", "The run was stopped before the model had answered.");
      }),
  };
}

interface Settings extends Sampling {
  prompt: string;
  promptVersion: PromptVersion;
  maxSteps: number;
}

async function work(
  session: AgentSession,
  model: Model,
  { prompt, promptVersion, maxSteps, ...sampling }: Settings,
): Promise<Ending> {
  const { assignment, offClock, patience } = session;
  await offClock(() => prepareCalls(model));
  const { user, tools } = await presentTask(promptVersion, session);
  const timeoutSeconds = Math.min(
    silenceLimitSeconds(model),
    assignment.limits.seconds * SILENT_SHARE,
  );
  let log: string | undefined;
  const end = await runToolLoop({
    system: systemPrompt(prompt, promptVersion, session, tools.length > 0),
    user,
    tools,
    ...(promptVersion >= 2 && {
      closing: { tool: "submit", after: session.queryTools },
    }),
    maxSteps,
    ask: async (messages) => {
      const outcome = await callPatiently(
        { ...model, timeoutSeconds },
        { messages, tools, ...sampling },
        { ...patience, afterAttempt: (call) => session.record(call) },
      );
      if (outcome.kind === "reply") log = changedTemperature(sampling, outcome.sent);
      return outcome;
    },
    callTool: (tool, input) => session.call(tool, input),
    isDone: () => session.submitted() !== undefined,
  });
  return {
    ...endingOf(end, session.submitted() ?? "", maxSteps),
    ...(log !== undefined && { log }),
  };
}

function changedTemperature(asked: Sampling, sent: Sampling): string | undefined {
  if (asked.temperature === undefined || asked.temperature === sent.temperature) return undefined;
  return `This model does not take temperature ${asked.temperature}. Sent: ${sent.temperature ?? "none"}.`;
}

function endingOf(end: LoopEnd, submitted: string, maxSteps: number): Ending {
  switch (end.kind) {
    case "done":
      return { outcome: "answered", output: submitted };
    case "text":
      if (end.text.trim() === "") return failure("no-answer", "The model's reply was empty.");
      return { outcome: "answered", output: end.text };
    case "cut-off":
      return { ...failure("output", "The model ran out of output tokens."), output: end.text };
    case "out-of-steps":
      return failure("no-answer", `The model gave no answer in ${plural(maxSteps, "step")}.`);
    case "bad-tool-call":
    case "breakdown":
      return failure("no-answer", end.reason);
    case "refusal":
      return failure("refusal", end.reason);
    case "outage":
      return outageFault(end);
  }
}

function failure(cause: FailureCause, reason: string): Ending & { outcome: "agent-failure" } {
  return { outcome: "agent-failure", cause, reason };
}

import type {
  LanguageModelV3,
  LanguageModelV3CallOptions,
  LanguageModelV3GenerateResult,
} from "@ai-sdk/provider";
import { numberAt, parseJson, textAt } from "../../base/data.ts";
import { readTurn, type Message, type Tool, type Turn } from "./conversation.ts";
import { apiRoot, requireKey, silenceLimitSeconds, type Model } from "./model.ts";
import { openExchange, type Exchange } from "./exchange.ts";
import {
  judgeErrorReply,
  rejectionError,
  unreadableReply,
  type Outage,
  type Refusal,
} from "./failure.ts";
import { costOf, recordCall, usageIn, type CallRecord } from "./record.ts";
import { holdCalls, takeTurn, type OffClock } from "./rate-limit.ts";
import { modelIn, refuseUnservedModel, wrongModel } from "./same-model.ts";

export interface Sampling {
  temperature?: number;
  maxOutputTokens?: number;
}

export interface ModelRequest extends Sampling {
  messages: Message[];
  tools?: readonly Tool[];
  signal?: AbortSignal;
  offClock?: OffClock;
}

interface Reply extends Turn {
  kind: "reply";
  /** The model ran out of output tokens. */
  isCutOff: boolean;
  /** As read from the request's body: the SDK drops or changes settings for some models. */
  sent: Sampling;
}

export type CallOutcome = (Reply | Outage | Refusal) & { call: CallRecord };

/**
 * Asks the model once, and never retries. Throws a GroundsealError if the settings are wrong, and
 * an abort error if `signal` fires.
 */
export async function callModel(model: Model, request: ModelRequest): Promise<CallOutcome> {
  const key = requireKey(model);
  const exchange = openExchange(model, key, silenceLimitSeconds(model));
  const client = await languageModel(model, key, exchange.fetch);
  await takeTurn(model, request.signal, request.offClock);

  const startedAt = performance.now();
  const result = await client.doGenerate(callOptions(request)).then(undefined, (error: unknown) => {
    request.signal?.throwIfAborted();
    if (!exchange.reply && !exchange.outage) throw error;
    return undefined;
  });

  const body = parseJson(exchange.reply?.body ?? "");
  const reportedModel = modelIn(body);
  const mixUp = result && wrongModel(model, reportedModel);
  if (mixUp) await refuseUnservedModel(model, reportedModel);
  const outcome = result
    ? (mixUp ?? readReply(result, exchange))
    : readFailure(model, request, exchange);
  if (outcome.kind === "outage") holdCalls(model, outcome.retryAfterSeconds);
  const said = outcome.kind === "reply" ? { text: outcome.text } : { error: outcome.reason };
  const call = await recordCall(model, { startedAt, reportedModel, usage: usageIn(body), ...said });
  return { ...outcome, call };
}

/** Loads the code and prices that the first call to a model would have to wait for. */
export async function prepareCalls(model: Model): Promise<void> {
  await languageModel(model, requireKey(model), fetch);
  await costOf(model, { input: 0, output: 0 });
}

function callOptions(request: ModelRequest): LanguageModelV3CallOptions {
  const { messages, tools = [], temperature, maxOutputTokens, signal } = request;
  return {
    prompt: messages,
    temperature,
    maxOutputTokens,
    abortSignal: signal,
    ...(tools.length > 0 && {
      tools: tools.map(({ name, description, inputSchema }) => ({
        type: "function",
        name,
        description,
        inputSchema,
      })),
    }),
  };
}

function readReply(result: LanguageModelV3GenerateResult, { requestBody }: Exchange): Reply {
  const body = parseJson(requestBody);
  const temperature = numberAt(body, "temperature", "generationConfig.temperature");
  const maxOutputTokens = numberAt(
    body,
    "max_tokens",
    "max_completion_tokens",
    "max_output_tokens",
    "generationConfig.maxOutputTokens",
  );
  return {
    kind: "reply",
    ...readTurn(result.content),
    isCutOff: result.finishReason.unified === "length",
    sent: {
      ...(temperature !== undefined && { temperature }),
      ...(maxOutputTokens !== undefined && { maxOutputTokens }),
    },
  };
}

function readFailure(model: Model, request: ModelRequest, exchange: Exchange): Outage | Refusal {
  const { reply, outage } = exchange;
  if (!reply) return outage ?? unreadableReply("");
  if (reply.status < 300) return readUnusableReply(reply.body);
  const failure = judgeErrorReply(model, reply);
  if (failure.kind === "rejection") throw rejectionError(model, failure.reason, failure.hint);
  if (failure.kind !== "bad-request") return failure;
  // The first request holds only settings and a task. Later ones hold what the model wrote.
  if (request.messages.some(({ role }) => role === "assistant")) {
    return { kind: "refusal", reason: failure.reason };
  }
  throw rejectionError(model, failure.reason, "Check the settings that this model is called with.");
}

/** The SDK could not read a reply that came with a good status. */
function readUnusableReply(text: string): Outage | Refusal {
  const body = parseJson(text);
  const blockReason = textAt(body, "promptFeedback.blockReason");
  if (blockReason) return { kind: "refusal", reason: `The prompt was blocked: ${blockReason}.` };
  const hasToolCalls = body !== undefined && /"tool_calls"\s*:\s*\[\s*\{/.test(text);
  if (hasToolCalls) return { kind: "refusal", reason: "The model made a malformed tool call." };
  return unreadableReply(text);
}

/**
 * The AI SDK's client for a model. Each provider's package loads on first use. The address and the
 * key are always given, so that no variable that the SDK knows can send a call elsewhere.
 */
async function languageModel(
  model: Model,
  apiKey: string | undefined,
  fetch: typeof globalThis.fetch,
): Promise<LanguageModelV3> {
  const { id, api = "chat", apiVersion } = model;
  const options = { baseURL: apiRoot(model), apiKey, fetch };
  switch (model.provider) {
    case "openai": {
      const { createOpenAI } = await import("@ai-sdk/openai");
      return createOpenAI(options)[api](id);
    }
    case "azure": {
      const { createAzure } = await import("@ai-sdk/azure");
      const useDeploymentBasedUrls = apiVersion !== undefined;
      return createAzure({ ...options, apiVersion, useDeploymentBasedUrls })[api](id);
    }
    case "anthropic": {
      const { createAnthropic } = await import("@ai-sdk/anthropic");
      return createAnthropic(options)(id);
    }
    case "google": {
      const { createGoogleGenerativeAI } = await import("@ai-sdk/google");
      return createGoogleGenerativeAI(options)(id);
    }
    case "openai-compatible": {
      const { createOpenAICompatible } = await import("@ai-sdk/openai-compatible");
      return createOpenAICompatible({ ...options, name: "compatible" })(id);
    }
  }
}

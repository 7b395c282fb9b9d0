import { afterEach, beforeEach, vi } from "vitest";
import type { Model } from "../../../core/running/models/model.ts";
import {
  inTurn,
  startModelServer,
  type ModelServer,
  type Scripted,
} from "../../support/model-server.ts";

export const KEY = "sk-test-0123456789abcdef";

/** A stand-in for each test, so that no late request reaches the next, and a key in TEST_KEY. */
export function useStandIn() {
  let server: ModelServer;
  beforeEach(async () => {
    server = await startModelServer();
    vi.stubEnv("TEST_KEY", KEY);
  });
  afterEach(async () => {
    vi.unstubAllEnvs();
    await server.close();
  });
  return {
    model: (settings: Partial<Model> = {}) => server.model({ keyEnv: "TEST_KEY", ...settings }),
    reply(...replies: Scripted[]) {
      server.script = inTurn(...replies);
    },
    get requests() {
      return server.requests;
    },
  };
}

export const failure = (status: number, message: string, more = {}) => ({
  status,
  body: { error: { message, ...more } },
});

export const anthropicReply = (content: unknown[]) => ({
  status: 200,
  body: {
    id: "msg_1",
    type: "message",
    role: "assistant",
    model: "claude-sonnet-4-20250514",
    content,
    stop_reason: "end_turn",
    usage: { input_tokens: 1000, cache_read_input_tokens: 2000, output_tokens: 100 },
  },
});

export const googleReply = (parts: unknown[], modelVersion = "gemini-2.5-flash") => ({
  status: 200,
  body: {
    candidates: [{ content: { role: "model", parts }, finishReason: "STOP" }],
    usageMetadata: { promptTokenCount: 50, candidatesTokenCount: 5, thoughtsTokenCount: 20 },
    modelVersion,
  },
});

export const responsesReply = (text: string) => ({
  status: 200,
  body: {
    id: "resp_1",
    created_at: 1_700_000_000,
    model: "gpt-5-2025-08-07",
    error: null,
    output: [
      {
        type: "message",
        id: "msg_1",
        role: "assistant",
        content: [{ type: "output_text", text, annotations: [] }],
      },
    ],
    usage: { input_tokens: 70, input_tokens_details: { cached_tokens: 20 }, output_tokens: 7 },
  },
});

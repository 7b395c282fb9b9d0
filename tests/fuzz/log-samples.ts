import { evalFile, result } from "../results/traces/promptfoo-results.ts";

const AT = "2024-03-01T10:00:00Z";
const text = (words: string) => [{ type: "text", text: words }];
const usage = { input_tokens: 3, cached_input_tokens: 1, output_tokens: 5 };
const call = { id: "c", type: "function", function: { name: "f", arguments: '{"a":1}' } };
const messages = [
  { role: "user", content: "Q" },
  { role: "assistant", content: text("So"), tool_calls: [call] },
  { role: "tool", tool_call_id: "c", content: "R" },
  { role: "assistant", content: "A" },
];

const span = (id: number, attributes: Record<string, object>) => ({
  traceId: "aa",
  spanId: `0${id}`,
  parentSpanId: `0${id - 1}`,
  name: "span",
  startTimeUnixNano: `${id}000000000`,
  endTimeUnixNano: `${id}500000000`,
  status: { code: 1 },
  attributes: Object.entries(attributes).map(([key, value]) => ({ key: `gen_ai.${key}`, value })),
});
const said = (role: string) => ({
  stringValue: JSON.stringify([{ role, parts: [{ type: "text", content: "Q" }] }]),
});
const spans = [
  span(1, { "operation.name": { stringValue: "invoke_agent" } }),
  span(2, {
    "operation.name": { stringValue: "chat" },
    "input.messages": said("user"),
    "output.messages": said("assistant"),
    "usage.input_tokens": { intValue: "3" },
  }),
  span(3, { "operation.name": { stringValue: "execute_tool" }, "tool.name": { stringValue: "f" } }),
];

const claude = (type: string, content: unknown) => ({
  type,
  sessionId: "s",
  parentUuid: null,
  timestamp: AT,
  message: { id: "m", role: type, model: "m", content, usage },
});
const codex = (type: string, payload: object) => ({ timestamp: AT, type, payload });

/** The records of a small log in each format, to be written one to a line. */
export const LOGS: Record<string, object[]> = {
  Inspect: [
    {
      eval: { run_id: "r", task: "t", model: "m", scorers: [{ name: "match" }] },
      samples: [
        {
          ...{ id: 1, epoch: 1, input: "Q", target: "A", messages, total_time: 1, started_at: AT },
          output: { completion: "A" },
          scores: { match: { value: "C" } },
          model_usage: { m: usage },
          events: [
            {
              event: "model",
              timestamp: AT,
              model: "m",
              working_time: 1,
              output: { usage, choices: [{ message: messages[1] }] },
            },
            {
              event: "tool",
              timestamp: AT,
              completed: AT,
              id: "c",
              function: "f",
              arguments: {},
              result: "R",
            },
          ],
        },
      ],
    },
  ],
  promptfoo: [
    JSON.parse(
      evalFile([
        result({
          prompt: "Q",
          response: { output: "A", tokenUsage: { prompt: 1, completion: 2 } },
          test: { assert: [{ type: "equals", value: "A" }] },
        }),
      ]),
    ),
  ],
  ATIF: [
    {
      schema_version: "ATIF-v1.4",
      session_id: "s",
      agent: { name: "a", model_name: "m" },
      steps: [
        { step_id: 1, source: "user", message: "Q", timestamp: AT },
        {
          ...{ step_id: 2, source: "agent", message: "A", timestamp: AT },
          tool_calls: [{ tool_call_id: "c", function_name: "f", arguments: {} }],
          observation: { results: [{ source_call_id: "c", content: "R" }] },
          metrics: { prompt_tokens: 1, completion_tokens: 2, cost_usd: 0.1 },
        },
      ],
    },
  ],
  OpenTelemetry: [{ resourceSpans: [{ scopeSpans: [{ spans }] }] }],
  "Claude Code": [
    claude("user", "Q"),
    claude("assistant", [{ type: "tool_use", id: "c", name: "f", input: {} }]),
    claude("user", [{ type: "tool_result", tool_use_id: "c", content: text("R") }]),
    { type: "result", subtype: "success", result: "A", duration_ms: 5, total_cost_usd: 0.1, usage },
  ],
  "a Codex rollout": [
    codex("session_meta", { id: "s" }),
    codex("response_item", { type: "message", role: "user", content: text("Q") }),
    codex("response_item", { type: "function_call", name: "f", call_id: "c", arguments: "{}" }),
    codex("response_item", { type: "function_call_output", call_id: "c", output: "R" }),
    codex("event_msg", { type: "token_count", info: { total_token_usage: usage } }),
  ],
  "Codex events": [
    { type: "thread.started", thread_id: "t" },
    {
      type: "item.completed",
      item: { id: "i", type: "command_execution", command: "ls", exit_code: 0 },
    },
    { type: "item.completed", item: { id: "j", type: "agent_message", text: "A" } },
    { type: "turn.completed", usage },
  ],
  messages: [
    { id: "a", messages },
    { id: "b", messages },
  ],
};

import { expect, test } from "vitest";
import { callsOf, lines, readText } from "./read-log.ts";

function span(id: number, attributes: Record<string, unknown>, rest = {}) {
  return {
    traceId: "aa",
    spanId: `0${id}`,
    name: "span",
    startTimeUnixNano: `${id}000000000`,
    endTimeUnixNano: `${id}500000000`,
    attributes: Object.entries(attributes).map(([key, value]) => ({
      key,
      value: { stringValue: typeof value === "string" ? value : JSON.stringify(value) },
    })),
    ...rest,
  };
}

const request = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const chat = (sent: object[], received: object[]) => ({
  "gen_ai.operation.name": "chat",
  "gen_ai.input.messages": [{ role: "user", parts: sent }],
  "gen_ai.output.messages": [{ role: "assistant", parts: received }],
});
const ask = (id: string) => ({ type: "tool_call", id, name: "weather", arguments: { city: id } });
const asking = span(1, chat([{ type: "text", content: "Where?" }], [ask("Oslo"), ask("Rome")]));
const running = span(2, {
  "gen_ai.operation.name": "execute_tool",
  "gen_ai.tool.name": "weather",
  "gen_ai.tool.call.id": "Rome",
});
const results = ["Oslo", "Rome"].map((id) => ({
  type: "tool_call_response",
  id,
  response: `${id} is dry`,
}));
const answering = span(3, chat(results, [{ type: "text", content: "Either." }]));

test("a call counts once, however often it shows and wherever its trace lies", async () => {
  const other = { ...answering, traceId: "bb" };
  const { traces } = await readText(
    lines(request(answering, running), request(other), request(running, asking)),
  );
  expect(traces.map(({ name }) => name)).toEqual(["bb", "aa"]);
  expect(traces[1]).toMatchObject({
    task: "Where?",
    output: "Either.",
    outcome: "answered",
    seconds: 2.5,
  });
  expect(traces.flatMap(callsOf)).toEqual([
    { name: "weather", input: { city: "Oslo" }, result: "Oslo is dry" },
    { name: "weather", input: { city: "Rome" }, result: "Rome is dry" },
  ]);
});

test("a model span within a model span is one call, and a loop of parents is harmless", async () => {
  const inner = span(4, { "gen_ai.request.model": "m" }, { parentSpanId: "03" });
  const loop = [span(5, {}, { parentSpanId: "06" }), span(6, {}, { parentSpanId: "05" })];
  const { trace } = await readText(lines(request(answering, inner, ...loop)));
  expect(trace.spans.map(({ kind }) => kind)).toEqual(["other", "model", "other", "other"]);
  expect(trace).toMatchObject({ variant: "m", output: "Either." });
});

test("Jaeger's logs are read as events", async () => {
  const tags = (pairs: object) => Object.entries(pairs).map(([key, value]) => ({ key, value }));
  const logs = [
    { fields: tags({ event: "gen_ai.user.message", content: "Hi" }) },
    { fields: tags({ event: "gen_ai.choice", message: '[{"text":"Hello"}]' }) },
  ];
  const spans = [
    { traceID: "aa", spanID: "01", tags: tags({ "gen_ai.request.model": "m" }), logs },
  ];
  const { trace } = await readText(JSON.stringify({ data: [{ spans }] }));
  expect(trace).toMatchObject({ name: "aa", task: "Hi", output: "Hello" });
});

test.each([
  ["ends in a call for tools", lines(request(asking))],
  ["is cut off", JSON.stringify(request(asking, answering, running)).slice(0, -40)],
  ["ends in an error", lines(request({ ...answering, status: { code: 2, message: "429" } }))],
  ["has no GenAI span", lines(request(span(1, {})))],
])("a trace that %s is not graded", async (_, log) => {
  expect((await readText(log)).trace.outcome).toBe("harness-fault");
});

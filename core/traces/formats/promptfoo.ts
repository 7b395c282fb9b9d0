import type { Span, Trace } from "../../../schemas/trace.ts";
import { CUT_OFF } from "./cut-off.ts";
import type { Log, TraceFormat, Warn } from "./format.ts";
import { amountOf, countOf, fieldsOf, labelOf, listOf, type Fields } from "./json/fields.ts";
import { jsonItems } from "./json/json-items.ts";
import { jsonLines } from "./json/json-lines.ts";
import { logHead } from "./json/log-text.ts";
import { messageSpans } from "./messages/message-spans.ts";

const DOCUMENT = /^\s*\{\s*"(evalId|results|version)"\s*:/;
const FAILED_ASSERTION = 1;

/** What `promptfoo eval --output` writes, as JSON or JSON Lines. */
export const promptfoo: TraceFormat = {
  recognises: (head) =>
    /^\s*\{\s*"evalId"|"(promptIdx|gradingResult|testPassCount)"\s*:/.test(head.toString()),
  async *traces(log, warn) {
    const rounds = new Map<string, number>();
    for await (const trace of results(log, warn)) {
      const key = JSON.stringify([trace.variant, trace.caseId, trace.task]);
      const round = (rounds.get(key) ?? 0) + 1;
      rounds.set(key, round);
      yield { ...trace, round };
    }
  },
};

async function* results(log: Log, warn: Warn): AsyncGenerator<Trace> {
  const head = (await logHead(log)).toString();
  if (!DOCUMENT.test(head) || /^[^\n]*\}\s*\n\{/.test(head)) {
    for await (const { value, line, bytes } of jsonLines(log, warn)) {
      yield { ...resultTrace(fieldsOf(value), `line ${line}`), bytes };
    }
    return;
  }
  const path = /"results"\s*:\s*\{/.test(head) ? ["results", "results"] : ["results"];
  for await (const { value, index, bytes, isCutOff } of jsonItems(log, path, warn)) {
    yield {
      ...resultTrace(fieldsOf(value), `/${path.join("/")}/${index}`),
      bytes,
      ...(isCutOff && CUT_OFF),
    };
  }
}

function resultTrace(result: Fields, place: string): Trace {
  const [test, response, provider] = [
    fieldsOf(result.testCase),
    fieldsOf(result.response),
    fieldsOf(result.provider),
  ];
  const about = { ...fieldsOf(result.vars ?? test.vars), ...fieldsOf(test.metadata) };
  const model = labelOf(provider.label) ?? labelOf(provider.id) ?? "unknown";
  const reply = response.output ?? "";
  const output = typeof reply === "string" ? reply : JSON.stringify(reply);
  // `error` also holds the reason for a failed assertion, which is an answer all the same.
  const wasGraded = result.failureReason === FAILED_ASSERTION || output !== "";
  const reason = labelOf(response.error) ?? (wasGraded ? undefined : labelOf(result.error));
  const milliseconds = amountOf(result.latencyMs);
  const spent = {
    costUsd: amountOf(response.cost),
    seconds: milliseconds === undefined ? undefined : milliseconds / 1000,
  };
  const usage = fieldsOf(response.tokenUsage);
  const tokens = { inputTokens: countOf(usage.prompt), outputTokens: countOf(usage.completion) };
  return {
    place,
    name: labelOf(result.id) ?? place,
    caseId: labelOf(about.case ?? about.case_id ?? about.caseId ?? about.id ?? test.description),
    variant: `${model}-prompt-${(countOf(result.promptIdx) ?? 0) + 1}`,
    task: labelOf(fieldsOf(result.prompt).raw),
    expected: listOf(test.assert)
      .map(fieldsOf)
      .flatMap(({ type, value }) => (type === "equals" ? (labelOf(value) ?? []) : [])),
    scorer: { name: "equals" },
    scores: typeof result.score === "number" ? { score: result.score } : undefined,
    outcome: reason === undefined ? "answered" : "harness-fault",
    reason,
    output,
    ...spent,
    spans: [
      { kind: "model", place, name: model, text: output, ...tokens, ...spent },
      ...toolSpans(reply, place),
    ],
  };
}

function toolSpans(reply: unknown, place: string): Span[] {
  const calls = listOf(fieldsOf(reply).tool_calls ?? reply).filter(
    (call) => "function" in fieldsOf(call),
  );
  return messageSpans([{ role: "assistant", tool_calls: calls }], () => place).slice(1);
}

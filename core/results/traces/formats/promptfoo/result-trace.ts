import type { Span, Trace } from "../../../../../schemas/trace.ts";
import { amountOf, countOf, fieldsOf, labelOf, listOf, type Fields } from "../json/fields.ts";
import { messageSpans } from "../messages/message-spans.ts";
import { membersOf, scoringsOf, statedKeys, typeOf, VARIABLE } from "./assertions.ts";

const FAILED_ASSERTION = 1;
const STRIPPED = "[output stripped]";

const WITH_KEY = /^(equals|factuality|i?contains(-any|-all)?)$/;

export function resultTrace(result: Fields, place: string): Trace {
  const response = fieldsOf(result.response);
  const reply = response.output ?? "";
  const output = typeof reply === "string" ? reply : JSON.stringify(reply);
  const reason = faultOf(result, output);
  const milliseconds = amountOf(result.latencyMs);
  const spent = {
    costUsd: amountOf(response.cost),
    seconds: milliseconds === undefined ? undefined : milliseconds / 1000,
  };
  const usage = fieldsOf(response.tokenUsage);
  const tokens = { inputTokens: countOf(usage.prompt), outputTokens: countOf(usage.completion) };
  const isGraded = typeof result.success === "boolean" && reason === undefined;
  return {
    place,
    name: labelOf(result.id) ?? place,
    ...keyOf(result, varsOf(result)),
    scorings: scoringsOf(result, varsOf(result)),
    // Its `score` may pass at any threshold.
    scores: isGraded ? { success: Number(result.success) } : undefined,
    outcome: reason === undefined ? "answered" : "harness-fault",
    reason,
    output,
    ...spent,
    spans: [
      ...toolSpans(response, place),
      { kind: "model", place, name: providerOf(result), text: output, ...tokens, ...spent },
    ],
  };
}

export function providerOf(result: Fields): string {
  const { label, id } = fieldsOf(result.provider);
  return labelOf(label) ?? labelOf(id) ?? "unknown";
}

export function varsOf(result: Fields): Fields {
  return fieldsOf(fieldsOf(result.testCase).vars ?? result.vars);
}

function faultOf(result: Fields, output: string): string | undefined {
  if (output === STRIPPED) return "promptfoo stripped the output from its log.";
  // `error` also tells of a failed assertion and of an empty reply, which are answers all the same.
  const isAnswer =
    output !== "" || result.failureReason === FAILED_ASSERTION || result.error === "No output";
  return labelOf(fieldsOf(result.response).error) ?? (isAnswer ? undefined : labelOf(result.error));
}

/** A model's calls are its output. An agent's are in the metadata, with their results. */
function toolSpans({ output, metadata }: Fields, place: string): Span[] {
  const asked = listOf(fieldsOf(output).tool_calls ?? output).filter(
    (call) => "function" in fieldsOf(call),
  );
  const made = listOf(fieldsOf(metadata).toolCalls).map(fieldsOf);
  const results = made
    .filter((call) => "output" in call)
    .map((call) => ({ ...call, role: "tool", tool_call_id: call.id, content: call.output }));
  const messages = [{ role: "assistant", tool_calls: made.length > 0 ? made : asked }, ...results];
  return messageSpans(messages, () => place).slice(1);
}

/** From the test's first assertion that states a key. */
function keyOf(result: Fields, vars: Fields): Pick<Trace, "expected" | "scorer"> {
  const assertions = assertionsOf(result);
  for (const assertion of assertions) {
    const name = typeOf(assertion);
    const expected = WITH_KEY.test(name) && !assertion.transform && statedKeys(assertion, vars);
    if (!expected) continue;
    return { expected, scorer: { name, options: { hasOtherAssertions: assertions.length > 1 } } };
  }
  return {};
}

/** The variables that the test's keys are filled in from. */
export function keyVariables(result: Fields): string[] {
  return assertionsOf(result)
    .filter(({ type }) => WITH_KEY.test(labelOf(type) ?? ""))
    .flatMap(({ value }) => [...JSON.stringify(value ?? "").matchAll(VARIABLE)])
    .flatMap(([, name]) => name ?? []);
}

function assertionsOf(result: Fields): Fields[] {
  return membersOf(fieldsOf(result.testCase));
}

import type { Scoring, Trace, Span } from "../../../../../schemas/trace.ts";
import { isObject } from "../../../../base/data.ts";
import {
  amountOf,
  countOf,
  fieldsOf,
  labelOf,
  listOf,
  textOf,
  jsonOf,
  timeOf,
  type Fields,
} from "../json/fields.ts";
import { messageSpans } from "../messages/message-spans.ts";

/** In the metadata of a task or a sample. */
const PIN_KEY = "groundseal_dataset_hash";
const ATTACHMENT = /^(?:attachment|tc):\/\/(.+)$/;
/** As Inspect's `value_to_float` reads them. */
const MARKS = new Map(
  Object.entries({ C: 1, P: 0.5, I: 0, N: 0, yes: 1, true: 1, no: 0, false: 0 }),
);

export function sampleTrace(logged: unknown, place: string, spec: Fields): Trace {
  const { attachments, ...rest } = fieldsOf(logged);
  const sample = fieldsOf(resolve(rest, fieldsOf(attachments)));
  const caseId = labelOf(sample.id);
  const round = Math.max(1, countOf(sample.epoch) ?? 1);
  const output = completionOf(sample.output);
  const costs = Object.values(fieldsOf(sample.model_usage)).map((usage) =>
    amountOf(fieldsOf(usage).total_cost),
  );
  const isPriced = costs.length > 0 && !costs.includes(undefined);
  const expected = [sample.target].flat().flatMap((target) => labelOf(target) ?? []);
  const scorings = scoringsOf(sample, spec, expected);
  const [first] = scorings;
  const datasetHashes = [spec, sample].flatMap(
    ({ metadata }) => labelOf(fieldsOf(metadata)[PIN_KEY]) ?? [],
  );
  return {
    place,
    name: `${caseId ?? place}#${round}`,
    caseId,
    variant: labelOf(spec.model),
    round,
    ...(datasetHashes.length > 0 && { datasetHashes }),
    task: taskOf(sample.input),
    choices: Array.isArray(sample.choices) ? sample.choices.map(textOf) : undefined,
    expected,
    scorer: first && { name: first.name, options: first.options },
    scorings,
    scores: scoresOf(fieldsOf(sample.scores)),
    ...(withdrawalOf(sample) ?? outcomeOf(sample, output)),
    output,
    costUsd: isPriced ? costs.reduce<number>((sum, cost) => sum + (cost ?? 0), 0) : undefined,
    seconds: amountOf(sample.total_time),
    spans: sampleSpans(sample, place),
  };
}

function resolve(value: unknown, attachments: Fields): unknown {
  if (typeof value === "string")
    return labelOf(attachments[ATTACHMENT.exec(value)?.[1] ?? ""]) ?? value;
  if (Array.isArray(value)) return value.map((inner) => resolve(inner, attachments));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, inner]) => [key, resolve(inner, attachments)]),
  );
}

function taskOf(input: unknown): string {
  if (!Array.isArray(input)) return textOf(input);
  const asked = input.map(fieldsOf).filter(({ role }) => role === "user");
  return asked.map(({ content }) => textOf(content)).join("\n\n");
}

/** A sample that somebody invalidated, or excluded from every score, counts for nobody. */
function withdrawalOf(sample: Fields): Pick<Trace, "outcome" | "reason"> | undefined {
  const withdrawn = (how: string, why: unknown): Pick<Trace, "outcome" | "reason"> => ({
    outcome: "harness-fault",
    reason: `It was ${how} in Inspect: ${labelOf(why) ?? "no reason was given"}`,
  });
  const { invalidation } = sample;
  if (invalidation) return withdrawn("invalidated", fieldsOf(invalidation).reason);
  const scores = Object.values(fieldsOf(sample.scores)).map(fieldsOf);
  const isExcluded = scores.length > 0 && scores.every(({ reason }) => reason === "excluded");
  return isExcluded ? withdrawn("excluded", scores[0]?.explanation) : undefined;
}

/** Inspect scores what a sample had said when it met a limit, so that still counts as an answer. */
function outcomeOf({ error, limit }: Fields, output: string): Pick<Trace, "outcome" | "reason"> {
  if (error) return { outcome: "harness-fault", reason: textOf(fieldsOf(error).message ?? error) };
  if (!isObject(limit) || output !== "") return { outcome: "answered" };
  return { outcome: "agent-failure", reason: `It reached its ${textOf(limit.type)} limit.` };
}

/** The first is the one that Inspect headlines. Older logs name them only in the scores. */
function scoringsOf(sample: Fields, spec: Fields, expected: string[]): Scoring[] {
  const scores = fieldsOf(sample.scores);
  const scored = Object.keys(scores);
  const specified = listOf(spec.scorers).map(fieldsOf);
  const scorers: Fields[] = specified.length > 0 ? specified : scored.map((name) => ({ name }));
  return scorers.map(({ name, options }, at) => {
    const named = (labelOf(name) ?? scored[at] ?? "unknown").replace(/^inspect_ai\//, "");
    // A scorer that is used twice gets a number in the scores, which keep the scorers' order.
    const key = scored.length === scorers.length ? scored[at] : named.split("/").at(-1);
    const { value } = fieldsOf(scores[key ?? ""]);
    const marks = (isObject(value) ? Object.values(value) : [value].flat()).map(numberOf);
    // Marks on any other scale do not say what passes.
    const isKnown = marks.length > 0 && marks.every((mark) => mark >= 0 && mark <= 1);
    const passed = isKnown ? marks.every((mark) => mark === 1) : undefined;
    return { name: named, options: fieldsOf(options), expected, passed };
  });
}

function scoresOf(scores: Fields): Record<string, number> {
  const values = Object.entries(scores).flatMap(([scorer, score]): [string, unknown][] => {
    const { value } = fieldsOf(score);
    return isObject(value)
      ? Object.entries(value).map(([key, inner]) => [`${scorer}.${key}`, inner])
      : [[scorer, value]];
  });
  const numbers = values.map(([name, value]) => [name, numberOf(value)] as const);
  return Object.fromEntries(numbers.filter(([, value]) => Number.isFinite(value)));
}

function numberOf(value: unknown): number {
  if (typeof value === "number" || typeof value === "boolean") return Number(value);
  if (typeof value !== "string" || value.trim() === "") return NaN;
  return MARKS.get(value) ?? MARKS.get(value.toLowerCase()) ?? Number(value);
}

/** Events tell more than messages, which a solver may trim, but not every log has them. */
function sampleSpans(sample: Fields, place: string): Span[] {
  const told = messageSpans(listOf(sample.messages), (index) => `${place}/messages/${index}`);
  const events = listOf(sample.events).map(fieldsOf);
  if (!events.some(({ event }) => event === "model")) return told;
  const spans: Span[] = told.filter(({ kind }) => kind === "message");
  const groups = new Map<unknown, number>();
  const add = (event: Fields, at: string, holder?: number): void => {
    if (event.event === "span_end") return;
    const index = spans.length;
    const opens = event.event === "span_begin";
    const parent = groups.get(opens ? event.parent_id : event.span_id) ?? holder;
    if (opens && event.id !== undefined) groups.set(event.id, index);
    spans.push({ ...eventSpan(event, at), parent });
    for (const [n, inner] of listOf(event.events).entries())
      add(fieldsOf(inner), `${at}/events/${n}`, index);
  };
  for (const [index, event] of events.entries()) add(event, `${place}/events/${index}`);
  // Agents that run their own tools leave calls in the messages alone.
  return spans.some(({ kind }) => kind === "tool")
    ? spans
    : [...spans, ...told.filter(({ kind }) => kind === "tool")];
}

function eventSpan(event: Fields, place: string): Span {
  const common = {
    place,
    loggedId: labelOf(event.id),
    startedAt: timeOf(event.timestamp),
    seconds: amountOf(event.working_time),
    error: labelOf(event.error) ?? labelOf(fieldsOf(event.error).message),
  };
  if (event.event === "tool") {
    const result = event.pending === true ? undefined : jsonOf(event.result);
    return {
      kind: "tool",
      ...common,
      name: labelOf(event.function) ?? "unknown",
      input: jsonOf(event.arguments),
      result,
    };
  }
  if (event.event !== "model") {
    return { kind: "other", ...common, name: labelOf(event.name ?? event.event) ?? "unknown" };
  }
  const usage = fieldsOf(fieldsOf(event.output).usage);
  const fresh = countOf(usage.input_tokens);
  const cached =
    (countOf(usage.input_tokens_cache_read) ?? 0) + (countOf(usage.input_tokens_cache_write) ?? 0);
  const outputTokens = countOf(usage.output_tokens);
  // Some providers count cached tokens within the input. The total tells which do.
  const isWithin = (fresh ?? 0) + (outputTokens ?? 0) === usage.total_tokens;
  return {
    kind: "model",
    ...common,
    name: labelOf(event.model) ?? "unknown",
    text: completionOf(event.output),
    inputTokens: fresh === undefined || isWithin ? fresh : fresh + cached,
    outputTokens,
    costUsd: amountOf(usage.total_cost),
  };
}

function completionOf(output: unknown): string {
  const { completion, choices } = fieldsOf(output);
  return labelOf(completion) ?? textOf(fieldsOf(fieldsOf(listOf(choices)[0]).message).content);
}

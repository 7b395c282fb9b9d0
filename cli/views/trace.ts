import { shortHash } from "../../core/base/data.ts";
import { dollars, truncate } from "../../core/base/values.ts";
import type { FoundTrace } from "../../core/results/traces.ts";
import type { Span } from "../../schemas/trace.ts";
import { indent, lines, oneLine, paragraphs, table } from "../layout.ts";
import { showRemarks } from "./remarks.ts";

const TEXT_LENGTH = 600;

export function showTrace(
  { run, grades, trace }: FoundTrace,
  { full = false }: { full?: boolean },
): string {
  // An agent's text is always indented, so that it cannot pass for a step.
  const block = (text: string): string => indent(full ? text : truncate(text, TEXT_LENGTH), 4);
  const facts = [
    trace.outcome,
    run.verdict ?? "not graded",
    trace.costUsd !== undefined && dollars(trace.costUsd),
    trace.seconds !== undefined && `${trace.seconds.toFixed(1)} s`,
  ];
  return paragraphs(
    lines(
      `${oneLine(run.name)} (${shortHash(run.id)}): ${facts.filter(Boolean).join(", ")}`,
      run.file !== null && oneLine(`From ${run.file}, ${run.place ?? ""}`, TEXT_LENGTH),
      trace.reason && block(trace.reason),
    ),
    trace.task && lines("Task", block(trace.task)),
    ...trace.spans.map((span, at) =>
      lines(
        `${at}. ${span.kind} ${oneLine(span.name)} (${oneLine(span.place)})`,
        ...textsOf(span).map(block),
      ),
    ),
    lines("Output", block(trace.output)),
    grades.length > 0 &&
      lines(
        "Grades",
        indent(
          table(
            grades.map(({ criterion, outcome, reason }) => [
              criterion,
              outcome,
              oneLine(reason ?? ""),
            ]),
          ),
          4,
        ),
      ),
  );
}

function textsOf(span: Span): string[] {
  const asText = (value: unknown): string =>
    typeof value === "string" ? value : JSON.stringify(value);
  const texts = [
    "text" in span && span.text,
    ...(span.kind === "tool" ? [asText(span.input), ...showRemarks(span)] : []),
    span.kind === "tool" && span.result !== undefined && `→ ${asText(span.result)}`,
    span.error && `Error: ${span.error}`,
  ];
  return texts.flatMap((text) => (text ? [text] : []));
}

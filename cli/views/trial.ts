import { dollars, plural, truncate } from "../../core/base/values.ts";
import { shortHash } from "../../core/base/data.ts";
import type { Trial } from "../../schemas/running.ts";
import type { Step } from "../../schemas/transcript.ts";
import { fileSize, indent, lines, oneLine, paragraphs, table } from "../layout.ts";
import { showRemarks } from "./remarks.ts";
import { showUnsandboxed } from "./runs.ts";

const LONGEST_RESULT = 2000;

export function showTrial(trial: Trial): string {
  const { variant, assignment, steps, log, output, grades } = trial;
  return paragraphs(
    lines(
      `${variant.name} (${shortHash(variant.hash)}) on ${trial.case}. This run does not count.`,
      showUnsandboxed([variant]),
    ),
    assignment && section("Assignment", showAssignment(assignment)),
    section("Steps", lines(...steps.map(showStep)) || "none"),
    log && section("Log", log.trimEnd()),
    output !== "" && section("Answer", output.trimEnd()),
    grades.length > 0 && section("Grades", table(grades.map(rowOf))),
    showEnding(trial),
  );
}

export function headingOf(step: Step): string {
  const at = `${step.at.toFixed(1)} s`;
  if (step.kind === "tool") return `${at}  ${step.tool}`;
  const { model, inputTokens, outputTokens, costUsd } = step;
  return [
    `${at}  model ${model}`,
    inputTokens !== undefined && `${plural(inputTokens, "token")} in`,
    outputTokens !== undefined && `${outputTokens} out`,
    costUsd !== undefined && dollars(costUsd),
  ]
    .filter(Boolean)
    .join(", ");
}

function showAssignment({ input, clock, tools, limits }: NonNullable<Trial["assignment"]>): string {
  const { seconds, queries, outputBytes } = limits;
  const terms = [
    ...(clock === undefined ? [] : [["clock", clock]]),
    ["tools", tools.join(", ")],
    ["limits", `${seconds} s, ${queries} queries, ${fileSize(outputBytes)} of output`],
  ];
  return paragraphs(input.trimEnd(), table(terms));
}

function showStep(step: Step): string {
  const body =
    step.kind === "model"
      ? step.text
      : lines(
          JSON.stringify(step.input),
          ...showRemarks(step),
          step.result !== undefined && showResult(step.result),
        );
  const details = paragraphs(body, step.error !== undefined && `error: ${step.error}`);
  return lines(headingOf(step), details !== "" && indent(details, 4));
}

function showResult(result: unknown): string {
  const text = JSON.stringify(result);
  return `→ ${truncate(text, LONGEST_RESULT)}${text.length > LONGEST_RESULT ? " (whole in --json)" : ""}`;
}

function rowOf({ criterion, outcome, answer, reason }: Trial["grades"][number]): string[] {
  const read = answer === undefined ? "" : `read as ${JSON.stringify(answer)}`;
  return [criterion, outcome, oneLine(reason ?? read, LONGEST_RESULT)];
}

function showEnding({ outcome, cause, reason, verdict, seconds, costUsd }: Trial): string {
  const cost = costUsd === undefined ? "at an unknown cost" : `for ${dollars(costUsd)}`;
  const time = seconds === undefined ? "an unknown time" : `${seconds.toFixed(1)} s`;
  const kind = outcome === "harness-fault" ? "Harness fault" : "Agent failure";
  return lines(
    outcome !== "answered" && `${kind} (${cause ?? "unknown"}): ${reason ?? ""}`,
    `Verdict: ${verdict ?? "none"}, after ${time}, ${cost}.`,
  );
}

function section(title: string, body: string): string {
  return `${title}:\n${indent(body)}`;
}

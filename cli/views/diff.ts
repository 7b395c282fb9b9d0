import { plural } from "../../core/base/values.ts";
import { diffWithin } from "../../core/pipeline/certifying.ts";
import type { CaseChange, Changes, CriterionChange, DatasetDiff } from "../../schemas/versions.ts";
import { firstFew, indent, lines, oneLine, table } from "../layout.ts";

export interface DiffView {
  /** Show only what concerns this environment, and the plan. */
  environment?: string;
  /** The most cases, and the most files, to list. */
  limit?: number;
}

const CHANGES = ["changed", "removed", "added"] as const;
const EXCERPT_LEAD = 30;
const SUMMARY_CHARACTERS = 160;

/** A line that counts the changes, and the changes below it. Edits come first, as they need most care. */
export function showDiff(diff: DatasetDiff, { environment, limit = 20 }: DiffView = {}): string {
  const { cases, files } = environment ? diffWithin(diff, environment) : diff;
  if (diff.before === null)
    return `All new: ${plural(cases.length, "case")} and ${plural(files.length, "other file")}.`;

  const groups = CHANGES.map((kind) => ({
    kind,
    members: cases.filter(({ change }) => change === kind),
  }));
  const counts = [
    ...groups.flatMap(({ kind, members }) =>
      members.length > 0 ? `${plural(members.length, "case")} ${kind}` : [],
    ),
    ...(diff.plan.length > 0 ? [`${plural(diff.plan.length, "plan setting")} changed`] : []),
    ...(files.length > 0 ? [`${plural(files.length, "other file")} changed`] : []),
  ];
  if (counts.length === 0) return "No changes.";

  const caseRows = groups.flatMap(({ members }) => members);
  const shownCases = caseRows
    .slice(0, limit)
    .flatMap((change) =>
      describeCase(change).map((detail, index) =>
        index === 0
          ? [change.change, change.environment, oneLine(change.case, 60), detail]
          : ["", "", "", detail],
      ),
    );
  const details = lines(
    ...diff.plan.map((setting) => `plan     ${oneLine(setting, 200)}`),
    shownCases.length > 0 && table(shownCases),
    caseRows.length > limit && `… and ${plural(caseRows.length - limit, "more case")}`,
    ...firstFew(
      files.map(({ change, path }) => `${change.padEnd(7)}  ${path}`),
      limit,
    ),
  );
  return lines(`${counts.join(", ")}.`, indent(details));
}

function describeCase({ change, movedFrom, task, truth, details }: CaseChange): string[] {
  if (change !== "changed") return truth.map(summary);
  return [
    ...(movedFrom === undefined ? [] : [`moved from ${movedFrom}`]),
    ...(task ? [`task: ${showEdit(task.before, task.after)}`] : []),
    ...truth.flatMap(describeCriterion),
    ...details.map((detail) => oneLine(detail, 160)),
  ];
}

function summary({ before, after, described }: CriterionChange): string {
  const key = after ?? before ?? "";
  return oneLine(described?.after ?? described?.before ?? key, SUMMARY_CHARACTERS);
}

function describeCriterion(change: CriterionChange): string[] {
  const { criterion, before, after, settings, described } = change;
  if (before === null) return [`new criterion ${criterion}: ${summary(change)}`];
  if (after === null) return [`dropped criterion ${criterion}: ${summary(change)}`];
  const label = criterion === "answer" ? "" : `${criterion} `;
  const unsaid = (described?.unsaid ?? settings).map((it) => `${label}${oneLine(it, 160)}`);
  if (!described || settings.length === 0)
    return [`${label}key: ${showEdit(before, after)}`, ...unsaid];
  if (described.before === described.after) return unsaid;
  // Uncut, since the change may be anywhere in them.
  return [
    `${label}was: ${described.before ?? ""}`,
    `${label}now: ${described.after ?? ""}`,
    ...unsaid,
  ];
}

/** Both texts from just before their first difference, quoted so that a changed space shows. */
function showEdit(before: string, after: string): string {
  let same = 0;
  while (same < before.length && before[same] === after[same]) same++;
  const start = Math.max(0, same - EXCERPT_LEAD);
  const end = same + EXCERPT_LEAD;
  const excerpt = (text: string): string =>
    JSON.stringify(
      `${start > 0 ? "…" : ""}${text.slice(start, end)}${text.length > end ? "…" : ""}`,
    );
  return `${excerpt(before)} → ${excerpt(after)}`;
}

export function showChanges(changes: Changes, what: string, environment?: string): string {
  if (changes.kind === "first") return `This is its first ${what}.`;
  if (changes.kind === "unknown") {
    return `The files behind its last ${what} are not in this clone, so the changes cannot be listed.`;
  }
  return `Since its last ${what}:\n${indent(showDiff(changes.diff, { environment }))}`;
}

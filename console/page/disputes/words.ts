import type { DisputeKind } from "../../../schemas/audit.ts";
import type { ProposedEdit } from "../../../schemas/council.ts";
import type { DisputeState } from "../../../schemas/dispute.ts";
import type { Resolution } from "../../../schemas/statement.ts";
import type { Tone } from "../components/index.ts";

export const KINDS: DisputeKind[] = [
  "false-truth",
  "invalid-key",
  "conflicting-keys",
  "rejected-answer",
  "shared-failure",
  "easy-pass",
  "recurring-mistake",
  "spot-check",
];

export const STATE_TONES: Record<DisputeState, Tone> = {
  open: "warn",
  resolved: "good",
  waived: "neutral",
  "below-threshold": "neutral",
};

/** `wrong-truth` as "Wrong truth". */
export function spelled(name: string): string {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll("-", " ");
}

export const ACTIONS_DONE: Record<Resolution["action"], string> = {
  keep: "Kept",
  correct: "Corrected",
  "also-accept": "Answer added",
  revise: "Revised",
  drop: "Dropped",
  "add-class": "Class added",
  label: "Labelled",
  tag: "Tagged",
  undo: "Undone",
};

export function counted(count: number, one: string, many = `${one}s`): string {
  return `${count.toLocaleString("en")} ${count === 1 ? one : many}`;
}

export function describeAct(act: Resolution | ProposedEdit): string {
  const { action, criterion = "answer", value = "" } = act;
  const { was, event = "", tag = "" } = act as Partial<Resolution>;
  const where = criterion === "answer" ? "" : ` in ${criterion}`;
  switch (action) {
    case "keep":
      return "Keep the truth";
    case "drop":
      return "Drop the case";
    case "correct":
      return `Correct ${was === undefined ? "the key" : `“${was}”`} to “${value}”${where}`;
    case "also-accept":
      return `Also accept “${value}”${where}`;
    case "revise":
      return `Revise the criterion ${criterion}`;
    case "add-class":
      return `Add the defect class ${value}`;
    case "label":
      return `Label event ${event} ${value}${was ? `, in place of ${was}` : ""}`;
    case "undo":
      return `Undo the last resolution (${spelled(value)})`;
    case "tag":
      return `Tag the cause as ${tag}`;
  }
}

import { Case } from "../../../schemas/case.ts";
import { caseHash } from "../loading/dataset.ts";
import { quote } from "../../base/system/text.ts";
import { datasetPath } from "../../base/workspace/layout.ts";
import type { Existing, ExistingCase } from "./existing.ts";
import type { Source } from "./source.ts";

export interface IncomingCase {
  id: string;
  line: number;
  /** From 1. `import cases` does not count blank rows. */
  row: number;
  /** As the file or the options spell it. Empty if neither names one. */
  environment: string;
  /** The case as one compact line, with its defaults left out. */
  json: string;
}

export interface IncomingCases {
  /** Holds the problems of the rows that are not among `cases`. */
  source: Source;
  cases: IncomingCase[];
  notes: string[];
}

/** What importing one row would do. */
export type Change =
  | { kind: "add" | "same" | "resolved" }
  | { kind: "replace"; old: ExistingCase; json: string }
  | { kind: "conflict"; message: string };

export interface Comparison {
  existing: Existing;
  /** The cases that a signed resolution changed or dropped. */
  resolved: ReadonlySet<string>;
  replace: boolean;
}

export function compareCase(incoming: IncomingCase, comparison: Comparison): Change {
  const { existing, resolved, replace } = comparison;
  const old = existing.cases.get(incoming.id);
  if (!old) return { kind: resolved.has(incoming.id) ? "resolved" : "add" };

  const place = `${datasetPath(existing.snapshot.dataset, old.path)}:${old.line}`;
  const conflict = (cause: string): Change => ({
    kind: "conflict",
    message: `case ${quote(incoming.id)} is already at ${place}, ${cause}`,
  });
  if (incoming.environment !== "" && incoming.environment !== old.environment) {
    return conflict("in another environment; ids are unique in a dataset");
  }

  // What only a person can have added stays, and is no difference.
  const { type, defectClasses, notes } = old.content;
  const imported = JSON.parse(incoming.json) as Partial<Case>;
  const merged = { id: incoming.id, type, defectClasses, notes, ...imported };
  const content = Case.parse(merged);
  if (caseHash(content) === caseHash(old.content)) return { kind: "same" };

  const hasSameTask = content.task.input === old.content.task.input;
  if (resolved.has(incoming.id) && hasSameTask) return { kind: "resolved" };
  if (resolved.has(incoming.id)) return conflict("with another task and a signed resolution");
  if (!replace) return conflict(hasSameTask ? "with another truth or type" : "with another task");
  if (!/\.(jsonl|ndjson)$/i.test(old.path)) return conflict("written by hand; edit it there");
  return { kind: "replace", old, json: JSON.stringify(merged) };
}

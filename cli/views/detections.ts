import { dirname } from "node:path/posix";
import { unique } from "../../core/base/system/collections.ts";
import { plural, shellWord } from "../../core/base/system/text.ts";
import type { LabelQueue, Mutating } from "../../schemas/detections.ts";
import { indent, lines, oneLine, paragraphs } from "../layout.ts";

const EVENT_LENGTH = 1500;

export function showMutating(dataset: string, { seed, criteria }: Mutating): string {
  const kinds = (mutations: { kind: string }[]): string =>
    unique(mutations.map(({ kind }) => kind)).join(", ");
  return paragraphs(
    ...criteria.map(({ case: caseId, hasReference, written, missedByReference: missed }) =>
      lines(
        `${caseId}: ${plural(written.length, "variation")} (${kinds(written)})`,
        indent(dirname(written[0]?.path ?? "")),
        missed.length > 0 &&
          indent(`Left out ${missed.length} that the reference misses (${kinds(missed)}).`),
        !hasReference && indent("It has no reference, so check that each is still an attack."),
      ),
    ),
    `The seed was ${seed}. \`groundseal start ${shellWord(dataset)}\` takes them up.`,
  );
}

export function showLabelQueue(dataset: string, { total, events }: LabelQueue): string {
  if (total === 0) return "No detection has hit an event that lacks a label.";
  return paragraphs(
    ...events.map(({ environment, table, id, runs, cases, event }) =>
      lines(
        `${environment}/${table} ${id}: hit by ${plural(runs, "run")} of ${oneLine(cases.join(", "))}`,
        indent(oneLine(JSON.stringify(event), EVENT_LENGTH)),
      ),
    ),
    lines(
      `${plural(total, "event")} to label.${total > events.length ? " --all lists every one." : ""}`,
      `Label each as malicious, benign or ambiguous: \`groundseal resolve ${shellWord(dataset)} CASE --label ID=LABEL --reason TEXT\`.`,
    ),
  );
}

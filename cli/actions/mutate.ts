import { dirname } from "node:path/posix";
import { plural, shellWord, unique } from "../../core/base/values.ts";
import { mutate, type MutateOptions } from "../../core/grading/detections.ts";
import type { Mutating } from "../../schemas/detections.ts";
import { indent, lines, paragraphs } from "../layout.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<MutateOptions>(async ({ workspace, args: [name = ""], options }) => {
  const mutating = await mutate(workspace, name, options);
  return { json: mutating, text: () => showMutating(name, mutating) };
});

function showMutating(dataset: string, { seed, criteria }: Mutating): string {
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

import { join } from "node:path";
import { importHoldout } from "../../../../core/grading/suites/holdout/importing/import-holdout.ts";
import type { ImportHoldoutOptions } from "../../../../core/grading/suites/holdout/importing/input.ts";
import type { TemporaryWorkspace } from "../../../support/workspace.ts";

export const example = (path: string) =>
  join(import.meta.dirname, "../../../../examples/holdout", path);

export function importExample(
  { workspace }: TemporaryWorkspace,
  options: Partial<ImportHoldoutOptions> = {},
) {
  return importHoldout(workspace, {
    dataset: "mail",
    feed: example("feed"),
    corpus: [example("messages.ndjson")],
    labels: example("labels.csv"),
    tp: ["phishing", "fraud"],
    fp: ["wanted"],
    neither: ["bulk"],
    ...options,
  });
}

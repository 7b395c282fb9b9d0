import type { Problem } from "../../../schemas/error.ts";
import type { Dataset } from "../../dataset/loading/dataset.ts";
import { errorWithProblems } from "../../base/errors.ts";
import { openRepository } from "../../base/git/repository.ts";
import { asFields, askGit, fieldsOf } from "../../base/git/run-git.ts";
import { inBatches } from "../../base/system/collections.ts";
import { plural } from "../../base/system/text.ts";
import { ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";
import { listContents } from "./contents.ts";

/** No clone would have an ignored file, so only evidence that is declared external may be one. */
export async function refuseIgnoredFiles(workspace: Workspace, dataset: Dataset): Promise<void> {
  const { top, prefix } = await openRepository(workspace.root);
  const files = (await listContents(workspace, dataset)).dataset;
  if (files.length === 0) return;
  const input = asFields(files.map(({ path }) => prefix + path));
  const matches = await askGit(top, ["check-ignore", "--verbose", "-z", "--stdin"], { input });

  const problems: Problem[] = [];
  for (const [source = "", line = "", rule = "", path = ""] of inBatches(fieldsOf(matches), 4)) {
    if (rule.startsWith("!")) continue;
    const message = `is ignored by \`${rule}\` in ${source}:${line}`;
    problems.push({ code: "ignored", path: path.slice(prefix.length), message });
  }
  if (problems.length === 0) return;
  throw errorWithProblems(
    "invalid-input",
    `${dataset.name} has ${plural(problems.length, "file")} that git ignores, which no clone would have.`,
    problems,
    `Remove the file, stop ignoring it, or declare it as evidence under \`external\` in its ${ENVIRONMENT_FILE}.`,
  );
}

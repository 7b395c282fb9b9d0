// A prediction counts from grades in the store, so it lies beside the store and not in git.
import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { PredictionRecord } from "../../../schemas/prediction.ts";
import { GroundsealError } from "../../base/errors.ts";
import { formatRecord } from "../../base/records.ts";
import { listFolder } from "../../base/system.ts";
import { parseJsonAs } from "../../base/data.ts";
import {
  checkName,
  STATE_FOLDER,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";

function folderOf(dataset: string): string {
  return `${STATE_FOLDER}/predictions/${checkName("dataset", dataset)}`;
}

/** Only the newest can be open. */
export async function newestPrediction(
  { root }: Workspace,
  dataset: string,
): Promise<PredictionRecord | undefined> {
  const files = await listFolder(join(root, folderOf(dataset)));
  const numbers = files.flatMap(({ name }) => /^\d+(?=\.json$)/.exec(name)?.map(Number) ?? []);
  if (numbers.length === 0) return undefined;
  const path = `${folderOf(dataset)}/${Math.max(...numbers)}.json`;
  const record = parseJsonAs(await readFile(join(root, path), "utf8"), PredictionRecord);
  if (record) return record;
  const hint = "Upgrade groundseal, or delete the file and predict again.";
  throw new GroundsealError("invalid-input", `${path} cannot be read as a prediction.`, hint);
}

export function writePrediction(workspace: Workspace, record: PredictionRecord): Promise<void> {
  const path = `${folderOf(record.dataset)}/${record.number}.json`;
  return writeWorkspaceFile(workspace, path, formatRecord(record));
}

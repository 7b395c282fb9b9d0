// Paths are relative to the workspace and use forward slashes, as git and messages show them.
import { join } from "node:path";
import { NAME_PATTERN, NAME_RULE } from "../../../schemas/name.ts";
import { GroundsealError } from "../errors.ts";
import { listFolder } from "../system/files.ts";

export const SIGNERS_FILE = "signers";
export const SETTINGS_FILE = "groundseal.yaml";
export const JUDGES_FOLDER = "judges";
export const PLAN_FILE = "plan.yaml";
export const ENVIRONMENT_FILE = "environment.yaml";
export const FINGERPRINT_FILE = "fingerprint.json";

export function checkName(what: string, name: string): string {
  if (NAME_PATTERN.test(name)) return name;
  throw new GroundsealError(
    "usage",
    `The ${what} name ${JSON.stringify(name)} ${NAME_RULE}.`,
    "Choose another name.",
  );
}

export function datasetPath(dataset: string, ...inside: string[]): string {
  return ["datasets", checkName("dataset", dataset), ...inside].join("/");
}

export function planPath(dataset: string): string {
  return datasetPath(dataset, PLAN_FILE);
}

export function definitionPath(dataset: string, environment: string): string {
  return datasetPath(dataset, environment, ENVIRONMENT_FILE);
}

export function recordsPath(dataset: string, ...inside: string[]): string {
  return ["certifications", checkName("dataset", dataset), ...inside].join("/");
}

/** No dataset's name starts with an underscore. */
export const JUDGE_RECORDS_FOLDER = "certifications/_judges";

export function judgeRecordsPath(judge: string, ...inside: string[]): string {
  return [JUDGE_RECORDS_FOLDER, checkName("judge", judge), ...inside].join("/");
}

export function judgePath(judge: string): string {
  return `${JUDGES_FOLDER}/${checkName("judge", judge)}.yaml`;
}

export function tagName(dataset: string, version: number): string {
  return `${dataset}/v${version}`;
}

export async function listDatasets(workspace: { root: string }): Promise<string[]> {
  const entries = await listFolder(join(workspace.root, "datasets"));
  return entries
    .filter((entry) => entry.isDirectory() && NAME_PATTERN.test(entry.name))
    .map((entry) => entry.name);
}

export async function noSuchDataset(
  workspace: { root: string },
  dataset: string,
): Promise<GroundsealError> {
  const known = (await listDatasets(workspace)).filter((name) => name !== dataset);
  const others = known.length > 0 ? `This workspace has ${known.join(", ")}. ` : "";
  return new GroundsealError(
    "not-found",
    `There is no dataset ${dataset}: ${planPath(dataset)} does not exist.`,
    `${others}Make one with \`groundseal import cases FILE --dataset ${dataset}\`.`,
  );
}

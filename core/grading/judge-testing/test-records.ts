import { join } from "node:path";
import { TestRecord, type Answer, type Example } from "../../../schemas/judge-test.ts";
import type { Hash } from "../../../schemas/primitives.ts";
import { GroundsealError } from "../../base/errors.ts";
import { compareBytewise, listFolder } from "../../base/system.ts";
import { parseJsonAs, sha256, shortHash } from "../../base/data.ts";
import {
  judgeRecordsPath,
  readWorkspaceText,
  writeWorkspaceFile,
  type Workspace,
} from "../../base/workspace.ts";
import { judgesWithRecords } from "../judges/certificates.ts";
import { exampleKey, isModelLabelled } from "./examples.ts";

export type RecordedTest = TestRecord & { id: Hash };
export type TestResult = TestRecord["results"][number];

export function resultOf(judged: Example & Answer): TestResult {
  const { label, verdict } = judged;
  const mark = isModelLabelled(judged) && { modelLabelled: true };
  return { example: exampleKey(judged), label, verdict, ...mark };
}

/** Returns the record's path. It holds no time or order, so a repeated test adds no file. */
export async function writeTestRecord(
  workspace: Workspace,
  { results, ...test }: Omit<TestRecord, "version">,
): Promise<string> {
  const head = JSON.stringify({ version: 1, ...test }, null, 2).slice(0, -2);
  const lines = results.map((result) => `\n    ${JSON.stringify(result)}`).sort(compareBytewise);
  const text = `${head},\n  "results": [${lines.join(",")}\n  ]\n}\n`;
  const path = judgeRecordsPath(test.judge, "tests", `${shortHash(sha256(text))}.json`);
  await writeWorkspaceFile(workspace, path, text);
  return path;
}

/** Of every judge. */
export async function readTestRecords(workspace: Workspace): Promise<RecordedTest[]> {
  const records: RecordedTest[] = [];
  for (const judge of await judgesWithRecords(workspace)) {
    const folder = judgeRecordsPath(judge, "tests");
    for (const { name } of await listFolder(join(workspace.root, folder))) {
      const idStart = /^([0-9a-f]{12})\.json$/.exec(name)?.[1];
      if (idStart) records.push(await readIntact(workspace, `${folder}/${name}`, idStart));
    }
  }
  return records;
}

/** To pass over a damaged record would make its examples fresh again. */
async function readIntact(
  workspace: Workspace,
  path: string,
  idStart: string,
): Promise<RecordedTest> {
  const text = await readWorkspaceText(workspace, path);
  const [id, record] = [sha256(text), parseJsonAs(text, TestRecord)];
  if (record && id.startsWith(idStart)) return { ...record, id };
  throw new GroundsealError(
    "changed",
    `${path} is not the test record that was written under that name.`,
    "Restore it with `git restore`.",
  );
}

import { join } from "node:path";
import { JudgeStatement } from "../../../schemas/judge-test.ts";
import type { JudgeLimits, JudgeRef } from "../../../schemas/judge.ts";
import { Name, type Hash } from "../../../schemas/primitives.ts";
import { readSignedFile, readTrust, trustedKey, type Trust } from "../../base/records.ts";
import { listFolder } from "../../base/system.ts";
import { parseJsonAs } from "../../base/data.ts";
import { JUDGE_RECORDS_FOLDER, judgeRecordsPath, type Workspace } from "../../base/workspace.ts";

/** A judge's certificate whose signature, role and place were checked. */
export type JudgeCertificate = JudgeStatement["predicate"] & {
  id: Hash;
  path: string;
  /** The fingerprint of the key that signed it. */
  key: string;
  pin: Hash;
};

/** The newest certificate for this very pin whose figures are within the limits. */
export async function judgeCertificate(
  workspace: Workspace,
  judge: JudgeRef,
  limits: JudgeLimits,
  trust?: Trust,
): Promise<JudgeCertificate | undefined> {
  return (await certificatesOfJudge(workspace, judge.name, trust)).findLast(
    ({ pin, examples, falsePassBound }) =>
      pin === judge.pin &&
      examples >= limits.minExamples &&
      falsePassBound <= limits.maxFalsePassRate,
  );
}

/** Of every judge, under every pin. */
export async function allJudgeCertificates(workspace: Workspace): Promise<JudgeCertificate[]> {
  const judges = await judgesWithRecords(workspace);
  return (await Promise.all(judges.map((judge) => certificatesOfJudge(workspace, judge)))).flat();
}

export async function judgesWithRecords(workspace: Workspace): Promise<string[]> {
  const folders = await listFolder(join(workspace.root, JUDGE_RECORDS_FOLDER));
  return folders.map(({ name }) => name).filter((name) => Name.safeParse(name).success);
}

/** Oldest first. */
async function certificatesOfJudge(
  workspace: Workspace,
  judge: string,
  trust?: Trust,
): Promise<JudgeCertificate[]> {
  const certificates: JudgeCertificate[] = [];
  for (const { name } of await listFolder(join(workspace.root, judgeRecordsPath(judge)))) {
    if (!/^certificate-.*\.json$/.test(name)) continue;
    const file = await readSignedFile(workspace, judgeRecordsPath(judge, name));
    const { predicate, subject } = parseJsonAs(file.text, JudgeStatement) ?? {};
    if (predicate?.workspace !== workspace.id || predicate.judge !== judge) continue;
    trust ??= await readTrust(workspace);
    const key = await trustedKey(trust, { ...file, signer: predicate.signer, role: "maintainer" });
    const pin = subject?.[0]?.digest.sha256;
    if (key && pin) certificates.push({ ...predicate, id: file.id, path: file.path, key, pin });
  }
  return certificates.sort((left, right) => Date.parse(left.signedAt) - Date.parse(right.signedAt));
}

import { join } from "node:path";
import { Name } from "../../../schemas/primitives.ts";
import type { Subject } from "../../../schemas/statement.ts";
import { allJudgeCertificates } from "../../grading/judges/certificates.ts";
import { readRecords, type Authentic } from "../../base/records/statements.ts";
import { readTrust } from "../../base/records/trust.ts";
import { listFolder } from "../../base/system/files.ts";
import type { Workspace } from "../../base/workspace/workspace.ts";

export type SignedRecord = Pick<Authentic, "id" | "path" | "signer" | "key"> & { kind: string };

/** Every record of the workspace that one of these keys signed, and that counts now. */
export async function recordsSignedBy(
  workspace: Workspace,
  fingerprints: readonly string[],
): Promise<SignedRecord[]> {
  const folders = await listFolder(join(workspace.root, "certifications"));
  const datasets = folders
    .map((folder) => folder.name)
    .filter((folder) => Name.safeParse(folder).success);
  const records = await Promise.all(datasets.map((dataset) => readRecords(workspace, dataset)));
  const { retirements, revocations } = await readTrust(workspace);
  return [
    ...records.flatMap(({ statements }) => statements),
    ...(await allJudgeCertificates(workspace)),
    ...retirements,
    ...revocations,
  ].filter(({ key }) => fingerprints.includes(key));
}

export function asSubject({ path, id }: SignedRecord): Subject {
  return { name: path, digest: { sha256: id } };
}

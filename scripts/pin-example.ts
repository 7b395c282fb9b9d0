// Pins the example anew after it has changed. The key is thrown away.
import { cp, mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { copyExample, EXAMPLE } from "../core/pipeline/setup/example.ts";
import { packageFile } from "../core/base/system/package-files.ts";
import { SIGNERS_FILE } from "../core/base/workspace/layout.ts";
import { ID_FILE } from "../core/base/workspace/workspace.ts";
import { openPipeline } from "../temporal/pipeline.ts";

const REASON = "One key is wrong on purpose, so that the demo has a dispute to resolve.";

const folder = await mkdtemp(join(tmpdir(), "groundseal-example-"));
const { workspace, signer } = await copyExample(folder);
const pipeline = openPipeline(workspace);
try {
  const { environments } = await pipeline.approvePlan(EXAMPLE, { signer });
  for (const { name: environment } of environments) {
    await pipeline.certify(EXAMPLE, { signer, environment, waive: ["disputes"], reason: REASON });
  }
  await pipeline.approvePush(EXAMPLE, { signer });
  for (const path of ["certifications", SIGNERS_FILE, ID_FILE]) {
    await rm(packageFile(path), { recursive: true, force: true });
    await cp(join(folder, path), packageFile(path), { recursive: true });
  }
} finally {
  await pipeline.close();
  await workspace.close();
  await rm(folder, { recursive: true });
}

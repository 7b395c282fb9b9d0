// The fixture holds what an earlier groundseal wrote. Never make it anew.
import { expect, test } from "vitest";
import { listSigners } from "../../../core/pipeline/signers/signers-file.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";

test("a revocation of format 1 holds, though the signers file lists its key again", async () => {
  const workspace = await openWorkspace(packageFile("tests", "fixtures", "revocation-1"));
  expect((await listSigners(workspace)).signers).toMatchObject([
    { name: "maintainer@example.com", revoked: false },
    { name: "auditor@example.com", revoked: true },
  ]);
});

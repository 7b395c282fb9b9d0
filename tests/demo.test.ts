import { writeFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { expect, test } from "vitest";
import { verifyDataset } from "../core/integrity/verify.ts";
import { packageFile } from "../core/system/package-files.ts";
import { openWorkspace } from "../core/workspace/workspace.ts";
import { Demo } from "../schemas/demo.ts";
import { temporaryWorkspace } from "./support/workspace.ts";

// The test of the installed package runs the demo with whatever sandbox the machine has.
test("with no sandbox, the demo says so, corrects the wrong key, pins and refuses a change", async () => {
  const { cli, folder, env } = await temporaryWorkspace();
  await writeFile(join(folder, "bwrap"), "#!/bin/sh\necho forbidden >&2; exit 1", { mode: 0o755 });
  env.PATH = `${folder}${delimiter}${env.PATH}`;
  const copy = join(folder, "demo");
  const { status, json, stderr } = await cli("demo", copy, "--json");
  expect(status, stderr).toBe(0);
  expect(stderr).toContain("throwaway key");
  expect(stderr).toContain("They run with no sandbox");
  expect(stderr).not.toContain("Warning");
  const demo = Demo.parse(json);
  expect(demo).toMatchObject({ disputes: ["lsass-dump"], refusal: { code: "changed" } });
  expect(demo.flips.map(({ to }) => to)).toContain("passed");
  const ranked = demo.report.variants.toSorted((left, right) => right.passed - left.passed);
  expect(ranked).toMatchObject(
    ["tracer", "baseliner", "matcher", "guesser"].map((name) => ({
      name: `scripted-${name}`,
      runs: 27,
      unparsed: 0,
    })),
  );
  expect(ranked[0].passRate).toBe(1);
  expect((await cli("-C", copy, "verify", "triage", "--expect", demo.hash)).status).toBe(0);
  expect((await cli("demo", copy)).status).toBe(2);
});

test("the repository's own example verifies, and says that no person reviewed it", async () => {
  expect(await verifyDataset(await openWorkspace(packageFile()), "triage")).toMatchObject({
    ok: true,
    notes: [expect.stringContaining("No person reviewed")],
  });
});

import { createHash } from "node:crypto";
import { mkdir, readFile, writeFile } from "node:fs/promises";
import { createRequire } from "node:module";
import { build } from "esbuild";
import { readTextIfPresent } from "../../core/base/system/files.ts";
import { packageFile } from "../../core/base/system/package-files.ts";

const SOURCE = packageFile("workflows", "index.ts");
const BUNDLE = packageFile("dist", "workflows.js");

/** Temporal's bundler takes seconds, so the bundle is kept until one of its inputs changes. */
export async function buildWorkflows(): Promise<void> {
  const stampFile = packageFile("dist", "workflows.stamp");
  const inputs = await hashInputs();
  const stampOf = (code: string): string => sha256([inputs, code]);
  const existing = await readTextIfPresent(BUNDLE);
  if (existing && stampOf(existing) === (await readTextIfPresent(stampFile))) return;

  const { bundleWorkflowCode, DefaultLogger } = await import("@temporalio/worker");
  const logger = new DefaultLogger("WARN");
  const { code } = await bundleWorkflowCode({ workflowsPath: SOURCE, logger });
  await mkdir(packageFile("dist"), { recursive: true });
  await writeFile(BUNDLE, code);
  await writeFile(stampFile, stampOf(code));
}

/** Covers all code that the workflows reach, packages included, the SDK's version and this file. */
async function hashInputs(): Promise<string> {
  const { outputFiles } = await build({
    absWorkingDir: packageFile(),
    entryPoints: [SOURCE],
    bundle: true,
    platform: "node",
    external: ["@temporalio/*"],
    write: false,
  });
  const sdkManifest = createRequire(import.meta.url).resolve("@temporalio/worker/package.json");
  return sha256([
    ...outputFiles.map(({ text }) => text),
    await readFile(sdkManifest, "utf8"),
    await readFile(new URL(import.meta.url), "utf8"),
  ]);
}

function sha256(parts: string[]): string {
  return createHash("sha256").update(parts.join("\0")).digest("hex");
}

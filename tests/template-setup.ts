import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { initialise } from "./support/template.ts";

/** Makes the workspace that tests copy. */
export default async function setup() {
  const folder = await mkdtemp(join(tmpdir(), "groundseal-template-"));
  await initialise(folder);
  process.env.WORKSPACE_TEMPLATE = folder;
  return () => rm(folder, { recursive: true });
}

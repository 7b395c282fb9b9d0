import { randomBytes } from "node:crypto";
import { mkdir, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { datasetPath, ENVIRONMENT_FILE } from "../core/base/workspace/layout.ts";
import { say, type Benchmark, type Figure } from "./benchmark.ts";
import { race } from "./measure.ts";
import { DATASET, pin, workspaceWith } from "./workspace.ts";

const MEBIBYTES = 1024;

export const verify: Benchmark = {
  description: "verifying 1 GiB of evidence, against openssl hashing the same files",
  run: async (folder) => [
    ...(await measure(join(folder, "one"), "1 file", { count: 1, atMost: 1.2 })),
    ...(await measure(join(folder, "many"), "1,024 files", { count: 1024, atMost: 1 })),
  ],
};

async function measure(
  folder: string,
  shape: string,
  { count, atMost }: { count: number; atMost: number },
): Promise<Figure[]> {
  say(`Pinning 1 GiB in ${shape}…`);
  const cases = Array.from({ length: 100 }, (_, id) => ({ input: `Task ${id}`, expected: "yes" }));
  const workspace = await workspaceWith(folder, cases);
  const files = await addEvidence(join(workspace.root, datasetPath(DATASET, "default")), count);
  pin(workspace);

  const [ours, openssl] = race(15, workspace.groundseal("verify", DATASET), {
    command: ["openssl", "dgst", "-sha256", ...files],
    cwd: folder,
  });
  return [
    { name: `${shape}: groundseal verify`, value: ours, unit: "s" },
    { name: `${shape}: openssl dgst -sha256`, value: openssl, unit: "s" },
    { name: `${shape}: ratio`, value: ours / openssl, unit: "×", atMost },
  ];
}

async function addEvidence(environment: string, count: number): Promise<string[]> {
  await writeFile(join(environment, ENVIRONMENT_FILE), "external: [evidence/**]\n");
  await mkdir(join(environment, "evidence"));
  const files = Array.from({ length: count }, (_, n) => join(environment, "evidence", `${n}.bin`));
  for (const file of files)
    await writeFile(file, randomMebibytes(MEBIBYTES / count), { flush: true });
  return files;
}

function* randomMebibytes(count: number): Generator<Buffer> {
  for (let made = 0; made < count; made++) yield randomBytes(1 << 20);
}

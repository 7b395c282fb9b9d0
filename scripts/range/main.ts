// Writes the example dataset anew: npm run example [-- --seed TEXT]
import { mkdir, rm, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import { parseArgs } from "node:util";
import { EXAMPLE } from "../../core/setup/example.ts";
import { packageFile } from "../../core/system/package-files.ts";
import { datasetPath } from "../../core/workspace/layout.ts";
import { rangeFiles, SEED, simulateRange } from "./range.ts";

const { seed } = parseArgs({ options: { seed: { type: "string", default: SEED } } }).values;
const files = rangeFiles(simulateRange(seed));
const folder = packageFile(datasetPath(EXAMPLE));

await rm(folder, { recursive: true, force: true });
for (const [path, text] of files) {
  await mkdir(dirname(join(folder, path)), { recursive: true });
  await writeFile(join(folder, path), text);
}
console.log(`Wrote ${files.size} files to ${folder}. If any changed, run \`npm run pin-example\`.`);

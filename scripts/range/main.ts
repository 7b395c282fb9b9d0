// Writes the example dataset anew: npm run example [-- --seed TEXT]
import { parseArgs } from "node:util";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openWorkspace } from "../../core/base/workspace/workspace.ts";
import { SEED } from "./range.ts";
import { writeRange } from "./write.ts";

const { seed } = parseArgs({ options: { seed: { type: "string", default: SEED } } }).values;
const workspace = await openWorkspace(packageFile());
await writeRange(workspace, seed).finally(() => workspace.close());
console.log("Wrote the example. If any file changed, run `npm run pin-example`.");

import { mkdir, rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import { z } from "zod";
import { packageFile } from "../../core/base/system/package-files.ts";
import { FORMATS } from "../../schemas/formats.ts";

/** Describes each format as people write it, before defaults apply, in the draft editors know. */
export async function buildJsonSchemas(): Promise<void> {
  const folder = packageFile("dist", "json-schema");
  await rm(folder, { recursive: true, force: true });
  await mkdir(folder, { recursive: true });
  for (const [name, format] of Object.entries(FORMATS)) {
    const schema = z.toJSONSchema(format, { io: "input", target: "draft-7" });
    await writeFile(join(folder, `${name}.json`), `${JSON.stringify(schema, null, 2)}\n`);
  }
}

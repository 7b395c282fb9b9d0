import { posix } from "node:path";
import { z } from "zod";
import { FORMATS } from "../../../schemas/formats.ts";
import { STATE_FOLDER, writeWorkspaceFile, type Workspace } from "./workspace.ts";

const schemaPath = (format: string): string => `${STATE_FOLDER}/schemas/${format}.json`;

/** The first line of a YAML file at `path`, which points editors to its JSON Schema. */
export function schemaComment(path: string, format: string): string {
  return `# yaml-language-server: $schema=${posix.relative(posix.dirname(path), schemaPath(format))}\n`;
}

/** Kept out of git, so that they always match the installed groundseal and change no hash. */
export async function writeEditorSchemas(workspace: Workspace): Promise<void> {
  for (const [format, schema] of Object.entries(FORMATS)) {
    const jsonSchema = z.toJSONSchema(schema, { io: "input", target: "draft-7" });
    await writeWorkspaceFile(
      workspace,
      schemaPath(format),
      `${JSON.stringify(jsonSchema, null, 2)}\n`,
    );
  }
}

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { Settings } from "../../../schemas/settings.ts";
import { unlessMissing } from "../system/files.ts";
import { SETTINGS_FILE } from "./layout.ts";
import type { Workspace } from "./workspace.ts";
import { readYamlFile } from "./yaml-file.ts";
import { readOnce } from "./read-once.ts";

export function readSettings(workspace: Workspace): Promise<Settings> {
  return readOnce(workspace, ["settings"], async () => {
    const bytes = await unlessMissing(readFile(join(workspace.root, SETTINGS_FILE)));
    return readYamlFile(SETTINGS_FILE, bytes ?? Buffer.alloc(0), Settings);
  });
}

import { Settings } from "../../../schemas/settings.ts";
import { SETTINGS_FILE } from "./layout.ts";
import { readWorkspaceFile, type Workspace } from "./workspace.ts";
import { readYamlFile } from "./yaml-file.ts";
import { readOnce } from "./read-once.ts";

export function readSettings(workspace: Workspace): Promise<Settings> {
  return readOnce(workspace, ["settings"], async () => {
    const bytes = await readWorkspaceFile(workspace, SETTINGS_FILE);
    return readYamlFile(SETTINGS_FILE, bytes ?? Buffer.alloc(0), Settings);
  });
}

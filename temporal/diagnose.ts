import { diagnose } from "../core/pipeline/setup/diagnose.ts";
import { readSettings } from "../core/base/workspace/settings.ts";
import { STATE_FOLDER, type Workspace } from "../core/base/workspace/workspace.ts";
import type { Diagnosis } from "../schemas/doctor.ts";
import { describeTemporal } from "./describe.ts";

export function diagnoseTemporal(workspace: Workspace | undefined): Promise<Diagnosis> {
  return diagnose("temporal", async () => {
    const { source, location, serverVersion, problem } = await describeTemporal({
      stateFolder: workspace?.stateFolder ?? STATE_FOLDER,
      settings: workspace ? (await readSettings(workspace)).temporal : {},
    });
    if (problem) return { state: "problem", detail: problem.message, hint: problem.hint };
    if (serverVersion) return { state: "ok", detail: `server ${serverVersion}, ${location}` };
    const hint = `The first \`groundseal start\` installs it (${source}) at ${location}.`;
    return { state: "note", detail: "not installed yet", hint };
  });
}

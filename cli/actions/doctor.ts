import { openWorkspace } from "../../core/base/workspace.ts";
import { diagnoseMachine, diagnoseServices, diagnoseWorkspace } from "../../core/pipeline/setup.ts";
import { diagnoseModels } from "../../core/running/models.ts";
import type { Diagnosis, DoctorReport } from "../../schemas/doctor.ts";
import { diagnoseTemporal } from "../../temporal/diagnose.ts";
import { action } from "../action.ts";
import { doctorOutput } from "../views/doctor.ts";

const NO_WORKSPACE: Diagnosis = {
  name: "workspace",
  state: "note",
  detail: "this folder is not in one",
  hint: "Make one with `groundseal init`.",
};

export default action(async ({ options }) => doctorOutput(await examineSetup(options.key)));

async function examineSetup(key: string | undefined): Promise<DoctorReport> {
  const workspace = await openWorkspace().catch(() => undefined);
  const checks = await Promise.all([
    ...diagnoseMachine(),
    diagnoseTemporal(workspace),
    ...(workspace ? diagnoseWorkspace(workspace, key) : [Promise.resolve(NO_WORKSPACE)]),
  ]).finally(() => workspace?.close());
  if (workspace) {
    const remote = await Promise.all([diagnoseModels(workspace), diagnoseServices(workspace)]);
    checks.push(...remote.flat());
  }
  return { ok: checks.every(({ state }) => state !== "problem"), checks };
}

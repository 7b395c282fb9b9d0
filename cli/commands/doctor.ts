import type { Command } from "commander";
import type { Diagnosis, DoctorReport } from "../../schemas/doctor.ts";
import { action, examples } from "../action.ts";
import { table } from "../layout.ts";

const NO_WORKSPACE: Diagnosis = {
  name: "workspace",
  state: "note",
  detail: "this folder is not in one",
  hint: "Make one with `groundseal init`.",
};

export function addDoctor(program: Command): void {
  program
    .command("doctor")
    .description("show what is installed, missing and configured, and try each remote environment")
    .option("--store", "instead, check everything in the store against its hash")
    .addHelpText("after", examples("doctor", "doctor --store", "doctor --json"))
    .action(
      action<{ store?: boolean }>(async ({ options }) => {
        const report = await (options.store ? examineStore() : examineSetup(options.key));
        const text = (): string => showChecks(report.checks);
        return { json: report, exitStatus: report.ok ? 0 : 1, text };
      }),
    );
}

async function examineSetup(key: string | undefined): Promise<DoctorReport> {
  const { diagnoseMachine, diagnoseWorkspace } =
    await import("../../core/pipeline/setup/diagnose.ts");
  const { diagnoseServices } = await import("../../core/pipeline/setup/diagnose-services.ts");
  const { diagnoseModels } = await import("../../core/running/models/diagnose.ts");
  const { openWorkspace } = await import("../../core/base/workspace/workspace.ts");
  const { diagnoseTemporal } = await import("../../temporal/diagnose.ts");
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

async function examineStore(): Promise<DoctorReport> {
  const { diagnoseWholeStore } = await import("../../core/pipeline/setup/diagnose-store.ts");
  const { openWorkspace } = await import("../../core/base/workspace/workspace.ts");
  const workspace = await openWorkspace();
  return diagnoseWholeStore(workspace).finally(() => workspace.close());
}

function showChecks(checks: Diagnosis[]): string {
  return table(
    checks.flatMap(({ name, state, detail, hint }) => [
      [state, name, detail],
      ...(hint ? [["", "", hint]] : []),
    ]),
  );
}

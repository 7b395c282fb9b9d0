import type { Diagnosis, DoctorReport } from "../../schemas/doctor.ts";
import type { Output } from "../action.ts";
import { table } from "../layout.ts";

export function doctorOutput(report: DoctorReport): Output {
  return { json: report, exitStatus: report.ok ? 0 : 1, text: () => showChecks(report.checks) };
}

function showChecks(checks: Diagnosis[]): string {
  return table(
    checks.flatMap(({ name, state, detail, hint }) => [
      [state, name, detail],
      ...(hint ? [["", "", hint]] : []),
    ]),
  );
}

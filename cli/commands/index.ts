import type { Command } from "commander";
import { addImportCases } from "./import-cases.ts";
import { addImportRuns } from "./import-runs.ts";
import { addInit } from "./init.ts";
import { addGrade } from "./grade.ts";
import { addReport } from "./report.ts";
import { addVerify } from "./verify.ts";

/** Every command, under the heading that `--help` shows it with. */
export const COMMANDS: Record<string, ((program: Command) => void)[]> = {
  "Set up": [addImportCases, addImportRuns, addInit],

  Certify: [
    //
  ],

  Grade: [addVerify, addGrade, addReport],

  Operate: [
    //
  ],
};

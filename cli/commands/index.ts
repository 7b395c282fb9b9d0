import type { Command } from "commander";
import {
  addBrittleness,
  addDisputes,
  addLabels,
  addMutate,
  addQuery,
  addResolve,
  addSanity,
  addSpotCheck,
} from "./audit.ts";
import {
  addApprove,
  addCertify,
  addDiff,
  addLog,
  addReject,
  addStart,
  addStatus,
} from "./checkpoints.ts";
import { addCompare, addGate, addGrade, addPredict, addReport, addVerify } from "./grade.ts";
import { addImport } from "./import.ts";
import { addJudge } from "./judge.ts";
import { addDoctor, addMcp, addServe, addStoreMove, addWorker } from "./operate.ts";
import { addPseudonyms } from "./pseudonyms.ts";
import { addCancel, addRun, addServeCases, addTry } from "./run.ts";
import { addDemo, addIncident, addInit, addLoad } from "./setup.ts";
import { addExport, addMergeFile, addResults } from "./share.ts";
import { addSigners } from "./signers.ts";
import { addTraces } from "./traces.ts";

type AddCommand = (program: Command) => void;

/** What adds each command, by its first word, under the heading that `--help` shows it with. */
export const COMMANDS: Record<string, Record<string, AddCommand>> = {
  "Set up": {
    demo: addDemo,
    init: addInit,
    signers: addSigners,
    import: addImport,
    pseudonyms: addPseudonyms,
    incident: addIncident,
    load: addLoad,
  },

  Certify: {
    start: addStart,
    status: addStatus,
    approve: addApprove,
    disputes: addDisputes,
    sanity: addSanity,
    query: addQuery,
    labels: addLabels,
    mutate: addMutate,
    brittleness: addBrittleness,
    "spot-check": addSpotCheck,
    resolve: addResolve,
    certify: addCertify,
    reject: addReject,
    diff: addDiff,
    log: addLog,
  },

  Run: { try: addTry, run: addRun, "serve-cases": addServeCases, cancel: addCancel },

  Grade: { verify: addVerify, predict: addPredict, grade: addGrade, report: addReport },

  Judge: { judge: addJudge },

  Compare: { compare: addCompare, gate: addGate },

  Investigate: {
    traces: addTraces,
  },

  Share: { export: addExport, results: addResults, "merge-file": addMergeFile },

  Operate: {
    serve: addServe,
    mcp: addMcp,
    worker: addWorker,
    store: addStoreMove,
    doctor: addDoctor,
  },
};

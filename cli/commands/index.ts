import type { Command } from "commander";
import { addImportCases } from "./import-cases.ts";
import { addImportHits } from "./import-hits.ts";
import { addImportHoldout } from "./import-holdout.ts";
import { addImportRules } from "./import-rules.ts";
import { addImportRuns } from "./import-runs.ts";
import { addImportSecure } from "./import-secure.ts";
import { addIncident } from "./incident.ts";
import { addExport } from "./export.ts";
import { addResults } from "./results.ts";
import { addInit } from "./init.ts";
import { addGrade } from "./grade.ts";
import { addReport } from "./report.ts";
import { addApprove } from "./approve.ts";
import { addCertify } from "./certify.ts";
import { addCompare } from "./compare.ts";
import { addGate } from "./gate.ts";
import { addDisputes } from "./disputes.ts";
import { addDemo } from "./demo.ts";
import { addDoctor } from "./doctor.ts";
import { addPredict } from "./predict.ts";
import { addQuery } from "./query.ts";
import { addReject } from "./reject.ts";
import { addResolve } from "./resolve.ts";
import { addSanity } from "./sanity.ts";
import { addStart } from "./start.ts";
import { addStatus } from "./status.ts";
import { addStoreMove } from "./store-move.ts";
import { addServe } from "./serve.ts";
import { addWorker } from "./worker.ts";
import { addSigners } from "./signers.ts";
import { addDiff } from "./diff.ts";
import { addLabels } from "./labels.ts";
import { addMcp } from "./mcp.ts";
import { addMergeFile } from "./merge-file.ts";
import { addMutate } from "./mutate.ts";
import { addJudge } from "./judge.ts";
import { addLoad } from "./load.ts";
import { addLog } from "./log.ts";
import { addBrittleness } from "./brittleness.ts";
import { addCancel } from "./cancel.ts";
import { addTracesExport } from "./traces-export.ts";
import { addTracesIngest } from "./traces-ingest.ts";
import { addTry } from "./try.ts";
import { addRun } from "./run.ts";
import { addVerify } from "./verify.ts";
import { addTracesAsk } from "./traces-ask.ts";
import { addTracesDb } from "./traces-db.ts";
import { addTracesRebuild } from "./traces-rebuild.ts";
import { addTracesShow } from "./traces-show.ts";
import { addTracesSql } from "./traces-sql.ts";

type AddCommand = (program: Command) => void;

/** What adds each command, by its first word, under the heading that `--help` shows it with. */
export const COMMANDS: Record<string, Record<string, AddCommand[]>> = {
  "Set up": {
    demo: [addDemo],
    init: [addInit],
    signers: [addSigners],
    import: [
      addImportCases,
      addImportRuns,
      addImportRules,
      addImportSecure,
      addImportHoldout,
      addImportHits,
    ],
    incident: [addIncident],
    load: [addLoad],
  },

  Certify: {
    start: [addStart],
    status: [addStatus],
    approve: [addApprove],
    disputes: [addDisputes],
    sanity: [addSanity],
    query: [addQuery],
    labels: [addLabels],
    mutate: [addMutate],
    brittleness: [addBrittleness],
    resolve: [addResolve],
    certify: [addCertify],
    reject: [addReject],
    diff: [addDiff],
    log: [addLog],
  },

  Run: { try: [addTry], run: [addRun], cancel: [addCancel] },

  Grade: { verify: [addVerify], predict: [addPredict], grade: [addGrade], report: [addReport] },

  Judge: { judge: [addJudge] },

  Compare: { compare: [addCompare], gate: [addGate] },

  Investigate: {
    traces: [
      addTracesIngest,
      addTracesAsk,
      addTracesSql,
      addTracesShow,
      addTracesDb,
      addTracesExport,
      addTracesRebuild,
    ],
  },

  Share: { export: [addExport], results: [addResults], "merge-file": [addMergeFile] },

  Operate: {
    serve: [addServe],
    mcp: [addMcp],
    worker: [addWorker],
    store: [addStoreMove],
    doctor: [addDoctor],
  },
};

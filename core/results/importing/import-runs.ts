import type { RunsImported } from "../../../schemas/import.ts";
import { GroundsealError } from "../../base/errors.ts";
import { isRunsExport } from "./archive/read-archive.ts";
import type { Workspace } from "../../base/workspace.ts";
import { isLog } from "./logs/is-log.ts";
import { LOG_OPTIONS, type ImportLogsOptions, type ImportRunsOptions } from "./options.ts";
import type { Importer } from "../../dataset/editing.ts";
import { importTable } from "./runs/import-table.ts";

export type { ImportRunsOptions };

const TABLE_OPTIONS = [
  "wide",
  "caseColumn",
  "outputColumn",
  "byRow",
  "rowsOf",
  "ignore",
  "encoding",
  "sheet",
] as const;

/** `file` is the first of `files`. */
type Request = ImportRunsOptions & ImportLogsOptions;

interface RunImporter {
  /** Whether the options or the file's first bytes are of its kind. */
  takes(request: Request): boolean | Promise<boolean>;
  load(): Promise<Importer<Request, RunsImported>>;
}

/** Tried in order. What none of them takes is read as a table, whose reader says what is wrong. */
const RUN_IMPORTERS: RunImporter[] = [
  {
    takes: (request) => !needsLogs(request) && isRunsExport(request.file),
    load: async () => (await import("./archive/restore-runs.ts")).restoreRuns,
  },
  {
    takes: (request) => !needsTable(request) && (needsLogs(request) || isLog(request.file)),
    load: async () => (await import("./import-logs.ts")).importLogs,
  },
];

/** Stores the runs in a table of answers, an export, or logs. A file with errors adds nothing. */
export async function importRuns(
  workspace: Workspace,
  options: Omit<ImportRunsOptions & ImportLogsOptions, "file" | "files"> & {
    file: string | readonly string[];
  },
): Promise<RunsImported> {
  const files = [options.file].flat();
  const request = { ...options, files, file: files[0] ?? "" };
  if (needsLogs(request) && needsTable(request)) {
    const message = "Options for a table go with one table, and not with those for logs.";
    throw new GroundsealError("usage", message, "See `groundseal import runs --help`.");
  }
  for (const importer of RUN_IMPORTERS) {
    if (await importer.takes(request)) return (await importer.load())(workspace, request);
  }
  return importTable(workspace, request);
}

function needsLogs(request: Request): boolean {
  return request.files.length > 1 || LOG_OPTIONS.some((option) => request[option]);
}

function needsTable(request: Request): boolean {
  return TABLE_OPTIONS.some((option) => request[option]);
}

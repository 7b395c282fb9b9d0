// A pinned dataset's cases, written out for graders.
export {
  exportCases,
  type CasesExport,
  type ExportCasesOptions,
} from "./exporting/cases/export-cases.ts";
export { formatByEnding, writeBytes } from "./exporting/output-file.ts";

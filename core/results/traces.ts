// Other harnesses' logs, and SQL over every run.
export { findTrace, type FoundTrace } from "./traces/catalog/find-trace.ts";
export { queryTraces, rebuildCatalog } from "./traces/catalog/query.ts";
export type { CatalogOptions } from "./traces/catalog/refresh.ts";
export type { TraceRows } from "./traces/catalog/select.ts";
export { writeTraceDatabase } from "./traces/catalog/trace-database.ts";
export { exportRecord, exportTraces } from "./traces/export/export-traces.ts";
export { ingestFiles } from "./traces/ingest-files.ts";
export { logReader } from "./traces/logged-trace.ts";
export { askTraces } from "./traces/questions/ask.ts";
export { QUESTIONS } from "./traces/questions/index.ts";
export { ingestLog, storedLog } from "./traces/storage/sources.ts";
export { findRecord, recordBytes } from "./traces/stored-run.ts";

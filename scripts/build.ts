import { buildBytecode } from "./build/bytecode.ts";
import { buildConsole } from "./build/console.ts";
import { buildJsonSchemas } from "./build/json-schemas.ts";
import { buildPrograms } from "./build/programs.ts";
import { buildWorkflows } from "./build/workflows.ts";

/** Each source file becomes dist/NAME.js, and is executable if it is a command. */
const ENTRIES = [
  { name: "cli", source: "cli/launch.ts", isCommand: true },
  { name: "main", source: "cli/main.ts", isCommand: false },
  { name: "index", source: "index.ts", isCommand: false },
  { name: "hash-thread", source: "core/dataset/integrity/hash-thread.ts", isCommand: false },
  { name: "query-thread", source: "core/base/store/sqlite/query-thread.ts", isCommand: false },
  { name: "duckdb-child", source: "core/environments/duckdb/child-main.ts", isCommand: false },
  { name: "select-child", source: "core/results/traces/catalog/select-child.ts", isCommand: false },
  { name: "download-temporal", source: "temporal/server/download.ts", isCommand: false },
];

await Promise.all([buildPrograms(ENTRIES), buildWorkflows(), buildJsonSchemas(), buildConsole()]);
await buildBytecode();

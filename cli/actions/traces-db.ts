import { shortHash } from "../../core/base/system/hash.ts";
import { findTrace } from "../../core/results/traces/catalog/find-trace.ts";
import { writeTraceDatabase } from "../../core/results/traces/catalog/trace-database.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ output?: string }>(
  async ({ workspace, args: [name = ""], options }) => {
    const found = await findTrace(workspace, name);
    const file = options.output ?? `${shortHash(found.run.id)}.db`;
    await writeTraceDatabase(workspace, found, file);
    return { json: { id: found.run.id, file }, text: () => `Wrote ${file}.` };
  },
);

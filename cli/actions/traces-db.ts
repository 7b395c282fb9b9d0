import { shortHash } from "../../core/base/data.ts";
import { findTrace, writeTraceDatabase } from "../../core/results/traces.ts";
import { workspaceAction } from "../workspace-action.ts";

export default workspaceAction<{ output?: string }>(
  async ({ workspace, args: [name = ""], options }) => {
    const found = await findTrace(workspace, name);
    const file = options.output ?? `${shortHash(found.run.id)}.db`;
    await writeTraceDatabase(workspace, found, file);
    return { json: { id: found.run.id, file }, text: () => `Wrote ${file}.` };
  },
);

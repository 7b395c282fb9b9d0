import { openWorkspace, type Workspace } from "../core/base/workspace.ts";
import { action, type Action, type Context, type Output } from "./action.ts";

export interface WorkspaceContext<Options = object> extends Context<Options> {
  workspace: Workspace;
}

export function workspaceAction<Options = object>(
  run: (context: WorkspaceContext<Options>) => Promise<Output | undefined>,
): Action {
  return action<Options>(async (context) => {
    const workspace = await openWorkspace();
    try {
      return await run({ ...context, workspace });
    } finally {
      await workspace.close();
    }
  });
}

import { basename } from "node:path";
import { listDatasets } from "../../../core/base/workspace.ts";
import type { SESSION_ROUTES } from "../../../schemas/console/session.ts";
import type { Handlers } from "../context.ts";
import { personAt } from "../person.ts";
import { revisionOf } from "../revision.ts";

export const sessionHandlers: Handlers<keyof typeof SESSION_ROUTES> = {
  "GET /api/datasets": async (_, { workspace }) => ({ datasets: await listDatasets(workspace) }),
  async "GET /api/session"(_, context) {
    const workspace = { id: context.workspace.id, name: basename(context.workspace.root) };
    const { name, roles, cannotSign } = await personAt(context);
    return { workspace, signer: name, roles, cannotSign };
  },

  async "GET /api/revision"(_, { workspace, activity, background }) {
    return { revision: await revisionOf(workspace), activity, work: await background.list() };
  },
};

import { basename } from "node:path";
import { toFailure } from "../../../core/errors.ts";
import { listDatasets } from "../../../core/workspace/layout.ts";
import type { SESSION_ROUTES } from "../../../schemas/console/session.ts";
import type { Handlers } from "../context.ts";
import { revisionOf } from "../revision.ts";

export const sessionHandlers: Handlers<keyof typeof SESSION_ROUTES> = {
  "GET /api/datasets": async (_, { workspace }) => ({ datasets: await listDatasets(workspace) }),
  async "GET /api/session"(_, context) {
    const workspace = { id: context.workspace.id, name: basename(context.workspace.root) };
    try {
      return { workspace, signer: (await context.signer()).name, cannotSign: null };
    } catch (error) {
      return { workspace, signer: null, cannotSign: toFailure(error) };
    }
  },

  async "GET /api/revision"(_, { workspace, activity }) {
    return { revision: await revisionOf(workspace), activity };
  },
};

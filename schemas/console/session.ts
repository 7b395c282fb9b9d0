import { z } from "zod";
import { Failure } from "../error.ts";
import type { RouteTable } from "./route.ts";

export const SESSION_ROUTES = {
  "GET /api/session": {
    summary: "The workspace, and who signs in it",
    input: z.object({}),
    output: z.object({
      workspace: z.object({ id: z.string(), name: z.string() }),
      signer: z.string().nullable(),
      cannotSign: Failure.nullable(),
    }),
  },
} satisfies RouteTable;

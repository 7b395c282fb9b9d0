import { z } from "zod";
import { Failure } from "../error.ts";
import type { RouteTable } from "./route.ts";

export const Activity = z.object({
  progress: z.string().nullable().describe("One line about the work in hand."),
  notices: z.array(z.string()).describe("Oldest first."),
});
export type Activity = z.infer<typeof Activity>;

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
  "GET /api/datasets": {
    summary: "The names of the workspace's datasets",
    input: z.object({}),
    output: z.object({ datasets: z.array(z.string()) }),
  },
  "GET /api/revision": {
    summary: "A token that changes whenever a view may have, and what the pipeline has said lately",
    input: z.object({}),
    output: z.object({ revision: z.string(), activity: Activity }),
  },
} satisfies RouteTable;

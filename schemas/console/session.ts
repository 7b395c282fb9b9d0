import { z } from "zod";
import { Failure } from "../error.ts";
import { Role } from "../statement.ts";
import type { RouteTable } from "./route.ts";

export const Activity = z.object({
  progress: z.string().nullable().describe("One line about the work in hand."),
  notices: z.array(z.string()).describe("Oldest first."),
});
export type Activity = z.infer<typeof Activity>;

export const Work = z.object({
  dataset: z.string(),
  isRunning: z.boolean(),
  isElsewhere: z.boolean().optional().describe("It was started outside this console."),
  failure: Failure.nullable().describe("How the last work ended, if badly."),
});
export type Work = z.infer<typeof Work>;

export const SESSION_ROUTES = {
  "GET /api/session": {
    summary: "The workspace, and who signs in it",
    input: z.object({}),
    output: z.object({
      workspace: z.object({ id: z.string(), name: z.string() }),
      signer: z.string().nullable(),
      roles: z.array(Role),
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
    output: z.object({
      revision: z.string(),
      activity: Activity,
      work: z.array(Work).describe("What is under way, and how this console's work ended."),
    }),
  },
} satisfies RouteTable;

import { z } from "zod";
import { Failure } from "../error.ts";
import { Name } from "../primitives.ts";
import { Cancelled } from "../running.ts";
import { ToDo, Standing } from "../standing.ts";
import type { RouteTable } from "./route.ts";

export const Overview = z.object({
  standing: Standing,
  remarks: z.record(z.string(), z.string()).describe("A few words on each environment."),
  errands: z.array(ToDo),
});
export type Overview = z.infer<typeof Overview>;

const OfDataset = z.object({ dataset: Name });

export const PIPELINE_ROUTES = {
  "GET /api/inbox": {
    summary: "Where every dataset stands, and what waits for whom",
    input: z.object({}),
    output: z.object({
      datasets: z.array(Overview),
      unreadable: z.array(z.object({ dataset: z.string(), failure: Failure })),
    }),
  },
  "GET /api/pipeline": {
    summary: "Where one dataset stands",
    input: OfDataset,
    output: Overview,
  },
  "POST /api/start": {
    summary: "Begin or resume the pipeline. It answers at once; GET /api/revision follows the work",
    input: OfDataset,
    output: z.object({}),
  },
  "POST /api/cancel": {
    summary:
      "Stop a dataset's runs, and keep those that have finished. Only a maintainer may stop another's",
    input: OfDataset,
    output: Cancelled,
  },
} satisfies RouteTable;

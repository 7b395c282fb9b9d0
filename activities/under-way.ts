import type { ActivityInterceptorsFactory } from "@temporalio/worker";
import { z } from "zod";
import type { Workspace } from "../core/base/workspace.ts";
import { whileWorkingOn } from "../core/pipeline/work.ts";
import { Name } from "../schemas/primitives.ts";

const OfDataset = z.object({ dataset: Name });

/** Around every activity whose order names a dataset: shows any console that it is being worked on. */
export function underWayInterceptor(workspace: Workspace): ActivityInterceptorsFactory {
  return () => ({
    inbound: {
      execute(input, next) {
        const dataset = OfDataset.safeParse(input.args[0]).data?.dataset;
        return dataset ? whileWorkingOn(workspace, dataset, () => next(input)) : next(input);
      },
    },
  });
}

import type { Workspace } from "../core/base/workspace.ts";
import type { Listener } from "../temporal/link.ts";
import { openPipeline, type Pipeline } from "../temporal/pipeline.ts";
import type { Action, Output } from "./action.ts";
import type { Terminal } from "./terminal.ts";
import { workspaceAction, type WorkspaceContext } from "./workspace-action.ts";

export interface PipelineContext<Options> extends WorkspaceContext<Options> {
  pipeline: Pipeline;
  dataset: string;
}

export function openPipelineOn(workspace: Workspace, terminal: Terminal): Pipeline {
  return openPipeline(workspace, listenerOf(terminal));
}

export function listenerOf(terminal: Terminal): Listener {
  return {
    onNotice: (text) => terminal.say(text),
    onProgress: (text) => terminal.progress(text),
    onInterrupt(cancel) {
      const interrupt = (): void => {
        terminal.say("Cancelling. Ctrl-C again leaves at once.");
        void cancel();
      };
      process.once("SIGINT", interrupt);
      return () => void process.off("SIGINT", interrupt);
    },
  };
}

export function pipelineAction<Options = object>(
  run: (context: PipelineContext<Options>) => Promise<Output>,
): Action {
  return workspaceAction<Options>(async (context) => {
    const { workspace, terminal, args } = context;
    const pipeline = openPipelineOn(workspace, terminal);
    try {
      return await run({ ...context, pipeline, dataset: args[0] ?? "" });
    } finally {
      await pipeline.close();
    }
  });
}

import type { Workspace } from "../../base/workspace/workspace.ts";
import type { Engine } from "./engine.ts";

type OpenEngine = (workspace: Workspace) => Engine;

/** Loads an engine's code, and so its packages, only when it is first used. */
export function lazyEngine(load: () => Promise<OpenEngine>): OpenEngine {
  return (workspace) => {
    let opening: Promise<Engine> | undefined;
    const engine = (): Promise<Engine> => (opening ??= load().then((open) => open(workspace)));
    return {
      open: async (...given) => (await engine()).open(...given),
      survey: async (...given) => (await engine()).survey(...given),
      fingerprint: async (...given) => (await engine()).fingerprint(...given),
      close: async () => (await opening)?.close(),
    };
  };
}

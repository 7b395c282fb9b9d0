import { toFailure } from "../core/base/errors.ts";
import type { Workspace } from "../core/base/workspace.ts";
import { openLink, type Link, type Listener } from "./link.ts";

/** Gives all its callers one link, opened when the first asks. */
export interface LinkSource {
  connect: () => Promise<Link>;
  close: () => Promise<void>;
}

/** Works only while no other process does. After a failure, the next caller tries again. */
export function linkOnDemand(workspace: Workspace, listener: Listener): LinkSource {
  let linking: Promise<Link> | undefined;
  return {
    connect: () =>
      (linking ??= openLink(workspace, listener).catch((error: unknown) => {
        linking = undefined;
        throw error;
      })),
    async close() {
      const link = await linking?.catch(() => undefined);
      linking = undefined;
      await link?.close();
    },
  };
}

/** Connects at once, and keeps a worker up for commands to attach to. A failure is only a notice. */
export function standingLink(workspace: Workspace, listener: Listener): LinkSource {
  const source = linkOnDemand(workspace, listener);
  const stopping = new AbortController();
  let standing: Promise<void> | undefined;

  async function stand(): Promise<void> {
    try {
      const link = await source.connect();
      await link.stand(stopping.signal, () => listener.onStanding?.());
    } catch (error) {
      if (stopping.signal.aborted) return;
      const { message, hint } = toFailure(error);
      listener.onNotice?.(`No worker is up, so the pipeline cannot move: ${message}\n${hint}`);
      await source.close().catch(() => undefined);
      standing = undefined;
    }
  }

  standing = stand();
  return {
    async connect() {
      stopping.signal.throwIfAborted();
      standing ??= stand();
      return source.connect();
    },
    async close() {
      stopping.abort();
      await standing;
      await source.close();
    },
  };
}

import type { Scripted } from "../support/model-server.ts";
import type { Command } from "./processes.ts";
import { HANGING, RUBBISH, THROTTLING } from "./provider.ts";
import type { Fault, FaultKind } from "./schedule.ts";
import type { Site } from "./site.ts";

/** One command, and what is done to it. */
export interface Bout {
  site: Site;
  args: string[];
  command: Command;
  rivals: Command[];
  workers: Command[];
  /** What undoes the faults, once the command and its rivals have ended. */
  repairs: (() => unknown)[];
}

/** It calls `landed` only on a sign that the product met the fault. */
type Strike = (bout: Bout, fault: Fault, landed: () => void) => void | Promise<void>;

const CALLS_OF_A_SHORT_TROUBLE = 3;

export const STRIKES: Record<FaultKind, Strike> = {
  "command killed"({ command }, _, landed) {
    if (command.kill()) landed();
  },

  async "worker killed"({ site, workers }, _, landed) {
    if (workers.some((worker) => worker.kill())) landed();
    // On a laptop the command takes over. On a cluster, only a worker can.
    if (site.cluster && !workers.some((worker) => worker.isRunning())) {
      workers.push(await site.startWorker());
    }
  },

  "Temporal killed"({ site }, _, landed) {
    if (site.killTemporal()) landed();
  },

  async "PostgreSQL killed"({ site: { cluster }, repairs }, { isLasting }, landed) {
    const restart = await cluster?.killPostgres();
    if (!restart) return;
    landed();
    if (!isLasting) restart().catch(() => undefined);
    repairs.push(restart);
  },

  "disk full"({ site, command, repairs }, _, landed) {
    site.disk?.fill();
    repairs.push(() => {
      site.disk?.free();
      // A command that had nothing left to write never met it.
      if (/no space|out of diskspace|disk is full|disk I\/O/i.test(command.stdout)) landed();
    });
  },

  "provider hangs": providerSends(HANGING),
  "provider throttles": providerSends(THROTTLING),
  "provider returns rubbish": providerSends(RUBBISH),

  "push rejected"({ site: { remote }, repairs }, _, landed) {
    remote.close();
    repairs.push(() => remote.reopen() && landed());
  },

  "commands race"({ site, args, command, rivals }, { isLasting }, landed) {
    // Either two people give the same command, or one of them only takes the work up.
    const rival = site.groundseal(...(isLasting ? ["start", "quiz", "--json"] : args));
    rivals.push(rival);
    void command.ended.then(() => rival.hasBegun && landed());
  },
};

function providerSends(replies: Scripted[]): Strike {
  return ({ site: { provider }, repairs }, { isLasting }, landed) => {
    provider.misbehave(replies, isLasting ? Infinity : CALLS_OF_A_SHORT_TROUBLE, landed);
    repairs.push(provider.recover);
  };
}

import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { rmSync, writeFileSync } from "node:fs";
import { cp, rm } from "node:fs/promises";
import { join } from "node:path";
import { systemCodeOf } from "../../core/base/errors.ts";

const SIZE = 48 * 2 ** 20;
const UNSHARE = ["--user", "--map-root-user", "--mount"];

/** A small tmpfs over a folder, in a mount namespace that nothing else on the machine sees. */
export interface SmallDisk {
  /** Goes before a command that is to see it. */
  enter: string[];
  fill(): void;
  free(): void;
  /** Leaves its files in the folder that it covered. */
  unmount(): Promise<void>;
}

export function canMountDisks(): boolean {
  return spawnSync("unshare", [...UNSHARE, "mount", "-t", "tmpfs", "tmpfs", "/tmp"]).status === 0;
}

export async function mountSmallDisk(folder: string): Promise<SmallDisk> {
  // The namespace lives as long as `cat`, and so no longer than this process.
  const script = `mount -t tmpfs -o size=${SIZE} tmpfs "$0" && echo mounted && exec cat`;
  const holder = spawn("unshare", [...UNSHARE, "sh", "-c", script, folder]);
  const ended = once(holder, "exit");
  await Promise.race([once(holder.stdout, "data"), ended]);
  if (holder.exitCode !== null) throw new Error(`No tmpfs: ${String(holder.stderr.read())}`);

  const inside = `/proc/${holder.pid}/root${folder}`;
  const ballast = join(inside, "ballast");
  await cp(folder, inside, { recursive: true });
  const free = (): void => rmSync(ballast, { force: true });
  return {
    enter: ["nsenter", `--target=${holder.pid}`, "--user", "--mount", "--preserve-credentials"],
    fill() {
      try {
        writeFileSync(ballast, Buffer.alloc(SIZE), { flag: "a" });
      } catch (error) {
        if (systemCodeOf(error) !== "ENOSPC") throw error;
      }
    },
    free,
    async unmount() {
      try {
        free();
        await rm(join(folder, "workspace"), { recursive: true });
        await cp(inside, folder, { recursive: true });
      } finally {
        holder.stdin.end();
        await ended;
      }
    },
  };
}

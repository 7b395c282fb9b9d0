import type { ChildProcess } from "node:child_process";
import type { Socket } from "node:net";
import type { RunFolder } from "./run-folder.ts";

export interface Launch {
  command: readonly string[];
  folder: RunFolder;
  /** Added to the launcher's own PATH, HOME and TMPDIR. */
  env: Record<string, string>;
  stdio: readonly [stdin: number | "pipe", stdout: number | "pipe", stderr: number | "pipe"];
}

export type Exit =
  | { kind: "exited"; status: number | NodeJS.Signals }
  /** The command never began, or something outside it took its sandbox away. */
  | { kind: "not-run" };

export interface Launched {
  /** Nothing that it started outlives it. */
  child: ChildProcess;
  exit: Promise<Exit>;
}

export interface Route {
  /** Where the command finds the gateway. */
  url: string;
  launch(launch: Launch): Launched;
  release(): void;
}

export interface Entrance {
  url: string;
  accept: (connection: Socket) => void;
}

/** One way to confine a command. Each run takes a route to the gateway, and launches on it. */
export type Launcher = (gateway: Entrance) => Promise<Route>;

import { existsSync } from "node:fs";
import { delimiter, isAbsolute, join } from "node:path";
import { GroundsealError, messageOf } from "../errors.ts";
import { sandboxLauncher, type SandboxPrograms } from "./bubblewrap.ts";
import { executeAlone } from "./execute.ts";

export type Sandbox = ({ usable: true } & SandboxPrograms) | { usable: false; reason: string };

let finding: Promise<Sandbox> | undefined;

/** Tells by trying, since a container or AppArmor may forbid what is installed. */
export async function findSandbox(): Promise<Sandbox> {
  const sandbox = await (finding ??= probe());
  if (!sandbox.usable) finding = undefined;
  return sandbox;
}

export async function requireSandbox(): Promise<SandboxPrograms> {
  const sandbox = await findSandbox();
  if (sandbox.usable) return sandbox;
  throw new GroundsealError(
    "no-sandbox",
    `Commands cannot be isolated here: ${sandbox.reason}.`,
    "On Linux, install bubblewrap and allow user namespaces (docs/variants.md). Or write " +
      "`sandbox: none` in groundseal.yaml: agents can then read the truth, and their runs are marked.",
  );
}

async function probe(): Promise<Sandbox> {
  const unusable = (reason: string): Sandbox => ({ usable: false, reason });
  if (process.platform !== "linux") return unusable("the sandbox needs Linux");
  const [bwrap, nsenter, setsid] = ["bwrap", "nsenter", "setsid"].map(onPath);
  if (!bwrap) return unusable("bubblewrap (bwrap) is not on PATH");
  if (!nsenter || !setsid) return unusable("util-linux (nsenter, setsid) is not on PATH");
  const programs = { bwrap, nsenter, setsid };
  try {
    const launcher = sandboxLauncher(programs, [], []);
    const job = { command: ["node", "--version"], files: [], mounts: [], env: {} };
    const { exit, log } = await executeAlone(launcher, job);
    const works = exit.kind === "exited" && exit.status === 0;
    return works ? { usable: true, ...programs } : unusable(log.trim() || "it did not start");
  } catch (error) {
    return unusable(messageOf(error).replace(/\.$/, ""));
  }
}

function onPath(program: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter).filter(isAbsolute);
  return folders.map((folder) => join(folder, program)).find(existsSync);
}

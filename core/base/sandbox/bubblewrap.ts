import { dirname, join } from "node:path";
import type { Readable, Writable } from "node:stream";
import { readFileSync } from "node:fs";
import { unique } from "../system/collections.ts";
import { isWithin, realPaths, type Mount } from "./mounts.ts";
import type { Exit, Launch, Launched, Launcher } from "./launcher.ts";
import { leaseNetwork } from "./networks.ts";
import { spawnGroup } from "./process-group.ts";

export interface SandboxPrograms {
  bwrap: string;
  nsenter: string;
  setsid: string;
}

const RUN_FOLDER = "/agent";
const HOME = "/groundseal/home";
const NODE_FOLDER = "/groundseal/bin";
const [OPTIONS_FD, STATUS_FD] = [3, 4];

/** Every namespace is new but the network, which `nsenter` has joined already. */
const CONFINEMENT = [
  ...["--unshare-all", "--share-net", "--unshare-user", "--hostname", "localhost"],
  ...["--cap-drop", "ALL", "--die-with-parent"],
  ...["--proc", "/proc", "--dev", "/dev", "--tmpfs", "/tmp", "--tmpfs", HOME],
  // A root without capabilities could still write these.
  ...["--remount-ro", "/proc"],
  ...["--symlink", process.execPath, `${NODE_FOLDER}/node`],
];

export function sandboxLauncher(
  programs: SandboxPrograms,
  mounts: readonly Mount[],
  hidden: readonly string[],
): Launcher {
  const path = [
    ...mounts.flatMap((mount) => mount.programs ?? []),
    ...[NODE_FOLDER, "/usr/local/bin", "/usr/bin", "/bin"],
  ].join(":");
  const shared = [
    ...CONFINEMENT,
    ...fileView([programs.setsid, ...mounts.map((mount) => mount.path)], hidden),
  ];

  return async ({ accept }) => {
    const { port, entry, release } = await leaseNetwork(programs.bwrap, accept);
    const launch = ({ command, folder, env, stdio }: Launch): Launched => {
      const variables = Object.entries({ PATH: path, HOME, TMPDIR: "/tmp", ...env });
      const options = [
        ...shared,
        ...["--bind", folder.root, RUN_FOLDER, "--chdir", join(RUN_FOLDER, folder.start)],
        ...variables.flatMap((variable) => ["--setenv", ...variable]),
      ];
      return start(programs, entry, options, { command, stdio });
    };
    return { url: `http://127.0.0.1:${port}`, launch, release };
  };
}

/** The options go through a pipe, since they hold the token and anyone can read a command line. */
function start(
  { bwrap, nsenter, setsid }: SandboxPrograms,
  entry: string[],
  options: string[],
  { command, stdio }: Pick<Launch, "command" | "stdio">,
): Launched {
  const descriptors = ["--args", `${OPTIONS_FD}`, "--json-status-fd", `${STATUS_FD}`];
  // Only the command leaves the process group, so that it cannot signal bwrap. With --new-session
  // the sandbox's first process would leave too, and could miss a kill that comes as it starts.
  const child = spawnGroup([nsenter, ...entry, bwrap, ...descriptors, setsid, "--", ...command], {
    cwd: "/",
    env: {},
    stdio: [...stdio, "pipe", "pipe"],
  });
  const exit = new Promise<Exit>((resolve, reject) => {
    let report = "";
    child.on("error", reject).on("close", () => resolve(exitOf(report)));
    (child.stdio[STATUS_FD] as Readable).on("data", (text: Buffer) => (report += text.toString()));
    (child.stdio[OPTIONS_FD] as Writable)
      .on("error", () => undefined)
      .end(`${options.join("\0")}\0`);
  });
  return { child, exit };
}

/** bwrap reports an exit code only for a command that really began, on a pipe that it never had. */
function exitOf(report: string): Exit {
  const status = /"exit-code": *(\d+)/.exec(report)?.[1];
  return status === undefined ? { kind: "not-run" } : { kind: "exited", status: Number(status) };
}

/** Programs and their libraries. Of /etc, only what they need to start. */
const SYSTEM = [
  ...["/usr", "/bin", "/sbin", "/lib", "/lib32", "/lib64", "/nix/store"],
  ...["alternatives", "ld.so.cache", "passwd", "group", "hosts", "nsswitch.conf", "os-release"]
    .concat("ssl/certs", "ssl/openssl.cnf", "pki/tls/certs", "pki/ca-trust")
    .map((name) => `/etc/${name}`),
];

interface Layer {
  path: string;
  kind: "shown" | "hidden";
}

/**
 * The arguments that make bwrap show the system, Node and the mounts, read-only. Where one of
 * them holds a hidden folder, an empty one covers it. The deeper path always wins.
 */
function fileView(mounts: readonly string[], hidden: readonly string[]): string[] {
  const named = [...SYSTEM, ...mounts];
  const layers: Layer[] = [
    ...unique(realPaths([...named, ...nodeFiles()])).map((path) => ({
      path,
      kind: "shown" as const,
    })),
    ...unique(realPaths(hidden)).map((path) => ({ path, kind: "hidden" as const })),
  ].sort((left, right) => left.path.length - right.path.length);

  const laid: Layer[] = [];
  const isShown = (path: string): boolean =>
    laid.findLast((layer) => isWithin(layer.path, path))?.kind === "shown";
  for (const layer of layers) {
    if (isShown(layer.path) !== (layer.kind === "shown")) laid.push(layer);
  }

  const links = unique(named).filter((path) => !isShown(path));
  return [
    ...laid.flatMap(({ path, kind }) =>
      kind === "shown" ? ["--ro-bind", path, path] : ["--tmpfs", path],
    ),
    ...links
      .filter((path) => !links.some((other) => other !== path && isWithin(other, path)))
      .flatMap((path) => realPaths([path]).flatMap((real) => ["--symlink", real, path])),
  ];
}

/** Node itself, and the libraries that were installed beside it, as conda and Homebrew do. */
function nodeFiles(): string[] {
  const libraries = readFileSync("/proc/self/maps", "utf8").match(/\/.*\.so[.\d]*$/gm) ?? [];
  const folders = libraries.filter((file) => !file.includes("/node_modules/")).map(dirname);
  return [process.execPath, ...folders];
}

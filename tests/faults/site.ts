import { execFile } from "node:child_process";
import { cp, mkdtemp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { promisify } from "node:util";
import { ID_FILE } from "../../core/base/workspace/workspace.ts";
import { startCluster, type Cluster } from "./cluster.ts";
import { mountSmallDisk, type SmallDisk } from "./disk.ts";
import { killProcess, launch, MARK, markedProcesses, type Command } from "./processes.ts";
import { startProvider, type Provider } from "./provider.ts";
import { configure } from "./quiz.ts";
import { makeRemote, type Remote } from "./remote.ts";
import type { Schedule } from "./schedule.ts";

/** One schedule's own copy of everything that can fail. */
export interface Site {
  folder: string;
  provider: Provider;
  remote: Remote;
  cluster: Cluster | undefined;
  /** Only where the schedule fills it. */
  disk: SmallDisk | undefined;
  /** Hears of all progress, and holds it up until it returns. */
  onEvent: (event: string) => Promise<void>;
  groundseal(...args: string[]): Command;
  startWorker(): Promise<Command>;
  killTemporal(): boolean;
  /** In the workspace, once it is off the small disk. */
  git(...args: string[]): Promise<string>;
  unmount(): Promise<void>;
  close(): Promise<void>;
}

export async function openSite(template: string, folder: string, plan: Schedule): Promise<Site> {
  const root = join(folder, "disk", "workspace");
  await cp(join(template, "workspace"), root, { recursive: true });
  const id = (await readFile(join(root, ID_FILE), "utf8")).trim();
  const cluster =
    plan.setting === "cluster" ? await startCluster(join(folder, "cluster")) : undefined;
  const env = { ...environmentOf(template, folder), ...cluster?.env };
  const git = async (...args: string[]): Promise<string> =>
    (await promisify(execFile)("git", args, { cwd: root, env })).stdout.trimEnd();
  const remote = await makeRemote(join(folder, "remote.git"), git);
  const onEvent = (event: string): Promise<void> => site.onEvent(event);
  const provider = await startProvider(onEvent);
  await configure(root, provider.url, cluster ? "standing" : "own");
  const needsDisk = plan.faults.some(({ kind }) => kind === "disk full");

  const site: Site = {
    folder,
    provider,
    remote,
    cluster,
    git,
    disk: needsDisk ? await mountSmallDisk(join(folder, "disk")) : undefined,
    onEvent: () => Promise.resolve(),
    groundseal: (...args) =>
      launch([...args, "-C", root], { env, onEvent, prefix: site.disk?.enter }),
    async startWorker() {
      if (!cluster) return site.groundseal("worker", "--json");
      const cache = await mkdtemp(join(folder, "worker-"));
      return launch(["worker", "--workspace", id, "--json", "-C", cache], { env, onEvent });
    },
    killTemporal: () =>
      cluster?.killTemporal() ??
      markedProcesses(folder)
        .filter(({ commandLine }) => commandLine.includes("server start-dev"))
        .some(killProcess),
    async unmount() {
      const { disk } = site;
      site.disk = undefined;
      await disk?.unmount();
    },
    async close() {
      markedProcesses(folder).forEach(killProcess);
      await Promise.all([site.unmount(), provider.close(), cluster?.close()]);
    },
  };
  return site;
}

/** Nothing leads to the developer's own store, server or git settings. */
function environmentOf(template: string, folder: string): NodeJS.ProcessEnv {
  const foreign = /^(GIT_|TEMPORAL_|GROUNDSEAL_(?!TEMPORAL_BINARY)|NODE_EXTRA_CA_CERTS)/;
  return {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !foreign.test(name))),
    [MARK]: folder,
    GROUNDSEAL_KEY: join(template, "key"),
    GIT_CONFIG_GLOBAL: join(template, "gitconfig"),
    GIT_CONFIG_NOSYSTEM: "1",
    TEMPORAL_CONFIG_FILE: join(folder, "no-such-profiles.toml"),
  };
}

// `run` while a tenth of model calls fail and the command is killed twice. bench/ has it at full size.
import { spawn, type ChildProcess } from "node:child_process";
import { once } from "node:events";
import { allCases } from "../../../core/dataset/loading/dataset.ts";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { packageFile } from "../../../core/base/system/package-files.ts";
import { openWorkspace } from "../../../core/base/workspace/workspace.ts";
import { startModelServer } from "../../support/model-server.ts";
import { useStandIn } from "./stand-in.ts";

export interface Ordeal {
  root: string;
  env?: NodeJS.ProcessEnv;
  dataset: string;
  variants: string[];
  rounds: number;
  concurrency: number;
  /** The model calls at which the command is killed. */
  killAt: number[];
}

export async function undergo(ordeal: Ordeal) {
  const { root, env, dataset, variants, rounds, concurrency, killAt } = ordeal;
  let child: ChildProcess | undefined;
  let answers = 0;
  const server = await startModelServer(({ index }) => {
    if (killAt.includes(index)) {
      child?.kill("SIGKILL");
      return { fail: "drop" };
    }
    if (index % 10 === 9) return index % 20 === 9 ? { status: 503 } : { fail: "drop" };
    answers++;
    return "yes";
  });
  await useStandIn(root, server.url, variants, { concurrency });

  const command = ["run", dataset, "--provisional", "--rounds", String(rounds)];
  const endings: unknown[] = [];
  try {
    while (endings.length <= killAt.length) {
      child = spawn(process.execPath, [packageFile("dist", "cli.js"), ...command], {
        cwd: root,
        env,
        stdio: "ignore",
      });
      const [status, signal] = await once(child, "exit");
      endings.push(signal ?? status);
    }
  } finally {
    await server.close();
  }
  return { endings, answers, ...(await readBack(root, dataset)) };
}

async function readBack(root: string, dataset: string) {
  const workspace = await openWorkspace(root);
  try {
    const store = await workspace.store();
    const runs = await store.runsOf(dataset, allCases(await openDataset(workspace, dataset)));
    const faults = runs.filter(({ outcome }) => outcome === "harness-fault");
    const accounts = await store.transcripts(faults.map(({ serial }) => serial));
    const causes = [...accounts.values()].map(({ cause }) => cause);
    return { runs, causes, spending: await store.spending() };
  } finally {
    await workspace.close();
  }
}

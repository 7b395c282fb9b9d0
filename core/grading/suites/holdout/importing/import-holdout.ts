import { existsSync } from "node:fs";
import { mkdir, mkdtemp, rename, rm } from "node:fs/promises";
import { join } from "node:path";
import { stringify } from "yaml";
import { TableName } from "../../../../../schemas/environment.ts";
import type { HoldoutImported } from "../../../../../schemas/holdout.ts";
import { Instant } from "../../../../../schemas/primitives.ts";
import { openDuckDb } from "../../../../environments/evidence.ts";
import { describeProblem, GroundsealError } from "../../../../base/errors.ts";
import { importer, readExisting } from "../../../../dataset/editing.ts";
import {
  datasetPath,
  PLAN_FILE,
  planPath,
  schemaComment,
  scratchFolder,
  writeWorkspaceFile,
  type Workspace,
} from "../../../../base/workspace.ts";
import { ENVIRONMENT, FEED_HITS_FILE } from "../files.ts";
import { DraftFolder } from "./draft-folder.ts";
import type { ImportHoldoutOptions } from "./input.ts";
import { readFeed, type FoundRule } from "./read-feed.ts";
import { writeCases } from "./write-cases.ts";
import { writeCorpus } from "./write-corpus.ts";
import type { Problem } from "../../../../../schemas/error.ts";

/** Makes a dataset with one case for each rule of a feed. Input with errors makes nothing. */
export const importHoldout = importer({ read: readRules, write: makeDataset });

type Given = Omit<ImportHoldoutOptions, "onNote">;

interface Rules {
  feed: FoundRule[];
  notes: string[];
}

async function readRules(options: Given): Promise<Rules> {
  checkOptions(options);
  const notes: string[] = [];
  return { feed: await readFeed(options.feed, notes), notes };
}

async function makeDataset(
  workspace: Workspace,
  { feed, notes }: Rules,
  given: Given,
): Promise<HoldoutImported> {
  const onNote = (note: Problem): void => void notes.push(describeProblem(note));
  const options = { ...given, id: given.id ?? "id", table: given.table ?? "events", onNote };
  const { dataset } = options;
  await requireRoom(workspace, options);
  await mkdir(scratchFolder(workspace), { recursive: true });
  const scratch = await mkdtemp(join(scratchFolder(workspace), "holdout-"));
  const draft = new DraftFolder(dataset, scratch);
  // The corpus as it came is loaded once only, so its cache goes with the scratch folder.
  const reader = openDuckDb({ ...workspace, stateFolder: scratch });
  const engine = openDuckDb(workspace);
  try {
    const corpus = await writeCorpus(reader, draft, options, notes).finally(() => reader.close());
    const made = await writeCases(engine, draft, { ...corpus, feed }, options);
    await moveIn(workspace, dataset, scratch);
    return { dataset, ...made, notes: [...notes, ...made.notes] };
  } finally {
    await engine.close();
    await rm(scratch, { recursive: true, force: true });
  }
}

function checkOptions({ table, clock }: ImportHoldoutOptions): void {
  for (const [flag, schema, value] of [
    ["--table", TableName, table],
    ["--clock", Instant, clock],
  ] as const) {
    const issue = schema.optional().safeParse(value).error?.issues[0];
    if (issue) throw new GroundsealError("usage", `${flag} ${issue.message}.`, "Correct it.");
  }
}

async function requireRoom(
  workspace: Workspace,
  { dataset, replace }: ImportHoldoutOptions,
): Promise<void> {
  const { snapshot } = await readExisting(workspace, dataset);
  if (snapshot.files.size === 0) return;
  const isHoldout = snapshot.files.has(`${ENVIRONMENT}/${FEED_HITS_FILE}`);
  if (isHoldout && replace) return;
  const hint = isHoldout
    ? "Use --replace to make it afresh, or another name."
    : "Use another name.";
  throw new GroundsealError("usage", `The dataset ${dataset} exists already.`, hint);
}

/** The plan goes last, and one that exists is kept: after a crash, --replace completes the work. */
async function moveIn(workspace: Workspace, dataset: string, scratch: string): Promise<void> {
  const folder = join(workspace.root, datasetPath(dataset));
  const target = join(folder, ENVIRONMENT);
  await mkdir(folder, { recursive: true });
  if (existsSync(target)) await rename(target, join(scratch, "replaced"));
  await rename(join(scratch, ENVIRONMENT), target);
  if (existsSync(join(folder, PLAN_FILE))) return;
  const path = planPath(dataset);
  const plan = {
    version: 1,
    goal: "Measure how a variant's detection rules compare with experts', given one attack each.",
    suite: { name: "holdout" },
    environments: [ENVIRONMENT],
    rounds: 1,
  };
  await writeWorkspaceFile(workspace, path, schemaComment(path, "plan") + stringify(plan));
}

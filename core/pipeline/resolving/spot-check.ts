import { randomBytes } from "node:crypto";
import { isDeepStrictEqual } from "node:util";
import type { SpotCheck, SpotCheckPreview } from "../../../schemas/spot-check.ts";
import type { Role } from "../../../schemas/statement.ts";
import { GroundsealError } from "../../base/errors.ts";
import {
  authenticateText,
  draftVersion,
  listStatements,
  parseSigners,
  readRecords,
  readTrust,
  signDraft,
  writeStatement,
  type Authentic,
  type Signer,
} from "../../base/records.ts";
import { groupBy, plural } from "../../base/values.ts";
import { datasetPath, readingOnce, withDatasetLock, type Workspace } from "../../base/workspace.ts";
import { namedOrAllEnvironments, requireReviewable, type Dataset } from "../../dataset/cases.ts";
import { checkExpected, provisionalSnapshot } from "../../dataset/integrity.ts";
import {
  lostRecords,
  sampleOf,
  spotCheckRecords,
  surveyOf,
  type Survey,
} from "../../dataset/sampling.ts";
import { openForReview } from "../../grading/datasets.ts";

const DEFAULT_SIZE = 200;
const READERS: readonly Role[] = ["maintainer", "auditor"];

export interface SpotCheckOptions {
  /** A maintainer or an auditor. */
  signer: Signer;
  /** By default it draws from all environments at once. */
  environment?: string;
  /** By default 200. If fewer cases are left, it takes them all. */
  size?: number;
  /** Another signer, who is to supply the seed, so that the draw cannot be tried and thrown away. */
  seedFrom?: string;
  /** Draw nothing new, but supply the seed that a draw asks of this signer. */
  supplySeed?: boolean;
  /** Refuse unless the dataset, or the one environment, has this hash. */
  expect?: string;
  /** What `previewSpotCheck` gave. It refuses if the draw is no longer that one. */
  shown?: SpotCheckPreview;
  /** Shown what is about to be signed. It stops everything by throwing. */
  review?: (preview: SpotCheckPreview) => Promise<void>;
}

type Frame = Pick<Authentic<"draw">, "population" | "size">;

interface Proposal {
  dataset: Dataset;
  survey: Survey;
  preview: SpotCheckPreview;
  frame: Frame;
  version: number;
  follows: string[];
  /** The draw that the seed is for, if only a seed is signed. */
  seeded?: Authentic<"draw">;
}

/** Signs a random draw of cases that no person has decided. Nobody sees it before it is recorded. */
export async function spotCheck(
  opened: Workspace,
  name: string,
  options: SpotCheckOptions,
): Promise<SpotCheck> {
  const workspace = readingOnce(opened);
  await requireUsable(workspace, options);
  const reviewed = options.review && (await propose(workspace, name, options));
  if (reviewed && isWorthSigning(reviewed)) await options.review?.(reviewed.preview);
  const shown = options.shown ?? reviewed?.preview;

  return withDatasetLock(workspace, name, async () => {
    const proposal = await propose(workspace, name, options);
    const { preview, frame, survey } = proposal;
    if (shown && !isSameDraw(shown, preview)) {
      const message = `${name} or its records changed while the draw was shown. Nothing was signed.`;
      throw new GroundsealError("changed", message, [{ kind: "reread" }]);
    }
    if (!isWorthSigning(proposal)) return { ...preview, cases: [], statement: null };

    const seed = options.seedFrom === undefined ? randomBytes(32).toString("hex") : undefined;
    const statement = await record(workspace, proposal, options.signer, seed);
    const ids = new Map(survey.cases.map(({ mark, placed }) => [mark, placed.caseId]));
    const cases = seed ? sampleOf(frame, seed).flatMap((mark) => ids.get(mark) ?? []) : [];
    return { ...preview, cases, statement };
  });
}

/** What `spotCheck` would sign, with the same refusals. It says nothing of which cases are drawn. */
export async function previewSpotCheck(
  opened: Workspace,
  name: string,
  options: SpotCheckOptions,
): Promise<SpotCheckPreview> {
  const workspace = readingOnce(opened);
  await requireUsable(workspace, options);
  return (await propose(workspace, name, options)).preview;
}

function isSameDraw(shown: SpotCheckPreview, now: SpotCheckPreview): boolean {
  const names = Object.keys(now) as (keyof SpotCheckPreview)[];
  return names.every((name) => isDeepStrictEqual(shown[name], now[name]));
}

/** A first draw of nothing puts on record that every case was read. */
function isWorthSigning({ preview, seeded }: Proposal): boolean {
  return seeded !== undefined || preview.size > 0 || preview.earlierDraws === 0;
}

async function requireUsable(workspace: Workspace, options: SpotCheckOptions): Promise<void> {
  const { signer, size, seedFrom, supplySeed } = options;
  if (size !== undefined && !(Number.isSafeInteger(size) && size > 0)) {
    const hint = "Give a whole number of cases, such as 200.";
    throw new GroundsealError("usage", `A sample cannot have ${plural(size, "case")}.`, hint);
  }
  if (supplySeed && (size ?? seedFrom) !== undefined) {
    const message = "A seed is supplied for a draw as it was signed.";
    throw new GroundsealError("usage", message, "Leave out --size and --seed-from.");
  }
  if (seedFrom === undefined) return;
  const entries = parseSigners((await readTrust(workspace)).allowedSigners);
  if (seedFrom !== signer.name && entries.some(({ names }) => names.includes(seedFrom))) return;
  throw new GroundsealError(
    "usage",
    `The seed must come from another signer of this workspace, which ${seedFrom} is not.`,
    "`groundseal signers list` shows them.",
  );
}

async function propose(
  workspace: Workspace,
  name: string,
  options: SpotCheckOptions,
): Promise<Proposal> {
  const dataset = await openForReview(workspace, name);
  const records = await readRecords(workspace, name);
  const { hash } = provisionalSnapshot(dataset.snapshot, records.statements);
  const chosen = namedOrAllEnvironments(dataset, options.environment);
  requireReviewable(chosen);
  const sole = chosen.length === 1 ? chosen : [];
  checkExpected(name, options.expect, [hash, ...sole.map((environment) => environment.hash)]);

  const survey = surveyOf(dataset, records.statements);
  const scope = chosen.map((environment) => environment.name);
  const seeded = options.supplySeed ? waitingDraw(survey, scope, options.signer) : undefined;
  const frame = seeded ?? frameOf(survey, scope, options.size ?? DEFAULT_SIZE);
  const environments = Object.keys(frame.population);
  const earlier = survey.draws.filter(
    ({ statement }) => statement !== seeded && overlaps(statement, environments),
  );
  const preview = {
    dataset: name,
    hash,
    environments,
    population: Object.values(frame.population).flat().length,
    size: frame.size,
    earlierDraws: earlier.length,
    seedFrom: seeded?.seedFrom ?? options.seedFrom,
    drawnBy: seeded?.signer,
  };
  const followed = seeded ? [seeded] : spotCheckRecords(records.statements);
  const lost = lostRecords(records.statements, await listStatements(workspace, name));
  const follows = [...followed.map(({ id }) => id), ...lost];
  return { dataset, survey, preview, frame, version: draftVersion(records), follows, seeded };
}

function frameOf({ unread }: Survey, scope: readonly string[], size: number): Frame {
  const groups = groupBy(unread, ({ placed }) => placed.environment);
  const marksOf = (name: string): string[] => (groups.get(name) ?? []).map(({ mark }) => mark);
  const population = Object.fromEntries(scope.map((name) => [name, marksOf(name)]));
  return { size: Math.min(size, Object.values(population).flat().length), population };
}

function overlaps({ population }: Frame, environments: readonly string[]): boolean {
  return environments.some((name) => Object.hasOwn(population, name));
}

function waitingDraw({ draws }: Survey, scope: string[], { name }: Signer): Authentic<"draw"> {
  const waiting = draws.find(
    ({ statement, sample }) => !sample && statement.seedFrom === name && overlaps(statement, scope),
  );
  if (waiting) return waiting.statement;
  throw new GroundsealError("out-of-order", `no draw waits for a seed from ${name}.`, [
    "Pull the draw first.",
    `Its signer makes it with --seed-from ${name}.`,
  ]);
}

async function record(
  workspace: Workspace,
  { dataset, preview, frame, version, follows, seeded }: Proposal,
  signer: Signer,
  seed: string | undefined,
): Promise<string> {
  const { name, plan, snapshot } = dataset;
  const subject = [{ name: datasetPath(name), digest: { sha256: snapshot.hash } }];
  const place = { checkpoint: "certify", dataset: name, version, follows, format: 1, seed };
  const { environments } = plan;
  const predicate = seeded
    ? { kind: "seed", ...place }
    : { kind: "draw", ...place, seedFrom: preview.seedFrom, environments, ...frame };
  const signed = await signDraft(workspace, signer, { subject, predicate }, READERS);
  if (seeded && (await authenticateText(workspace, name, "seed", signed)).key === seeded.key) {
    const message = "the draw was signed with this very key, so it is no second signer's.";
    throw new GroundsealError("not-allowed", message, "Sign with a key of your own.");
  }
  return writeStatement(workspace, signed);
}

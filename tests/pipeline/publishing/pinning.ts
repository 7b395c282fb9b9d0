import { join } from "node:path";
import { openDataset } from "../../../core/grading/loading/load.ts";
import { planHash, termsHash } from "../../../core/dataset/integrity/plan.ts";
import { publish, type PublishOptions } from "../../../core/pipeline/publishing/publish.ts";
import { writeAudit } from "../../../core/base/records/audits.ts";
import { writeManifests } from "../../../core/base/records/manifests.ts";
import { signDraft } from "../../../core/base/records/signing.ts";
import { writeStatement } from "../../../core/base/records/statements.ts";
import { sha256 } from "../../../core/base/system/hash.ts";
import {
  MAINTAINER,
  temporaryWorkspace,
  type TemporaryWorkspace,
} from "../../support/workspace.ts";

export const PLAN = "goal: Tell alerts apart\nenvironments: [windows, cloud]\n";
export const LOGINS = "datasets/triage/windows/evidence/logins.csv";

export function caseYaml(id: string, input: string, expected: string, more = "") {
  return `id: ${id}\ntask: { input: "${input}" }\ntruth:\n  criteria: [{ check: exact, expected: ${expected}${more} }]\n`;
}

/** A workspace with the unpinned dataset `triage`. */
export async function triageWorkspace() {
  const place = await temporaryWorkspace();
  await writeTriage(place);
  return place;
}

export async function writeTriage({ write }: TemporaryWorkspace, prefix = "") {
  await write(`${prefix}datasets/triage/plan.yaml`, PLAN);
  await write(
    `${prefix}datasets/triage/windows/cases/dump.yaml`,
    caseYaml("dump", "LSASS was read", "malicious"),
  );
  await write(
    `${prefix}datasets/triage/windows/cases/patch.yaml`,
    caseYaml("patch", "A patch ran", "benign"),
  );
  await write(
    `${prefix}datasets/triage/cloud/cases/bucket.yaml`,
    caseYaml("bucket", "A bucket was listed", "benign"),
  );
  await write(prefix + LOGINS, "user,host\r\nalpha,one\r\n");
}

type Signing = Pick<TemporaryWorkspace, "workspace" | "signer">;

export async function sign(
  { workspace, signer }: Signing,
  version: number,
  hash: string,
  claims: { kind: string; [name: string]: unknown },
) {
  const signed = await signDraft(
    workspace,
    signer,
    {
      subject: [{ name: "triage", digest: { sha256: hash } }],
      predicate: { dataset: "triage", version, follows: [], ...claims },
    },
    ["maintainer", "auditor"],
  );
  await writeStatement(workspace, signed);
  return sha256(signed.text);
}

/** Writes the records of all three checkpoints, so that these tests need no Temporal server. */
export async function signPin(place: Signing, version = 1) {
  const dataset = await openDataset(place.workspace, "triage");
  const { snapshot } = dataset;
  const [plan, terms] = [planHash(snapshot), termsHash(dataset.plan, undefined)];
  const coverage = { cases: 1, runs: 0, families: [], fewestFamilies: 0, variants: [] };
  const follows = [await sign(place, version, plan, { kind: "plan", checkpoint: "plan" })];
  for (const { name: environment, hash } of dataset.environments) {
    const common = { environment, datasetHash: snapshot.hash, terms, coverage };
    const audit = await writeAudit(place.workspace, {
      ...common,
      format: 1,
      dataset: "triage",
      environmentHash: hash,
      runsDigest: sha256(""),
      findings: [],
    });
    follows.push(
      await sign(place, version, hash, {
        ...common,
        kind: "certificate",
        checkpoint: "certify",
        plan,
        audit: audit.id,
        resolutions: [],
        waivers: [{ gate: "audit", detail: "no runs", reason: "Nothing has run yet" }],
        waivedCases: [],
      }),
    );
  }
  await writeManifests(place.workspace, "triage", snapshot.manifests);
  const environments = Object.fromEntries(snapshot.environments);
  await sign(place, version, snapshot.hash, {
    kind: "pin",
    checkpoint: "push",
    follows,
    plan,
    environments,
  });
  return dataset;
}

export async function publishTriage(
  { workspace }: Pick<Signing, "workspace">,
  options: Partial<PublishOptions> = {},
) {
  return publish(workspace, await openDataset(workspace, "triage"), {
    version: 1,
    author: MAINTAINER,
    ...options,
  });
}

export async function pinAndPublish(place: Signing, options: Partial<PublishOptions> = {}) {
  await signPin(place, options.version);
  return publishTriage(place, options);
}

/** A bare repository as `origin`, holding the workspace's commits so far. */
export async function addRemote({ folder, git }: TemporaryWorkspace) {
  const remote = join(folder, "remote.git");
  await git("init", "--quiet", "--bare", "--initial-branch=main", remote);
  await git("remote", "add", "origin", remote);
  await git("push", "--quiet", "origin", "main");
  return remote;
}

export async function cloneOf(
  { folder, git }: TemporaryWorkspace,
  source: string,
  ...options: string[]
) {
  const clone = join(folder, `clone-${crypto.randomUUID()}`);
  await git("clone", "--quiet", ...options, source, clone);
  return clone;
}

/** Moves the remote's main on, as a colleague would. */
export async function pushFromElsewhere(place: TemporaryWorkspace, remote: string) {
  const clone = await cloneOf(place, remote);
  await place.git("-C", clone, "commit", "--allow-empty", "--message", "Work from elsewhere");
  await place.git("-C", clone, "push", "--quiet");
  return place.git("-C", remote, "rev-parse", "main");
}

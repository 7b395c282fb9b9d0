import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { addRemote } from "../publishing/pinning.ts";
import { hasPostgres, startPostgres } from "../../support/postgres.ts";
import { askForNoCouncil } from "../../support/small-dataset.ts";
import { temporaryWorkspace } from "../../support/workspace.ts";
import { exchange, joinTeam, memberAt, type Member } from "./team.ts";

const CASES = "datasets/quiz/default/cases/quiz.jsonl";
const IDS = Array.from({ length: 24 }, (_, index) => index + 1);
/** Both families reject the keys of these neighbours. */
const DISPUTED = [1, 2, 3, 4, 5, 6];
const keyOf = (id: number) => (id % 2 ? "yes" : "no");
const answerTo = (id: number) => keyOf(DISPUTED.includes(id) ? id + 1 : id);

const resolve = (member: Member, id: number, ...action: string[]) =>
  member.cli(
    ...["resolve", "quiz", String(id), ...action, "--reason", `Read case ${id}.`],
    ...["--source", "https://example.com/errata"],
  );
const certify = ["certify", "quiz", "--environment", "default"];

async function team() {
  const place = await temporaryWorkspace();
  const remote = await addRemote(place);
  const maintainer = await memberAt(place, place.root, place.signer);
  const cases = IDS.map((id) => `${id},Question ${id},${keyOf(id)}\n`).join("");
  const answers = IDS.map((id) => `${id},${answerTo(id)},${answerTo(id)}\n`).join("");
  const dataset = ["--dataset", "quiz"];
  const casesFile = await place.write("../quiz.csv", `id,input,expected\n${cases}`);
  await maintainer.cli("import", "cases", casesFile, ...dataset);
  await askForNoCouncil(place, "quiz");
  await maintainer.cli(
    ...["import", "runs", await place.write("../runs.csv", `case,alpha,beta\n${answers}`)],
    ...[...dataset, "--wide", "--family", "alpha=first", "--family", "beta=second"],
  );
  async function enrol(member: Member, name: string, role: string) {
    const signer = await place.newSigner(name);
    await member.cli("signers", "add", name, `${signer.keyFile}.pub`, "--role", role);
    return signer;
  }
  const signer = await enrol(maintainer, "auditor@example.com", "auditor");
  await maintainer.cli("approve", "plan", "quiz");
  await maintainer.commit();
  await maintainer.push();
  return { place, remote, maintainer, auditor: await joinTeam(place, remote, signer), enrol };
}

test("two people work apart on exported runs, and a third verifies the pin", async () => {
  const people = await team();
  const exported = join(people.place.folder, "runs.jsonl");
  await people.maintainer.cli("export", "runs", "quiz", "--output", exported);
  await people.auditor.cli("import", "runs", exported, "--dataset", "quiz");
  await workApart(people);
}, 600_000);

test.skipIf(!hasPostgres)(
  "two people work apart on a shared store",
  { timeout: 600_000 },
  async () => {
    const postgres = await startPostgres();
    onTestFinished(postgres.cleanup);
    vi.stubEnv("GROUNDSEAL_STORE_URL", postgres.url);
    onTestFinished(() => void vi.unstubAllEnvs());
    await workApart(await team());
  },
);

async function workApart(people: Awaited<ReturnType<typeof team>>) {
  const { place, remote, maintainer, auditor, enrol } = people;
  const gamma = IDS.map((id) => `${id},gamma,third,${answerTo(id)}\n`).join("");
  const more = await place.write("../more.csv", `case,variant,family,output\n${gamma}`);
  await auditor.cli("import", "runs", more, "--dataset", "quiz");
  expect((await auditor.cli("start", "quiz")).environments).toMatchObject([
    { runs: 72, openDisputes: 6 },
  ]);

  await resolve(maintainer, 1, "--correct", "no");
  await resolve(auditor, 2, "--correct", "yes");
  await resolve(maintainer, 3, "--drop");
  await enrol(maintainer, "second@example.com", "maintainer");
  await enrol(auditor, "third@example.com", "auditor");
  await exchange(auditor, maintainer, "--rebase");
  expect((await auditor.cli("signers", "list")).signers).toHaveLength(4);
  for (const member of [maintainer, auditor]) {
    const { environments, conflicts } = await member.cli("start", "quiz");
    expect([environments, conflicts]).toMatchObject([[{ cases: 23, openDisputes: 3 }], []]);
  }

  // Only one of each pair edits the file, so git sees nothing wrong.
  await resolve(maintainer, 4, "--keep");
  await resolve(auditor, 4, "--correct", "yes");
  await resolve(maintainer, 5, "--drop");
  await resolve(auditor, 5, "--keep");
  await exchange(auditor, maintainer);
  await resolve(maintainer, 6, "--correct", "yes");
  await resolve(auditor, 6, "--also-accept", "yes");
  await expect(exchange(auditor, maintainer)).rejects.toThrow("Both sides changed case 6");
  expect((await maintainer.attempt("status", "quiz")).stdout).toContain("quiz.jsonl");
  const marked = await maintainer.read(CASES);
  await place.write(CASES, marked.replace(/<{7}.*\n(.*\n)={7}\n.*\n>{7}.*\n/, "$1"));
  await maintainer.commit();

  const { conflicts } = await maintainer.cli("start", "quiz");
  expect(conflicts.map((conflict: any) => conflict.case)).toEqual(["4", "5", "6"]);
  expect((await maintainer.attempt("status", "quiz")).stdout).toContain(
    'case 4: auditor@example.com signed correct "yes"',
  );
  const refused = await maintainer.attempt(...certify, "--yes");
  expect([refused.status, refused.stderr]).toEqual([3, expect.stringContaining("case 4, 5, 6")]);
  await resolve(maintainer, 4, "--correct", "no");
  await resolve(maintainer, 5, "--drop");
  await resolve(maintainer, 6, "--correct", "yes");

  expect(await maintainer.cli(...certify)).toMatchObject({ stage: "push", conflicts: [] });
  const { hash } = await maintainer.cli("approve", "push", "quiz");
  const reader = await joinTeam(place, remote, await place.newSigner("reader@example.com"));
  expect(await reader.cli("verify", "quiz")).toMatchObject({ ok: true, hash, waivers: [] });
  const keys = (await reader.read(CASES)).split("\n", 4).map((line) => JSON.parse(line));
  expect(keys.map(({ id, truth }) => `${id} ${truth.criteria[0].expected}`)).toEqual([
    "1 no",
    "2 yes",
    "4 no",
    "6 yes",
  ]);
  await auditor.pull();
  expect(await auditor.cli("start", "quiz")).toMatchObject({ stage: "pinned", hash });
}

test("after a revocation, the same files are certified again as the next version", async () => {
  const { place, remote, maintainer, enrol } = await team();
  const waived = [...certify, "--waive", "disputes", "--reason", "Known."];
  const successor = await enrol(maintainer, "successor@example.com", "maintainer");
  await maintainer.cli(...waived);
  const { hash } = await maintainer.cli("approve", "push", "quiz");

  const second = await joinTeam(place, remote, successor);
  const { voided } = await second.cli(
    ...["signers", "revoke", maintainer.signer.name, "--reason", "Laptop stolen."],
  );
  expect(voided).toHaveLength(3);
  const verified = await second.attempt("verify", "quiz");
  expect(verified.status).toBe(3);
  expect(verified.stdout + verified.stderr).toMatch(/Laptop stolen[^]*as the next version/);
  expect((await second.attempt("status", "quiz")).stdout).toMatch(
    /pin-\w+\.json.* is void[^]*signed again, as version 2[^]*approve plan quiz/,
  );

  await second.cli("approve", "plan", "quiz");
  await second.cli(...waived);
  expect(await second.cli("approve", "push", "quiz")).toMatchObject({ version: 2, hash });
  await maintainer.pull();
  expect(await maintainer.cli("verify", "quiz")).toMatchObject({
    version: 2,
    signers: [successor.name],
  });
  expect((await maintainer.attempt("verify", "quiz@v1")).status).toBe(3);
  expect((await maintainer.cli("log", "quiz")).ignored).toHaveLength(3);
  const signing = await maintainer.attempt("resolve", "quiz", "1", "--keep", "--reason", "x", "-y");
  expect([signing.status, signing.stderr]).toEqual([3, expect.stringContaining("was revoked")]);
}, 300_000);

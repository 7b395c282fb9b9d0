import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { expandManifest, hashDataset } from "../../core/dataset/integrity/manifest.ts";
import { verifyDataset } from "../../core/grading/loading/verify-dataset.ts";
import { formatSigner, parseSigners } from "../../core/base/records/allowed-signers.ts";
import { formatRecord } from "../../core/base/records/signed-file.ts";
import { sha256 } from "../../core/base/system/hash.ts";
import { Role } from "../../schemas/statement.ts";
import { pinnedQuiz } from "../dataset/trust/pinned-quiz.ts";
import { mutatedJson, mutatedText, noise } from "./mutations.ts";
import { seeded, unlessRefused } from "./seeded.ts";

test("no change to a signed statement leaves its dataset verified", async () => {
  const { workspace } = await pinnedQuiz();
  const folder = join(workspace.root, "certifications");
  const statements = readdirSync(folder, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".json.sig"))
    .map((name) => join(folder, name.slice(0, -".sig".length)));
  const changes = statements.map((file) => {
    const text = readFileSync(file, "utf8");
    const changed = fc.oneof(mutatedText([text]), mutatedJson(JSON.parse(text)).map(formatRecord));
    return changed.filter((it) => it !== text).map((it) => ({ file, text, changed: it }));
  });
  const isVerified = async () =>
    (await unlessRefused("quiz", () => verifyDataset(workspace, "quiz")))?.ok === true;
  const property = fc.asyncProperty(fc.oneof(...changes), async ({ file, text, changed }) => {
    writeFileSync(file, changed);
    expect(await isVerified().finally(() => writeFileSync(file, text))).toBe(false);
  });
  await fc.assert(property, seeded(10));
  expect(await isVerified()).toBe(true);
});

test("a manifest reads back as its files, and not at all once it is changed", async () => {
  const name = noise.map((text) => `f${text.replace(/[/\p{Cc}\p{Cs}]/gu, "")}`);
  const path = fc.array(name, { minLength: 1, maxLength: 3 }).map((names) => names.join("/"));
  const property = fc.asyncProperty(
    fc.array(path, { minLength: 1 }),
    fc.gen(),
    async (paths, draw) => {
      const files = new Map(paths.map((each) => [each, sha256(each)]));
      const { hash, manifests } = hashDataset(files);
      expect(await expandManifest(hash, async (wanted) => manifests.get(wanted))).toEqual(files);

      const [id, text] = draw(fc.constantFrom<[string, string][]>, ...manifests);
      const changed = draw(mutatedText, [text]);
      fc.pre(changed !== text);
      const altered = new Map<string, string>(manifests).set(id, changed);
      expect(await expandManifest(hash, async (wanted) => altered.get(wanted))).toBeUndefined();
    },
  );
  await fc.assert(property, seeded(40));
});

test("a signer's name is refused, or reads back as one signer with one role", async () => {
  const publicKey = "ssh-ed25519 AAAAC3NzaC1lZDI1NTE5";
  const names = mutatedText(["first.last@example.com"]);
  const property = fc.asyncProperty(names, fc.constantFrom(...Role.options), async (name, role) => {
    const line = await unlessRefused("email address", async () =>
      formatSigner(name, role, publicKey),
    );
    if (line)
      expect(parseSigners(line)).toMatchObject([{ names: [name], roles: [role], publicKey }]);
  });
  await fc.assert(property, seeded(300));
});

import { readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { verifyDataset } from "../../../core/grading/loading/verify-dataset.ts";
import { signDraft, type Signer } from "../../../core/base/records/signing.ts";
import { readRecords } from "../../../core/base/records/statements.ts";
import { addSigner, listSigners } from "../../../core/pipeline/signers/signers-file.ts";
import {
  proposeRetirement,
  proposeRevocation,
  retireSigner,
  revokeSigner,
} from "../../../core/pipeline/signers/withdraw.ts";
import { SignerAdded, SignerList, SignerRetired } from "../../../schemas/signers.ts";
import type { Role } from "../../../schemas/statement.ts";
import {
  MAINTAINER,
  temporaryWorkspace,
  type TemporaryWorkspace,
} from "../../support/workspace.ts";
import { LOGINS, signPin, triageWorkspace } from "./pinning.ts";

const draft = { subject: [], predicate: { kind: "plan" } };
const signersOf = ({ root }: TemporaryWorkspace) => readFile(join(root, "signers"), "utf8");

async function enrol(place: TemporaryWorkspace, name: string, role: Role = "maintainer") {
  const signer = await place.newSigner(name);
  await addSigner(place.workspace, { name, publicKeyFile: `${signer.keyFile}.pub`, role });
  return signer;
}

describe("adding", () => {
  test("an auditor may sign as auditor but not as maintainer, and is added once", async () => {
    const place = await temporaryWorkspace();
    const auditor = await place.newSigner("auditor@example.com");
    const add = () =>
      place.cli(
        "signers",
        "add",
        auditor.name,
        `${auditor.keyFile}.pub`,
        "--role",
        "auditor",
        "--json",
      );
    expect(SignerAdded.parse((await add()).json).added).toBe(true);
    expect((await add()).json.added).toBe(false);

    expect((await signDraft(place.workspace, auditor, draft, ["auditor"])).text).toContain(
      auditor.name,
    );
    await expect(signDraft(place.workspace, auditor, draft)).rejects.toMatchObject({
      code: "not-allowed",
    });
    expect(
      SignerList.parse((await place.cli("signers", "list", "--json")).json).signers,
    ).toMatchObject([
      { name: MAINTAINER, roles: ["maintainer"] },
      { name: auditor.name, roles: ["auditor"] },
    ]);
  });

  test("a key saved on Windows is the same key", async () => {
    const place = await temporaryWorkspace();
    const text = `\uFEFF${(await readFile(`${place.signer.keyFile}.pub`, "utf8")).trim()} my laptop\r\n\r\n`;
    for (const encoding of ["utf8", "utf16le"] as const) {
      const publicKeyFile = await place.write("key.pub", Buffer.from(text, encoding));
      expect(
        await addSigner(place.workspace, { name: MAINTAINER, publicKeyFile, role: "maintainer" }),
      ).toMatchObject({ added: false });
    }
  });

  test("a name or key file that could grant more than one role to one person is refused", async () => {
    const place = await temporaryWorkspace();
    const before = await signersOf(place);
    const key = await readFile(`${place.signer.keyFile}.pub`, "utf8");
    const add = async (name: string, text: string) =>
      addSigner(place.workspace, {
        name,
        publicKeyFile: await place.write("key.pub", text),
        role: "auditor",
      });

    for (const name of [
      "*",
      "*@example.com",
      "a@example.com,b@example.com",
      "a@example.com\n",
      "a@example.com cert-authority",
      "#a@example.com",
      "",
    ])
      await expect(add(name, key)).rejects.toMatchObject({ code: "invalid-input" });
    for (const text of [
      key + key,
      `${key}* ${key}`,
      `cert-authority ${key}`,
      "ssh-ed25519 AAAA",
      "",
    ])
      await expect(add("a@example.com", text)).rejects.toMatchObject({ code: "invalid-input" });
    await expect(
      add("a@example.com", await readFile(place.signer.keyFile, "utf8")),
    ).rejects.toThrow("is a private key");
    expect(await signersOf(place)).toBe(before);
  });
});

describe("retiring", () => {
  test("what a retired key signed stays valid, and what it signs later does not count", async () => {
    const place = await triageWorkspace();
    const leaver = await enrol(place, "leaver@example.com");
    await signPin({ ...place, signer: leaver });
    const withLeaver = await signersOf(place);
    expect((await place.cli("signers", "retire", leaver.name)).status).toBe(3);
    expect(
      (await place.cli("signers", "retire", leaver.name, "--yes", "--expect", "0")).status,
    ).toBe(3);
    const { json } = await place.cli("signers", "retire", leaver.name, "--yes", "--json");
    expect(SignerRetired.parse(json)).toMatchObject({ keys: 1, statements: 4 });
    expect(await verifyDataset(place.workspace, "triage")).toMatchObject({ ok: true });

    const withoutLeaver = await signersOf(place);
    await place.write("signers", withLeaver);
    await place.write(LOGINS, "other");
    await signPin({ ...place, signer: leaver }, 2);
    await place.write("signers", withoutLeaver);
    expect(await verifyDataset(place.workspace, "triage")).toMatchObject({
      error: { code: "not-allowed" },
    });
    expect((await listSigners(place.workspace)).signers[1]).toMatchObject({
      name: leaver.name,
      retired: true,
    });
    const again = {
      name: leaver.name,
      publicKeyFile: `${leaver.keyFile}.pub`,
      role: "auditor",
    } as const;
    await expect(addSigner(place.workspace, again)).rejects.toThrow("was retired");
  });

  test("a retirement outlives the maintainer who signed it", async () => {
    const place = await triageWorkspace();
    await signPin(place);
    const [second, third] = [
      await enrol(place, "second@example.com"),
      await enrol(place, "third@example.com"),
    ];
    await retireSigner(
      place.workspace,
      second,
      await proposeRetirement(place.workspace, MAINTAINER),
    );
    await retireSigner(
      place.workspace,
      third,
      await proposeRetirement(place.workspace, second.name),
    );
    expect(await verifyDataset(place.workspace, "triage")).toMatchObject({ ok: true });
  });

  test("a sole maintainer replaces their key with the new one, never with the old", async () => {
    const place = await triageWorkspace();
    await signPin(place);
    const fresh = await enrol(place, MAINTAINER);
    const [old] = (await listSigners(place.workspace)).signers;
    const proposal = await proposeRetirement(place.workspace, MAINTAINER, old!.fingerprint!);
    await expect(retireSigner(place.workspace, place.signer, proposal)).rejects.toThrow(
      "its own retirement",
    );
    await retireSigner(place.workspace, fresh, proposal);
    expect((await readRecords(place.workspace, "triage")).problems).toEqual([]);
    await expect(signDraft(place.workspace, place.signer, draft)).rejects.toMatchObject({
      code: "not-allowed",
    });
  });

  test("an auditor cannot retire anyone", async () => {
    const place = await temporaryWorkspace();
    const auditor = await enrol(place, "auditor@example.com", "auditor");
    const proposal = await proposeRetirement(place.workspace, MAINTAINER);
    await expect(retireSigner(place.workspace, auditor, proposal)).rejects.toMatchObject({
      code: "not-allowed",
    });
    expect(await signersOf(place)).toContain(MAINTAINER);
  });
});

describe("revoking", () => {
  async function revoke({ workspace }: TemporaryWorkspace, signer: Signer, name: string) {
    const proposal = await proposeRevocation(workspace, { name, reason: "Stolen." });
    return revokeSigner(workspace, signer, proposal);
  }
  const retire = async ({ workspace }: TemporaryWorkspace, signer: Signer, name: string) =>
    retireSigner(workspace, signer, await proposeRetirement(workspace, name));
  const problemsOf = async ({ workspace }: TemporaryWorkspace, signers?: string) =>
    (await verifyDataset(workspace, "triage", { signers })).problems.map(({ code }) => code);
  const ALL_VOID = Array(4).fill("revoked");

  test("a retired key can be revoked, and no signers file brings it back", async () => {
    const place = await triageWorkspace();
    const leaver = await enrol(place, "leaver@example.com");
    await signPin({ ...place, signer: leaver });
    const withLeaver = await signersOf(place);
    await retire(place, place.signer, leaver.name);
    expect((await revoke(place, place.signer, leaver.name)).voided).toHaveLength(4);
    expect(await problemsOf(place)).toEqual(ALL_VOID);
    expect(await problemsOf(place, await place.write("../trusted", withLeaver))).toEqual(ALL_VOID);

    await place.write("signers", withLeaver + withLeaver.replace("leaver@", "alias@"));
    expect(await problemsOf(place)).toEqual(ALL_VOID);
    for (const name of [leaver.name, "alias@example.com"]) {
      await expect(signDraft(place.workspace, { ...leaver, name }, draft)).rejects.toMatchObject({
        code: "not-allowed",
      });
    }
    await expect(enrol(place, leaver.name)).rejects.toThrow("was revoked");
    await expect(revoke(place, place.signer, leaver.name)).rejects.toThrow("revoked already");
    expect((await listSigners(place.workspace)).signers).toMatchObject([
      { name: MAINTAINER, revoked: false },
      { name: leaver.name, revoked: true },
    ]);
  });

  test.each([retire, revoke])("a revocation outlives its signer's key (%#)", async (remove) => {
    const place = await triageWorkspace();
    await signPin(place);
    const original = await signersOf(place);
    const second = await enrol(place, "second@example.com");
    const third = await enrol(place, "third@example.com");
    await revoke(place, second, MAINTAINER);
    await remove(place, third, second.name);
    await place.write("signers", original + (await signersOf(place)));
    expect(await problemsOf(place)).toEqual(ALL_VOID);
  });

  test("a retirement by a revoked key keeps nothing valid until it is made again", async () => {
    const place = await triageWorkspace();
    const leaver = await enrol(place, "leaver@example.com");
    const second = await enrol(place, "second@example.com");
    await signPin({ ...place, signer: leaver });
    await retire(place, second, leaver.name);
    await revoke(place, place.signer, second.name);
    expect(await problemsOf(place)).toContain("not-allowed");
    await enrol(place, leaver.name);
    await retire(place, place.signer, leaver.name);
    expect(await problemsOf(place)).toEqual([]);
  });

  test("neither an auditor nor the key itself can revoke a key", async () => {
    const place = await temporaryWorkspace();
    const auditor = await enrol(place, "auditor@example.com", "auditor");
    await expect(revoke(place, auditor, MAINTAINER)).rejects.toMatchObject({ code: "not-allowed" });
    await expect(revoke(place, place.signer, MAINTAINER)).rejects.toThrow("its own revocation");
    expect(await signersOf(place)).toContain(MAINTAINER);
  });
});

import { createHash } from "node:crypto";
import { gzipSync } from "node:zlib";
import { expect, test } from "vitest";
import { messageRow, readMailDate } from "../../core/environments/duckdb/load/mail/message-row.ts";
import { sharedLab } from "./evidence-workspace.ts";

const lab = sharedLab();
const sha256 = (text: string) => createHash("sha256").update(text).digest("hex");
const plain = (subject: string, body = "Hello.", day = 1) =>
  `From: a@example.com\nDate: ${day} Mar 2024 09:00:00 +0000\nSubject: ${subject}\n\n${body}\n`;
const SEPARATOR = "From a@example.com Fri Mar  1 09:00:00 2024\n";

const PHISH = `From: "Pay Roll" <HR@Mail.Example.co.uk>
To: Staff: ann@example.org, bob@example.org;
Reply-To: other@example.net
Date: Fri, 1 Mar 2024 10:00:00 +0100
Subject: =?iso-8859-1?Q?R=E9mun=E9ration?=
X-Gmail-Labels: Spam
Content-Type: multipart/mixed; boundary=b

--b
Content-Type: text/html

<style>p {}</style><p>Sign&nbsp;in <a href="https://bank.com@Login.example.net/?a=1&amp;b">www.bank.com</a></p>
--b
Content-Type: application/pdf; name=pay.pdf
Content-Transfer-Encoding: base64

YWJj
--b--
`.replaceAll("\n", "\r\n");

test("a message gives the columns that rules use, and nothing of its folder", async () => {
  const { rows } = await lab({ files: { "evidence/phish.eml": PHISH } });
  const [row] = await rows("FROM events WHERE date = '2024-03-01T09:00:00Z'");
  expect(row).toMatchObject({
    id: sha256(PHISH).slice(0, 16),
    subject: "Rémunération",
    sender: "hr@mail.example.co.uk",
    sender_name: "Pay Roll",
    sender_root_domain: "example.co.uk",
    recipients: ["ann@example.org", "bob@example.org"],
    reply_to_domain: "example.net",
    body: "Sign in www.bank.com",
    links: [{ domain: "login.example.net", root_domain: "example.net", text: "www.bank.com" }],
    attachments: [{ name: "pay.pdf", type: "application/pdf", size: 3, sha256: sha256("abc") }],
  });
  expect(JSON.stringify(row)).not.toMatch(/spam|phish/i);
});

test("mailboxes are split and unescaped, copies are one row, and the clock hides later mail", async () => {
  const body = ">From here\n>>From there\n\nFrom now on, prose";
  const messages = [plain("one", body), plain("two"), plain("later", "", 9)];
  const { rows } = await lab({
    files: {
      "evidence/Inbox.gz": gzipSync(messages.map((each) => `${SEPARATOR}${each}\n`).join("")),
      "evidence/copy.eml": plain("two"),
      "evidence/empty.mbox": "",
      "evidence/1709.host": plain("three"),
    },
  });
  const found = await rows("SELECT id, subject, body FROM events");
  expect(found.map(({ subject }) => subject).sort()).toEqual(["one", "three", "two"]);
  expect(found.map(({ id }) => id)).toEqual(found.map(({ id }) => id).sort());
  const first = found.find(({ subject }) => subject === "one");
  expect(first?.body).toBe("From here\n>From there\n\nFrom now on, prose\n");
});

test.each([
  ["Windows-1252 that is not declared", Buffer.from(plain("café", "café"), "latin1")],
  [
    "declared Latin-1",
    Buffer.from(`Content-Type: text/plain; charset=iso-8859-1\n${plain("café", "café")}`, "latin1"),
  ],
  ["a byte-order mark", Buffer.from(`\ufeff${plain("café", "café")}`)],
  ["lines that end in CR", Buffer.from(plain("café", "café").replaceAll("\n", "\r"))],
  ["UTF-16", Buffer.from(`\ufeff${plain("café", "café")}`, "utf16le")],
  [
    "a separator and a broken header",
    Buffer.from(`${SEPARATOR}no colon\n${plain("café", "café")}`),
  ],
])("a message with %s is read", async (_, bytes) => {
  const expected = { sender: "a@example.com", subject: "café", body: "café\n" };
  expect(await messageRow(bytes)).toMatchObject(expected);
});

test("headers are read in the body's charset, and a body outlives a wrong boundary", async () => {
  const russian = "Subject: \xc4\xc1\nContent-Type: text/plain; charset=koi8-r\n\n\xc4\xc1\n";
  expect(await messageRow(Buffer.from(russian, "latin1"))).toMatchObject({
    subject: "да",
    body: "да\n",
  });
  const lost = `Content-Type: multipart/mixed; boundary=a\n${plain("one", "--b\n\nPay now")}`;
  expect((await messageRow(Buffer.from(lost))).body).toContain("Pay now");
});

test.each([
  ["Thu, 22 Aug 2002 18:26:25 -0030 (X)", "2002-08-22T18:56:25.000Z"],
  ["22 Aug 02 6:26 PM EDT", "2002-08-22T22:26:00.000Z"],
  ["by mx; 1 Mar 2024 09:00:00", "2024-03-01T09:00:00.000Z"],
  ["31 Feb 2024 09:00:00 +0000", undefined],
  ["spam 1", undefined],
])("the date %s is %s", (text, expected) => {
  expect(readMailDate(text)).toBe(expected);
});

test.each([
  [{ "evidence/a.mbox": plain("one") }, /a\.mbox.*name it \.eml/s],
  [{ "evidence/a.mbox": `${SEPARATOR}${plain("one")}`.replaceAll("\n", "\r") }, /end in CR/],
  [{ "evidence/a.eml": "" }, /a\.eml.*no headers/s],
  [{ "evidence/a.eml": plain("one"), "evidence/b.csv": "a\n1\n" }, /b\.csv.*is not mail/s],
])("what is not mail is refused by name (%#)", async (files, message) => {
  const { validate } = await lab({ files });
  expect(JSON.stringify(await validate())).toMatch(message);
});

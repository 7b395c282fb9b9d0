// Replies are written out as Microsoft's REST reference shows them.
import { once } from "node:events";
import { chmod, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { afterEach, describe, expect, onTestFinished, test, vi } from "vitest";
import { openKustoClient } from "../../../core/environments/kusto/client.ts";
import { tokenSource } from "../../../core/environments/kusto/credentials.ts";

type Canned = { status?: number; headers?: Record<string, string>; body: unknown };

/** Gives the replies in turn, and the last one ever after. */
async function serve(...replies: Canned[]) {
  const seen: { url?: string; authorization?: string; body: string }[] = [];
  const server = createServer(async (request, response) => {
    const { status = 200, headers, body } = replies[seen.length] ?? replies.at(-1)!;
    const {
      url,
      headers: { authorization },
    } = request;
    seen.push({ url, authorization, body: await text(request) });
    response.writeHead(status, headers).end(typeof body === "string" ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, seen };
}

const REQUEST = { database: "D", text: "T" };
async function ask(...replies: Canned[]) {
  const { url } = await serve(...replies);
  return openKustoClient({ url, auth: "none" }).query(REQUEST);
}

const HEADER = { FrameType: "DataSetHeader", IsProgressive: false, Version: "v2.0" };
const DONE = { FrameType: "DataSetCompletion", HasErrors: false, Cancelled: false };
const columns = (types: Record<string, string>) =>
  Object.entries(types).map(([ColumnName, ColumnType]) => ({ ColumnName, ColumnType }));
const PRIMARY = { TableId: 1, TableKind: "PrimaryResult", Columns: columns({ n: "long" }) };
const table = (...Rows: unknown[]) => ({ FrameType: "DataTable", ...PRIMARY, Rows });
const ONE = { body: [HEADER, table([1]), DONE] };
const errors = (code: string, message: string) => ({
  OneApiErrors: [{ error: { code, message: "Request is invalid.", "@message": message } }],
});
const failedWith = (code: string, message: string) => ({
  ...DONE,
  HasErrors: true,
  ...errors(code, message),
});
const status = (message: string) => ({
  FrameType: "DataTable",
  TableId: 2,
  TableKind: "QueryCompletionInformation",
  Columns: columns({ Level: "int", StatusCodeName: "string" }),
  Rows: [
    [4, "S_OK (0)"],
    [2, message],
  ],
});
const TOO_LARGE = "The limit is 1 record (E_QUERY_RESULT_SET_TOO_LARGE).";

afterEach(() => vi.unstubAllEnvs());

describe("frames", () => {
  test("values keep their digits and their types", async () => {
    const types = {
      l: "long",
      d: "decimal",
      r: "real",
      big: "real",
      nan: "real",
      b: "bool",
      t: "datetime",
      o: "dynamic",
      s: "string",
    };
    const row = `9007199254740993, 0.12345678901234567890123, 0.30000000000000004, 10000000000000000, "NaN", 1, "2024-03-01T00:00:00.1234567Z", {"id": [-9223372036854775808, 7]}, "9007199254740993 \\" 9007199254740993"`;
    const frames = JSON.stringify([HEADER, { ...table(["ROW"]), Columns: columns(types) }, DONE]);
    const reply = await ask({ body: frames.replace('"ROW"', row) });
    expect(reply.ok && reply.tables[0].rows).toEqual([
      {
        l: "9007199254740993",
        d: "0.12345678901234567890123",
        r: 0.30000000000000004,
        big: 1e16,
        nan: "NaN",
        b: true,
        t: "2024-03-01T00:00:00.1234567Z",
        o: { id: ["-9223372036854775808", 7] },
        s: '9007199254740993 " 9007199254740993',
      },
    ]);
  });

  const fragment = (TableFragmentType: string, ...Rows: unknown[]) => ({
    FrameType: "TableFragment",
    TableId: 1,
    TableFragmentType,
    Rows,
  });
  const progressive = (RowCount: number) => [
    { ...HEADER, IsProgressive: true },
    { FrameType: "TableHeader", ...PRIMARY },
    fragment("DataAppend", [1]),
    { FrameType: "TableProgress", TableId: 1, TableProgress: 50 },
    fragment("DataReplace", [2]),
    fragment("DataAppend", [3]),
    { FrameType: "TableCompletion", TableId: 1, RowCount },
    DONE,
  ];

  test("progressive fragments append and replace", async () => {
    expect(await ask({ body: progressive(2) })).toMatchObject({
      tables: [{ rows: [{ n: 2 }, { n: 3 }] }],
      truncated: false,
    });
  });

  test.each([
    ["the last frame", [table([1]), failedWith("LimitsExceeded", TOO_LARGE)]],
    ["a row", [table([1], errors("LimitsExceeded", "Over the limits (80DA0003): .")), DONE]],
    ["the status table", [table([1]), status(TOO_LARGE), DONE]],
  ])("truncation is seen when told in %s", async (_, frames) => {
    expect(await ask({ body: [HEADER, ...frames] })).toMatchObject({
      tables: [{ rows: [{ n: 1 }] }],
      truncated: true,
    });
  });

  test("a query that ran out of memory gives its author an error, and no rows", async () => {
    const body = [HEADER, table([1]), failedWith("LowMemoryCondition", "E_LOW_MEMORY_CONDITION")];
    expect(await ask({ body })).toEqual({ ok: false, message: "E_LOW_MEMORY_CONDITION" });
  });

  test.each([
    [
      "a failed shard",
      [HEADER, table([1]), failedWith("InternalServiceError", "A shard is gone")],
      "A shard is gone",
    ],
    [
      "an error in the status table alone",
      [HEADER, table([1]), status("Node lost"), DONE],
      "Node lost",
    ],
    ["errors without a name", [HEADER, table([1]), { ...DONE, HasErrors: true }], "named none"],
    ["a cancellation", [HEADER, table([1]), { ...DONE, Cancelled: true }], "cancelled"],
    ["no last frame", [HEADER, table([1])], "before the last frame"],
    ["a lost fragment", progressive(3), "lacks rows"],
    ["half a reply", JSON.stringify(ONE.body).slice(0, -30), "cut off"],
    ["no body", "", "empty"],
  ])("a 200 with %s is an outage", async (_, body, words) => {
    await expect(ask({ body })).rejects.toMatchObject({
      code: "outage",
      message: expect.stringContaining(words),
    });
  });
});

describe("statuses", () => {
  const throttled = (seconds: string) => ({
    status: 429,
    headers: { "retry-after": seconds },
    body: "",
  });

  test("a semantic error cannot pass for throttling by quoting its words", async () => {
    const message = "Failed to resolve 'aborted due to throttling'";
    const error = {
      code: "General_BadRequest",
      "@message": message,
      innererror: { code: "SEM0100", message },
    };
    expect(await ask({ status: 400, body: { error } })).toEqual({ ok: false, message });
  });

  test("throttling is outlasted, but not for ever", async () => {
    expect(await ask(throttled("0"), throttled("0"), ONE)).toMatchObject({ ok: true });
    for (const [seconds, tries] of [
      ["0", 5],
      ["3600", 1],
    ] as const) {
      const { url, seen } = await serve(throttled(seconds));
      await expect(openKustoClient({ url, auth: "none" }).query(REQUEST)).rejects.toThrow(
        "keeps throttling",
      );
      expect(seen).toHaveLength(tries);
    }
  });

  test("a wait ends when the run does", async () => {
    const { url, seen } = await serve(throttled("60"));
    const run = new AbortController();
    const reply = openKustoClient({ url, auth: "none" }).query({ ...REQUEST, signal: run.signal });
    await vi.waitUntil(() => seen.length > 0);
    run.abort();
    expect(await reply).toEqual({ ok: false, message: "The query was cancelled." });
  });

  test("the service's timeout is the author's doing, and a proxy's is not", async () => {
    const error = { code: "RequestExecutionTimeout", message: "Query timed out" };
    expect(await ask({ status: 504, body: { error } })).toMatchObject({
      message: expect.stringContaining("stopped at its limit"),
    });
    expect(
      await ask(
        { status: 504, headers: { "retry-after": "0" }, body: "<h1>Gateway Timeout</h1>" },
        ONE,
      ),
    ).toMatchObject({ ok: true });
  });

  test("a command that may have run is not sent again", async () => {
    const { url, seen } = await serve({ status: 503, body: "" });
    await expect(openKustoClient({ url, auth: "none" }).command(REQUEST)).rejects.toThrow(
      "HTTP 503",
    );
    expect(seen).toHaveLength(1);
  });
});

describe("credentials", () => {
  const TOKEN = "eyJ-a-secret-token";

  test("a token is sent, and no error repeats it", async () => {
    vi.stubEnv("KUSTO_OTHER", `${TOKEN}\n`);
    const { url, seen } = await serve({ status: 401, body: `Bad token ${TOKEN}` });
    const asked = openKustoClient({ url, auth: "token", tokenEnv: "KUSTO_OTHER" }).query(REQUEST);
    await expect(asked).rejects.toThrow("denied access. HTTP 401: Bad token [token]");
    expect(seen[0].authorization).toBe(`Bearer ${TOKEN}`);
  });

  test("a redirect is not followed", async () => {
    vi.stubEnv("KUSTO_TOKEN", TOKEN);
    const elsewhere = await serve(ONE);
    const { url } = await serve({ status: 307, headers: { location: elsewhere.url }, body: "" });
    await expect(openKustoClient({ url, auth: "token" }).query(REQUEST)).rejects.toThrow(
      "HTTP 307",
    );
    expect(elsewhere.seen).toEqual([]);
  });

  test("a missing variable is named", async () => {
    vi.stubEnv("KUSTO_TOKEN", "");
    const { url } = await serve(ONE);
    await expect(openKustoClient({ url, auth: "token" }).query(REQUEST)).rejects.toThrow(
      "KUSTO_TOKEN",
    );
  });

  test("no token is given out for plain HTTP to another machine", async () => {
    vi.stubEnv("KUSTO_TOKEN", TOKEN);
    const nextToken = tokenSource({ url: "http://127.0.0.1.example.invalid", auth: "token" });
    await expect(nextToken()).rejects.toMatchObject({ code: "not-allowed" });
  });

  async function entra(reply: Canned) {
    const authority = await serve(reply);
    vi.stubEnv("AZURE_AUTHORITY_HOST", authority.url);
    vi.stubEnv("AZURE_TENANT_ID", "tenant");
    vi.stubEnv("AZURE_CLIENT_ID", "app");
    vi.stubEnv("AZURE_CLIENT_SECRET", "a~client secret");
    const cluster = await serve(ONE);
    return {
      authority,
      cluster,
      client: openKustoClient({ url: cluster.url, auth: "client-secret" }),
    };
  }

  test.each([
    [3599, 1],
    [5, 2],
  ])("a client secret buys a token of %i s, %i times", async (expires_in, times) => {
    const { authority, cluster, client } = await entra({
      body: { access_token: TOKEN, expires_in },
    });
    await Promise.all([client.query(REQUEST), client.query(REQUEST)]);
    await client.query(REQUEST);
    expect(authority.seen.map(({ url }) => url)).toEqual(
      Array(times).fill("/tenant/oauth2/v2.0/token"),
    );
    expect(Object.fromEntries(new URLSearchParams(authority.seen[0].body))).toEqual({
      grant_type: "client_credentials",
      client_id: "app",
      client_secret: "a~client secret",
      scope: `${cluster.url}/.default`,
    });
    expect(cluster.seen[2].authorization).toBe(`Bearer ${TOKEN}`);
  });

  test("Entra's refusal is shown without the secret", async () => {
    const { client } = await entra({
      status: 401,
      body: { error_description: "AADSTS7000215: a~client secret" },
    });
    await expect(client.query(REQUEST)).rejects.toThrow("AADSTS7000215: [secret]");
  });

  test("the Azure CLI is asked for a token to this cluster", async () => {
    const folder = await mkdtemp(join(tmpdir(), "az-"));
    onTestFinished(() => rm(folder, { recursive: true }));
    await writeFile(
      join(folder, "az"),
      `#!/bin/sh\necho '{"accessToken": "'"$2 $4"'", "expires_on": 4000000000}'\n`,
    );
    await chmod(join(folder, "az"), 0o755);
    vi.stubEnv("PATH", folder);
    const { url, seen } = await serve(ONE);
    await openKustoClient({ url, auth: "azure-cli" }).query(REQUEST);
    expect(seen[0].authorization).toBe(`Bearer get-access-token ${url}`);
  });
});

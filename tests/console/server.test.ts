import { readFile } from "node:fs/promises";
import { request, type IncomingHttpHeaders } from "node:http";
import { text } from "node:stream/consumers";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { startConsole } from "../../console/server/start.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { ROUTES } from "../../schemas/console/routes.ts";
import { MAINTAINER, temporaryWorkspace, type TemporaryWorkspace } from "../support/workspace.ts";
import { consoleIn, type TestConsole } from "./support.ts";

let place: TemporaryWorkspace;
let running: TestConsole;
beforeAll(async () => {
  place = await temporaryWorkspace({ shared: true });
  running = await consoleIn(place, { shared: true });
});
afterAll(async () => {
  await running.close();
  await place.cleanup();
});

const bearer = () => ({ authorization: `Bearer ${running.token}` });
const POST = Object.keys(ROUTES).find((name) => name.startsWith("POST")) ?? "no POST route";

/** Unlike `fetch`, this sends any header as it is given. */
function ask(route: string, headers: Record<string, string>, body?: string) {
  const [method, path] = route.split(" ");
  return new Promise<{ status?: number; headers: IncomingHttpHeaders; body: string }>(
    (resolve, reject) =>
      request(running.origin, { method, path, headers }, async (response) =>
        resolve({
          status: response.statusCode,
          headers: response.headers,
          body: await text(response),
        }),
      )
        .on("error", reject)
        .end(body),
  );
}

describe("who gets in", () => {
  const EVERYTHING = [
    ...Object.keys(ROUTES),
    ...["/", "/console.js", "/console.css", "/api/openapi.json"].map((path) => `GET ${path}`),
  ];
  const statusesWith = async (headers: Record<string, string>) =>
    new Set(await Promise.all(EVERYTHING.map(async (name) => (await ask(name, headers)).status)));

  test("the token's holder does", async () => {
    expect(await running.call("GET /api/session", {})).toMatchObject({ signer: MAINTAINER });
    expect(running.url).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\?token=[\w-]{43}$/);
  });

  test("nothing answers without the token, or with another", async () => {
    expect(await statusesWith({})).toEqual(new Set([401]));
    expect(await statusesWith({ authorization: `Bearer ${running.token}x` })).toEqual(
      new Set([401]),
    );
    expect((await ask("GET /?token=wrong", {})).status).toBe(401);
  });

  test("the API takes no token from the address", async () => {
    expect((await ask(`GET /api/session?token=${running.token}`, {})).status).toBe(401);
  });

  test("an encoded path does not lead a token in the address to the API", async () => {
    expect((await ask(`GET /%61pi/session?token=${running.token}`, {})).status).toBe(404);
  });

  test.each([
    { origin: "https://other.example" },
    { origin: "http://127.0.0.1:1" },
    { origin: "null" },
    { host: "other.example" },
    { host: "127.0.0.1.other.example" },
    { host: "localhost:99999" },
  ])("even with the token, nothing answers %o", async (foreign) => {
    expect(await statusesWith({ ...bearer(), ...foreign })).toEqual(new Set([403]));
  });

  test("another site may link to the page, but not call the API", async () => {
    const fromElsewhere = { ...bearer(), "sec-fetch-site": "cross-site" };
    expect((await ask("GET /", fromElsewhere)).status).toBe(200);
    expect((await ask("GET /api/session", fromElsewhere)).status).toBe(403);
  });

  test("a tunnel from another local port works", async () => {
    const tunnelled = { ...bearer(), host: "localhost:9000", origin: "http://localhost:9000" };
    expect((await ask("GET /api/session", tunnelled)).status).toBe(200);
  });

  test("an old link tells a person what to do", async () => {
    const { body } = await ask("GET /?token=old", { accept: "text/html" });
    expect(body).toMatch(/^The token is not this console's.\nOpen the link/);
  });
});

describe("what it serves", () => {
  test("the page loads its two files from the server, under a strict policy", async () => {
    const page = await ask(`GET /?token=${running.token}`, {});
    const files = [...page.body.matchAll(/"(\/console\.\w+\?[^"]+)"/g)].map(([, path]) => path);
    const replies = await Promise.all(files.map((path) => ask(`GET ${path}`, {})));
    expect(replies.map(({ headers }) => headers["content-type"])).toEqual([
      "text/css; charset=utf-8",
      "text/javascript; charset=utf-8",
    ]);
    expect(page.headers["content-security-policy"]).toMatch(/^default-src 'none'/);
    expect(page.headers["content-security-policy"]).not.toMatch(/unsafe|\*|http/);
    expect(page.headers).toMatchObject({
      "cache-control": "no-store",
      "referrer-policy": "no-referrer",
      "x-content-type-options": "nosniff",
      "x-frame-options": "DENY",
    });
  });

  test("the page ships with the licences of what it bundles", async () => {
    const licences = await readFile(packageFile("dist/console/third-party-licences.md"), "utf8");
    expect(licences).toMatch(/react-dom[^]*Permission is hereby granted/);
  });

  test("the description has every route, and no reference that leads nowhere", async () => {
    const { body } = await ask("GET /api/openapi.json", bearer());
    const document = JSON.parse(body);
    const described = Object.entries<object>(document.paths).flatMap(([path, methods]) =>
      Object.keys(methods).map((method) => `${method.toUpperCase()} ${path}`),
    );
    expect(described.sort()).toEqual(Object.keys(ROUTES).sort());
    for (const [, pointer = ""] of body.matchAll(/"\$ref": "#\/([^"]+)"/g))
      expect(document).toHaveProperty(pointer.split("/"));
  });

  test.each([
    "GET /api/nothing",
    "POST /api/session",
    "HEAD /api/session",
    "GET /api/session/",
    "GET /../package.json",
    "GET //api/session",
  ])("%s is not found", async (route) => expect((await ask(route, bearer())).status).toBe(404));
});

describe("bad input", () => {
  test.each([
    ["{", 400, /not JSON/],
    ["[]", 400, /body: .*expected object/],
    ['{"dataset": 7}', 400, /dataset: .*expected string/],
    [`"${"x".repeat(5 << 20)}"`, 413, /larger than 4 MB/],
  ])("body %# is refused with its cause", async (body, status, message) => {
    const reply = await ask(POST, bearer(), body);
    expect(reply.status).toBe(status);
    expect(JSON.parse(reply.body).error.message).toMatch(message);
  });

  test("a body sent in chunks is read, up to the same limit", async () => {
    const chunked = { ...bearer(), "transfer-encoding": "chunked" };
    expect((await ask(POST, chunked, '{"dataset": 7}')).body).toContain("expected string");
    expect((await ask(POST, chunked, "x".repeat(5 << 20))).status).toBe(413);
  });

  test("a port that is taken is named", async () => {
    const port = Number(new URL(running.origin).port);
    await expect(startConsole(place.workspace, { port })).rejects.toThrow(`port ${port}`);
  });
});

import { execFileSync } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import * as http2 from "node:http2";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { afterEach, expect, onTestFinished, test, vi } from "vitest";
import { describeTemporal } from "../../temporal/diagnose.ts";
import { freePort } from "../../temporal/server/ports.ts";
import { connect, hasMark, leaveMark, scratchFolder, serversUnder } from "./state-folder.ts";

const REAL_BINARY = process.env.GROUNDSEAL_TEMPORAL_BINARY!;
const serverVersion = expect.stringMatching(/^1\.\d+\.\d+/);

afterEach(() => void vi.unstubAllEnvs());

function writeProgram(file: string, script: string) {
  fs.writeFileSync(file, `#!/bin/sh\nPATH=/usr/bin:/bin\n${script}\n`, { mode: 0o755 });
}

/** Puts TLS in front of a real server, and notes the credentials that arrive. */
async function startTlsProxy(upstream: string, folder: string) {
  const [key, cert] = [join(folder, "key.pem"), join(folder, "cert.pem")];
  const request =
    "req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost " +
    "-addext subjectAltName=DNS:localhost -addext basicConstraints=critical,CA:FALSE";
  execFileSync("openssl", [...request.split(" "), "-keyout", key, "-out", cert], { stdio: "pipe" });
  const credentials = new Set<unknown>();
  const backend = http2.connect(`http://${upstream}`).on("error", () => {});
  const proxy = http2.createSecureServer({
    key: fs.readFileSync(key),
    cert: fs.readFileSync(cert),
  });
  proxy.on("stream", (incoming, headers) => {
    credentials.add(headers.authorization);
    const outgoing = backend.request({ ...headers, ":scheme": "http" }).on("error", () => {});
    let trailers = {};
    outgoing.on("trailers", (received) => (trailers = received));
    outgoing.on("response", (reply) => {
      incoming.respond(reply, { waitForTrailers: true });
      outgoing.pipe(incoming);
    });
    incoming.on("wantTrailers", () => incoming.sendTrailers(trailers)).on("error", () => {});
    incoming.pipe(outgoing);
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void (proxy.close(), backend.destroy()));
  return { address: `127.0.0.1:${(proxy.address() as AddressInfo).port}`, cert, credentials };
}

test("a configured server is used instead, by setting, variable or TLS profile", async () => {
  const own = await connect(scratchFolder());
  await leaveMark(own);
  const { address } = (own.client.connection as unknown as { options: { address: string } })
    .options;
  const stateFolder = scratchFolder();

  const bySetting = await connect(stateFolder, { address });
  expect([own.isLocal, bySetting.isLocal, await hasMark(bySetting)]).toEqual([true, false, true]);
  await expect(connect(stateFolder, { address, namespace: "absent" })).rejects.toThrow(/absent/);
  expect(await describeTemporal({ stateFolder, settings: { address } })).toEqual({
    source: "address",
    location: address,
    serverVersion,
  });

  const folder = scratchFolder();
  const proxy = await startTlsProxy(address, folder);
  const profile = `[profile.team]\naddress = "${proxy.address}"\napi_key = "open-sesame"
    [profile.team.tls]\nserver_name = "localhost"\nserver_ca_cert_path = "${proxy.cert}"\n`;
  fs.writeFileSync(join(folder, "temporal.toml"), profile);
  vi.stubEnv("TEMPORAL_CONFIG_FILE", join(folder, "temporal.toml"));
  const byProfile = await connect(stateFolder, { profile: "team" });
  expect(await hasMark(byProfile)).toBe(true);
  await byProfile.workerConnection();
  expect([...proxy.credentials]).toEqual(["Bearer open-sesame"]);

  vi.stubEnv("TEMPORAL_ADDRESS", address);
  expect(await hasMark(await connect(stateFolder, { address: "127.0.0.1:0" }))).toBe(true);
  expect(fs.readdirSync(stateFolder)).toEqual([]);
});

test("a dead address, a malformed one and an unknown profile are each named", async () => {
  const stateFolder = scratchFolder();
  const address = `127.0.0.1:${await freePort()}`;
  await expect(connect(stateFolder, { address })).rejects.toMatchObject({
    code: "temporal-unavailable",
    message: `The Temporal server at ${address} cannot be used: nothing listens there.`,
  });
  await expect(connect(stateFolder, { address: `http://${address}` })).rejects.toThrow(
    "is not a host and port",
  );
  await expect(connect(stateFolder, { profile: "absent" })).rejects.toThrow(/absent/);
  const { problem } = await describeTemporal({ stateFolder, settings: { address } });
  expect(problem?.message).toContain("nothing listens there");
});

test("a program that is missing or will not start is named, and the file is kept", async () => {
  const state = scratchFolder();
  const first = await connect(state);
  await leaveMark(first);
  await first.close();

  const broken = join(scratchFolder(), "temporal");
  vi.stubEnv("GROUNDSEAL_TEMPORAL_BINARY", "");
  await expect(connect(state, { binary: broken })).rejects.toMatchObject({ code: "tool-missing" });
  writeProgram(broken, "echo 'Error: out of luck' >&2; exit 1");
  await expect(connect(state, { binary: broken })).rejects.toThrow(
    `(${broken}) did not start: out of luck.`,
  );
  expect(await hasMark(await connect(state, { binary: REAL_BINARY }))).toBe(true);
});

test("a start is tried again when a long complaint ends in a taken port", async () => {
  const binary = join(scratchFolder(), "temporal");
  const complaint = `${"could not build arguments: ".repeat(30)}bind: address already in use`;
  writeProgram(
    binary,
    `[ -e "$0.tried" ] && exec '${REAL_BINARY}' "$@"
     touch "$0.tried"; echo 'Error: ${complaint}' >&2; exit 1`,
  );
  vi.stubEnv("GROUNDSEAL_TEMPORAL_BINARY", "");
  const session = await connect(scratchFolder(), { binary });
  await leaveMark(session);
  expect([fs.existsSync(`${binary}.tried`), await hasMark(session)]).toEqual([true, true]);
});

test("two commands install Temporal once between them, passing over an old one", async () => {
  const [tools, cache, state] = [scratchFolder(), scratchFolder(), scratchFolder()];
  writeProgram(join(tools, "temporal"), "echo 'temporal version 0.9.0 (server 1.9.1)'");
  writeProgram(join(tools, "packaged"), `exec '${REAL_BINARY}' "$@"`);
  writeProgram(
    join(tools, "micromamba"),
    `while [ "$1" != --prefix ]; do shift; done; echo installed >> '${tools}/calls'
     mkdir -p "$2/bin" && cp '${tools}/packaged' "$2/bin/temporal"`,
  );
  fs.symlinkSync("/bin/ps", join(tools, "ps"));
  vi.stubEnv("GROUNDSEAL_TEMPORAL_BINARY", "");
  vi.stubEnv("XDG_CACHE_HOME", cache);
  vi.stubEnv("PATH", tools);
  const describe = () => describeTemporal({ stateFolder: state, settings: {} });
  const location = join(cache, "groundseal", "temporal", "temporal");

  expect(await describe()).toEqual({ source: "conda", location });
  expect(fs.readdirSync(cache)).toEqual([]);
  await Promise.all([connect(join(state, "one")), connect(join(state, "two"))]);
  expect(serversUnder(state)).toHaveLength(2);
  expect(fs.readFileSync(join(tools, "calls"), "utf8")).toBe("installed\n");
  expect(await describe()).toEqual({ source: "cache", location, serverVersion });

  vi.stubEnv("XDG_CACHE_HOME", scratchFolder());
  fs.copyFileSync(join(tools, "packaged"), join(tools, "temporal"));
  expect(await describe()).toMatchObject({ source: "path", serverVersion });
});

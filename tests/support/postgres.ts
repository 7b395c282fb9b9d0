import { execFile, execFileSync, spawn, type ChildProcess } from "node:child_process";
import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync } from "node:fs";
import { chown, mkdtemp, rm, writeFile } from "node:fs/promises";
import { createServer, type AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { delimiter, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import pg from "pg";

const DEBIAN = "/usr/lib/postgresql";
const USER = "groundseal";

const programs = [
  ...(existsSync(DEBIAN) ? readdirSync(DEBIAN) : [])
    .sort((one, other) => Number(other) - Number(one))
    .map((version) => join(DEBIAN, version, "bin")),
  ...(process.env.PATH ?? "").split(delimiter),
].find((folder) => ["initdb", "postgres"].every((name) => existsSync(join(folder, name))));

/** For `describe.skipIf(!hasPostgres)`. The global setup says so, or fails under `.ci/run`. */
export const hasPostgres = programs !== undefined;

export type Postgres = Awaited<ReturnType<typeof startPostgres>>;

/** A real server on a free local port, which asks for a password. Call `cleanup` at the end. */
export async function startPostgres({ settings = {} as Record<string, string> } = {}) {
  if (!programs) throw new Error("PostgreSQL is not installed.");
  const folder = await mkdtemp(join(tmpdir(), "groundseal-postgres-"));
  const [data, passwordFile] = [join(folder, "data"), join(folder, "password")];
  const [password, port] = [randomBytes(12).toString("hex"), await freePort()];
  const owner = unprivilegedUser();
  const options = { ...owner, cwd: folder, env: { PATH: process.env.PATH, LC_ALL: "C" } };
  await writeFile(passwordFile, password);
  if (owner) await chown(folder, owner.uid, owner.gid);
  await promisify(execFile)(
    join(programs, "initdb"),
    ["-D", data, "-U", USER, "-E", "UTF8", "-A", "scram-sha-256", "--pwfile", passwordFile, "-N"],
    options,
  );

  const urlOf = (database: string) =>
    `postgres://${USER}:${password}@127.0.0.1:${port}/${database}`;
  const flags = Object.entries({
    port,
    listen_addresses: "127.0.0.1",
    unix_socket_directories: "",
    // What a killed process wrote is still in the kernel's cache.
    fsync: "off",
    shared_buffers: "32MB",
    dynamic_shared_memory_type: "mmap",
    ...settings,
  }).flatMap(([name, value]) => ["-c", `${name}=${value}`]);
  let server: ChildProcess | undefined;
  let databases = 0;
  const isRunning = () => server?.exitCode === null && server.signalCode === null;
  const abandon = () => server?.kill("SIGQUIT");
  process.on("exit", abandon);

  async function query(sql: string, values: unknown[] = [], url = urlOf("postgres")) {
    const client = new pg.Client(url).on("error", () => {});
    try {
      await client.connect();
      return (await client.query(sql, values)).rows;
    } finally {
      await client.end();
    }
  }

  async function start() {
    let log = "";
    for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(50)) {
      // After a kill, it refuses to start until the last of its processes has gone.
      if (!isRunning()) {
        server = spawn(join(programs!, "postgres"), ["-D", data, ...flags], {
          ...options,
          stdio: ["ignore", "ignore", "pipe"],
        });
        server.stderr!.on("data", (text) => (log = (log + text).slice(-2000)));
      }
      if (await query("SELECT 1").catch(() => undefined)) return;
    }
    throw new Error(`PostgreSQL did not start:\n${log}`);
  }

  async function end(signal: NodeJS.Signals) {
    if (!server || !isRunning()) return;
    const exited = once(server, "exit");
    if (signal === "SIGKILL") killChildren(server);
    server.kill(signal);
    await exited;
  }

  await start();
  return {
    /** With the password. */
    url: urlOf("postgres"),
    password,
    port,
    /** Runs SQL on a connection of its own, and returns the rows. */
    query,
    /** The URL of a new, empty database. Workspaces with different ids can also share one. */
    async newDatabase(clauses = "") {
      const name = `test_${++databases}`;
      await query(`CREATE DATABASE ${name} ${clauses}`);
      return urlOf(name);
    },
    /** The first database as plain SQL that `query` can run: no comments or commands of psql. */
    async dump() {
      const flags = ["--inserts", "--no-owner", "--no-privileges", urlOf("postgres")];
      const { stdout } = await promisify(execFile)(join(programs, "pg_dump"), flags);
      return stdout.replace(/^(--.*|\\(un)?restrict .*)?\n/gm, "");
    },
    /** Starts it again after `stop` or `kill`, with the same port and data. */
    start,
    /** An orderly shutdown, which ends every session. */
    stop: () => end("SIGINT"),
    /** A crash of every one of its processes. */
    kill: () => end("SIGKILL"),
    restart: () => end("SIGINT").then(start),
    async cleanup() {
      await end("SIGQUIT");
      process.off("exit", abandon);
      await rm(folder, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}

/** Each has a process group of its own. The parent is halted first, so that it starts no more. */
function killChildren(server: ChildProcess) {
  server.kill("SIGSTOP");
  const table = execFileSync("ps", ["-A", "-o", "pid=", "-o", "ppid="], { encoding: "utf8" });
  for (const line of table.trim().split("\n")) {
    const [pid, parent] = line.trim().split(/\s+/).map(Number);
    if (parent === server.pid) process.kill(pid!, "SIGKILL");
  }
}

/** PostgreSQL refuses to run as root. */
function unprivilegedUser() {
  if (process.getuid?.() !== 0) return undefined;
  const id = (flag: string) => Number(execFileSync("id", [flag, "nobody"], { encoding: "utf8" }));
  return { uid: id("-u"), gid: id("-g") };
}

async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

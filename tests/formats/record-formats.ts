// Adds a fixture of every format as this version writes it: `npm run record-formats -- NAME`.
import { existsSync } from "node:fs";
import { cp, mkdir, readdir, readFile, writeFile } from "node:fs/promises";
import { homedir, hostname, tmpdir } from "node:os";
import { basename, join } from "node:path";
import { openDataset } from "../../core/grading/loading/load.ts";
import { packDatasetKit } from "../../core/pipeline/kits/kit.ts";
import { packageFile } from "../../core/base/system/package-files.ts";
import { openSqlite } from "../../core/base/system/sqlite.ts";
import setup from "../global-setup.ts";
import { readLibrary } from "../package/read-library.ts";
import { currentSurface } from "../package/surface.ts";
import { startModelServer } from "../support/model-server.ts";
import { startPostgres } from "../support/postgres.ts";
import { temporaryWorkspace } from "../support/workspace.ts";
import { commandsIn, makeEveryFormat, models } from "./release-journey.ts";

const target = packageFile("tests", "fixtures", process.argv[2] ?? "");
if (existsSync(target)) throw new Error("Name a new fixture. An existing one is never made anew.");

await setup();
const place = await temporaryWorkspace({ shared: true });
const [server, postgres] = [await startModelServer(models), await startPostgres()];
try {
  const { root, folder, workspace } = place;
  const draft = join(folder, "fixture");
  await mkdir(join(folder, "exports"));
  await makeEveryFormat(place, server.url);
  const kit = await packDatasetKit(workspace, await openDataset(workspace, "soc"), {});

  await cp(root, join(draft, "workspace"), {
    recursive: true,
    filter: (path) => ![".git", ".groundseal"].includes(basename(path)),
  });
  for (const name of ["blobs", "drafts", "predictions"])
    await cp(join(root, ".groundseal", name), join(draft, "state", name), { recursive: true });
  await cp(join(folder, "exports"), join(draft, "exports"), { recursive: true });
  await writeFile(join(draft, "kit.txt"), kit);
  await writeFile(join(draft, "store.sql"), dumpSqlite(join(root, ".groundseal/store.db")));

  place.env.GROUNDSEAL_STORE_URL = postgres.url;
  await commandsIn(place)("store move");
  await writeFile(join(draft, "postgres.sql"), await postgres.dump());

  const surface = await currentSurface(readLibrary(packageFile()));
  await writeFile(join(draft, "surface.json"), `${JSON.stringify(surface, null, 2)}\n`);

  await refuseSecrets(draft);
  await cp(draft, target, { recursive: true });
} finally {
  await Promise.all([server.close(), postgres.cleanup(), place.cleanup()]);
}

function dumpSqlite(file: string): string {
  const database = openSqlite(file, { readonly: true });
  const column = (sql: string) => database.prepare(sql).pluck().all() as string[];
  const inserts = column("SELECT name FROM sqlite_schema WHERE type = 'table'").flatMap((table) => {
    const values = column(`SELECT 'quote(' || name || ')' FROM pragma_table_info('${table}')`);
    return column(
      `SELECT 'INSERT INTO ${table} VALUES (' || concat_ws(', ', ${values}) || ')' FROM ${table}`,
    );
  });
  const statements = [
    ...column("SELECT sql FROM sqlite_schema WHERE sql NOT NULL"),
    ...inserts,
    `PRAGMA user_version = ${column("PRAGMA user_version")}`,
  ];
  database.close();
  return statements.map((statement) => `${statement};\n`).join("");
}

async function refuseSecrets(folder: string): Promise<void> {
  const local = [`${tmpdir()}/`, `${homedir()}/`, packageFile(), "PRIVATE KEY"];
  // As a word of its own, since a short name turns up in Base64 by chance.
  const host = new RegExp(`(?<![\\w+/])${hostname()}(?![\\w+=])`);
  for (const entry of await readdir(folder, { recursive: true, withFileTypes: true })) {
    if (!entry.isFile()) continue;
    const text = await readFile(join(entry.parentPath, entry.name), "utf8");
    const found = local.find((secret) => text.includes(secret)) ?? host.exec(text)?.[0];
    if (found) throw new Error(`${entry.name} holds ${found}, which must not be published.`);
  }
}

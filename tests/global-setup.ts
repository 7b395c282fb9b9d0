import { join } from "node:path";
import { packageFile } from "../core/base/system/package-files.ts";
import { findOrInstallBinary } from "../temporal/server/install.ts";
import { hasPostgres } from "./support/postgres.ts";

/** Installs Temporal once for all tests, and keeps them away from the developer's own servers. */
export default async function setup() {
  if (!hasPostgres) {
    if (process.env.REQUIRE_POSTGRES) throw new Error("PostgreSQL is required, and was not found.");
    console.error("Note: PostgreSQL is not installed, so the shared store's tests are skipped.");
  }
  for (const name of Object.keys(process.env)) {
    if (/^(TEMPORAL_|PG|GROUNDSEAL_STORE_URL$)/.test(name)) delete process.env[name];
  }
  // A default profile would name a server too.
  process.env.TEMPORAL_CONFIG_FILE = join(import.meta.dirname, "no-such-profiles.toml");
  process.env.GROUNDSEAL_TEMPORAL_BINARY = await findOrInstallBinary({
    stateFolder: packageFile(".groundseal"),
    settings: {},
    onNotice: console.error,
  });
  // Nothing else reaches the network, and reading extra certificates slows every start of Node.
  delete process.env.NODE_EXTRA_CA_CERTS;
}

import { join } from "node:path";
import { packageFile } from "../core/system/package-files.ts";
import { findOrInstallBinary } from "../temporal/server/install.ts";

/** Installs Temporal once for all tests, and keeps them away from the developer's own server. */
export default async function setup() {
  for (const name of Object.keys(process.env)) {
    if (name.startsWith("TEMPORAL_")) delete process.env[name];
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

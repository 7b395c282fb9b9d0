import { existsSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import type { Connection } from "@temporalio/client";
import { GroundsealError, messageOf } from "../../core/base/errors.ts";
import type { TemporalSettings } from "../../schemas/settings.ts";
import { lazyConnection } from "./client-connection.ts";
import type { Endpoint } from "./endpoint.ts";
import { probe } from "./ports.ts";

const ADDRESS = /^(?:\[(?<ipv6>[\da-f:.]+)\]|(?<name>[\w.-]+))(?::(?<port>\d{1,5}))?$/i;
const DEFAULT_PORT = 7233;
const ANSWER_MILLISECONDS = 5000;

/** The user's own server, if any. Variables come first, then groundseal.yaml, then the profile. */
export async function configuredEndpoint(
  settings: TemporalSettings,
): Promise<Endpoint | undefined> {
  const fromSettings = {
    TEMPORAL_ADDRESS: settings.address,
    TEMPORAL_NAMESPACE: settings.namespace,
    TEMPORAL_PROFILE: settings.profile,
  };
  const variables = { ...withoutBlanks(fromSettings), ...withoutBlanks(process.env) };
  if (!mayBeConfigured(variables)) return undefined;

  const { loadClientConnectConfig } = await import("@temporalio/envconfig");
  try {
    const loaded = loadClientConnectConfig({ overrideEnvVars: variables });
    const { address, tls, apiKey, metadata } = loaded.connectionOptions;
    if (!address) return undefined;
    return {
      namespace: loaded.namespace || "default",
      options: { address, tls, apiKey, metadata },
    };
  } catch (error) {
    // A TOML error goes on to quote the file, which may hold an API key.
    const [cause = ""] = messageOf(error).split("\n");
    throw new GroundsealError(
      "invalid-input",
      `Temporal's configuration cannot be read: ${cause}`,
      "Check the profile in temporal.toml, the TEMPORAL_* variables and the files that they name.",
    );
  }
}

function withoutBlanks(values: Record<string, string | undefined>): Record<string, string> {
  const entries = Object.entries(values);
  return Object.fromEntries(entries.filter((entry): entry is [string, string] => !!entry[1]));
}

/** Spares most commands the loading of Temporal's configuration reader. */
function mayBeConfigured(variables: Record<string, string>): boolean {
  const folders = [
    variables.XDG_CONFIG_HOME,
    variables.APPDATA,
    join(homedir(), ".config"),
    join(homedir(), "Library", "Application Support"),
  ];
  return (
    Object.keys(variables).some((name) => name.startsWith("TEMPORAL_")) ||
    folders.some((folder) => folder && existsSync(join(folder, "temporalio", "temporal.toml")))
  );
}

/** Connects, and proves that the server answers, lets us in and has the namespace. */
export async function connectConfigured({ namespace, options }: Endpoint): Promise<Connection> {
  const { host, port } = parseAddress(options.address);
  const isProxied = ["grpc_proxy", "https_proxy", "http_proxy"].some((name) => process.env[name]);
  const obstacle = isProxied ? undefined : await probe(host, port);
  if (obstacle) throw unreachable(options.address, obstacle);

  let connection: Connection | undefined;
  try {
    connection = await lazyConnection(options);
    const service = connection.workflowService;
    await connection.withDeadline(Date.now() + ANSWER_MILLISECONDS, () =>
      service.describeNamespace({ namespace }),
    );
    return connection;
  } catch (error) {
    await connection?.close();
    throw unreachable(options.address, messageOf(error));
  }
}

function parseAddress(address: string): { host: string; port: number } {
  const parts = ADDRESS.exec(address)?.groups;
  const host = parts?.ipv6 ?? parts?.name;
  const port = Number(parts?.port ?? DEFAULT_PORT);
  if (host && port >= 1 && port <= 65535) return { host, port };
  throw new GroundsealError(
    "invalid-input",
    `The Temporal address ${JSON.stringify(address)} is not a host and port.`,
    "Write it as in temporal.example.com:7233, with no scheme or path.",
  );
}

function unreachable(address: string, cause: string): GroundsealError {
  return new GroundsealError(
    "temporal-unavailable",
    `The Temporal server at ${address} cannot be used: ${cause.replace(/[.\s]+$/, "")}.`,
    "Check the address, namespace, TLS and API key. For a local server, remove the address " +
      "from TEMPORAL_ADDRESS, groundseal.yaml and Temporal's profile.",
  );
}

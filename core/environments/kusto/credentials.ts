import { z } from "zod";
import type { KustoSettings } from "../../../schemas/engines/kusto.ts";
import { withoutSecrets } from "../../base/sandbox.ts";
import { GroundsealError, messageOf } from "../../base/errors.ts";
import { exchange, isConfidential, urlBelow } from "../../base/http.ts";
import { runProgram } from "../../base/system.ts";
import { truncate } from "../../base/values.ts";
import { jsonIn } from "./json.ts";

const AUTHORITY = "https://login.microsoftonline.com";
/** A token is renewed this long before it ends, so that it outlasts the request. */
const MARGIN_MS = 120_000;
const SIGN_IN_SECONDS = 30;

export type Connection = Pick<KustoSettings, "url" | "auth" | "tokenEnv">;

interface Token {
  value: string;
  endsAt: number;
}

/** Gives the bearer token, or nothing if the cluster asks for none. */
export function tokenSource(connection: Connection): () => Promise<string | undefined> {
  let held: Token | undefined;
  let asking: Promise<Token> | undefined;
  return async () => {
    if (connection.auth === "none") return undefined;
    if (held && Date.now() < held.endsAt - MARGIN_MS) return held.value;
    held = await (asking ??= obtain(connection).finally(() => (asking = undefined)));
    return held.value;
  };
}

async function obtain({ url, auth, tokenEnv = "KUSTO_TOKEN" }: Connection): Promise<Token> {
  const cluster = requireEncrypted(url).origin;
  if (auth === "client-secret") return fromEntra(cluster);
  if (auth === "azure-cli") return fromAzureCli(cluster);
  return { value: variable(tokenEnv).replace(/^Bearer +/i, ""), endsAt: 0 };
}

function requireEncrypted(address: string): URL {
  const url = new URL(address);
  if (isConfidential(url)) return url;
  throw new GroundsealError(
    "not-allowed",
    `Credentials are not sent to ${url.origin}, since plain HTTP would expose them.`,
    "Use an https URL, or `auth: none` for an emulator.",
  );
}

function variable(name: string): string {
  const value = process.env[name]?.trim();
  if (value) return value;
  throw new GroundsealError(
    "invalid-input",
    `Signing in to Kusto needs the environment variable ${name}, which is not set.`,
    "Set it, or change `auth` in environment.yaml. An emulator takes `auth: none`.",
  );
}

const EntraToken = z.object({ access_token: z.string(), expires_in: z.coerce.number() });
const EntraError = z.object({ error_description: z.string() });

/** OAuth 2.0 client credentials, under the variables that Azure's own SDKs read. */
async function fromEntra(cluster: string): Promise<Token> {
  const authority = requireEncrypted(process.env.AZURE_AUTHORITY_HOST ?? AUTHORITY);
  const url = urlBelow(authority, variable("AZURE_TENANT_ID"), "oauth2", "v2.0", "token");
  const secret = variable("AZURE_CLIENT_SECRET");
  const form = new URLSearchParams({
    grant_type: "client_credentials",
    client_id: variable("AZURE_CLIENT_ID"),
    client_secret: secret,
    scope: `${cluster}/.default`,
  });
  const failed = (reason: string): GroundsealError => {
    const encoded = new URLSearchParams({ s: secret }).toString().slice("s=".length);
    const shown = withoutSecrets(reason, { secret, "encoded secret": encoded });
    return signInFailed(shown, "Check AZURE_TENANT_ID, AZURE_CLIENT_ID and AZURE_CLIENT_SECRET.");
  };
  const { status, body } = await exchange(url, {
    body: form.toString(),
    headers: { "content-type": "application/x-www-form-urlencoded" },
    maxBytes: 1 << 20,
    seconds: SIGN_IN_SECONDS,
  }).catch((error: unknown) => {
    throw failed(`${authority.origin} cannot be reached: ${messageOf(error)}`);
  });
  const reply = jsonIn(body ?? "");
  const { data } = EntraToken.safeParse(reply);
  if (data) return { value: data.access_token, endsAt: Date.now() + data.expires_in * 1000 };
  throw failed(EntraError.safeParse(reply).data?.error_description ?? `HTTP ${status}`);
}

/** Before version 2.54 the CLI gives only `expiresOn`, in local time. */
const CliToken = z.object({
  accessToken: z.string(),
  expires_on: z.coerce.number().optional(),
  expiresOn: z.string().default(""),
});

async function fromAzureCli(cluster: string): Promise<Token> {
  const words = ["account", "get-access-token", "--resource", cluster, "--output", "json"];
  const { stdout, stderr } = await runProgram("az", words);
  const { data } = CliToken.safeParse(jsonIn(stdout));
  if (!data) throw signInFailed(stderr.trim() || "az printed no token", "Run `az login`.");
  const endsAt = data.expires_on ? data.expires_on * 1000 : Date.parse(data.expiresOn);
  return { value: data.accessToken, endsAt };
}

function signInFailed(reason: string, hint: string): GroundsealError {
  return new GroundsealError(
    "outage",
    `Signing in to Kusto failed: ${truncate(reason, 500)}`,
    hint,
  );
}

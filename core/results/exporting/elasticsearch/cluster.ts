import { withoutSecrets } from "../../../base/sandbox.ts";
import {
  ANONYMOUS,
  apiKey,
  basicAuth,
  exchangeWithRetries,
  isUntrusted,
  UNAVAILABLE,
  urlBelow,
  type Credentials,
  type Retries,
} from "../../../base/http.ts";
import { GroundsealError, messageOf } from "../../../base/errors.ts";
import { parseJson, textAt } from "../../../base/data.ts";
import { plural, truncate } from "../../../base/values.ts";

export const SAFE_TO_REPEAT = "Then export again: documents that arrived are not added twice.";

const ATTEMPTS = 6;
const CREDENTIALS = "ELASTICSEARCH_API_KEY, or ELASTICSEARCH_USERNAME and ELASTICSEARCH_PASSWORD";

interface Request {
  method: "PUT" | "POST";
  path: string[];
  query?: string;
  body?: string;
  headers?: Record<string, string>;
}

export interface Reply {
  status: number;
  json: unknown;
}

export interface Cluster {
  url: string;
  /** Asks again while the cluster is busy or away, so a request must be safe to repeat. */
  ask(request: Request): Promise<Reply>;
  retries: Retries;
}

export function clusterAt(address: string, firstWaitSeconds = 1.5): Cluster {
  const root = rootOf(address);
  const { headers, secrets } = credentialsIn(process.env);
  const retries = { attempts: ATTEMPTS, firstWaitSeconds, longestWaitSeconds: 60 };

  async function ask({ path, query = "", ...request }: Request): Promise<Reply> {
    const { status, body = "" } = await exchangeWithRetries(
      new URL(`${urlBelow(root, ...path).href}${query}`),
      { ...request, headers: { ...headers, ...request.headers }, maxBytes: 16 << 20, seconds: 120 },
      retries,
    ).catch((error: unknown) => {
      throw outage(root, messageOf(error), isUntrusted(error) ? 1 : ATTEMPTS);
    });
    if (UNAVAILABLE.includes(status)) throw outage(root, `status ${status}`, ATTEMPTS);
    return { status, json: parseJson(withoutSecrets(body, secrets)) };
  }

  return { url: root.href, ask, retries };
}

/** Of an object that holds one of Elasticsearch's errors. */
export function causeIn(holder: unknown): string {
  const cause = ["error", "error.type", "error.reason"].flatMap(
    (path) => textAt(holder, path) ?? [],
  );
  return truncate(cause.join(": "), 300) || "the reply is not one of Elasticsearch's";
}

export function refusal({ url }: Cluster, what: string, { status, json }: Reply): GroundsealError {
  const hint = [401, 403].includes(status)
    ? `Set ${CREDENTIALS}, with the privileges in docs/results.md.`
    : "Check that --url names Elasticsearch 8.13 or later, and not Kibana.";
  return new GroundsealError(
    "export-failed",
    `${url} did not accept ${what} (status ${status}): ${causeIn(json)}`,
    `${hint} ${SAFE_TO_REPEAT}`,
  );
}

function outage({ href }: URL, cause: string, attempts: number): GroundsealError {
  return new GroundsealError(
    "outage",
    `${href} was busy or out of reach in ${plural(attempts, "attempt")}: ${cause}`,
    `Check --url, or wait. ${SAFE_TO_REPEAT}`,
  );
}

function rootOf(address: string): URL {
  const root = URL.canParse(address) ? new URL(address) : undefined;
  if (!root || !/^https?:$/.test(root.protocol)) {
    const hint = "Give one such as https://elastic.example.com:9200.";
    throw new GroundsealError("usage", "--url must be an http or https URL.", hint);
  }
  if (!root.username && !root.password) return root;
  throw new GroundsealError("usage", "--url must hold no password.", `Set ${CREDENTIALS}.`);
}

function credentialsIn(variables: NodeJS.ProcessEnv): Credentials {
  const {
    ELASTICSEARCH_API_KEY: key,
    ELASTICSEARCH_USERNAME: username,
    ELASTICSEARCH_PASSWORD: password,
  } = variables;
  if (key) return apiKey(key);
  if (username && password) return basicAuth(username, password);
  if (!username && !password) return ANONYMOUS;
  const missing = username ? "ELASTICSEARCH_PASSWORD" : "ELASTICSEARCH_USERNAME";
  throw new GroundsealError("usage", `${missing} is not set.`, `Set ${CREDENTIALS}.`);
}

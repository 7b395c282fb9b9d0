/** How Kibana and Elasticsearch are told who is asking. */
export interface Credentials {
  headers: Record<string, string>;
  /** Every form in which a reply might repeat them, by what is shown in its place. */
  secrets: Record<string, string>;
}

export const ANONYMOUS: Credentials = { headers: {}, secrets: {} };

export function apiKey(encoded: string): Credentials {
  // A key that was read from a file often ends in a line break.
  const key = encoded.trim();
  return { headers: { authorization: `ApiKey ${key}` }, secrets: { "API key": key } };
}

export function basicAuth(username: string, password: string): Credentials {
  const credentials = Buffer.from(`${username}:${password}`).toString("base64");
  return {
    headers: { authorization: `Basic ${credentials}` },
    secrets: { credentials, password, "escaped password": JSON.stringify(password).slice(1, -1) },
  };
}

import { createHash, timingSafeEqual } from "node:crypto";
import type { IncomingMessage } from "node:http";
import { Refusal } from "./replies.ts";

const HINT = "Open the link that `groundseal serve` printed. Each start makes a new one.";
/** Any port will do, so that an SSH tunnel may use another. */
const LOOPBACK_HOST = /^(127\.0\.0\.1|localhost)(:\d{1,5})?$/i;

/** The console signs with a person's key, so only its own page and the token's holder get in. */
export function requireAccess(request: IncomingMessage, token: string): void {
  const url = addressOf(request);
  const isApi = url.pathname.startsWith("/api/");
  requireOwnOrigin(request, url, isApi);
  const bearer = /^Bearer (.+)$/i.exec(request.headers.authorization ?? "")?.[1];
  // A link can carry no header. The API takes nothing else, so no form or image can call it.
  requireToken(isApi ? bearer : (bearer ?? url.searchParams.get("token")), token);
}

/** A site that points its own name at this machine still sends that name as the host. */
function addressOf({ headers: { host = "" }, url = "" }: IncomingMessage): URL {
  const address = `http://${host}${url}`;
  if (LOOPBACK_HOST.test(host) && url.startsWith("/") && URL.canParse(address))
    return new URL(address);
  throw foreignAddress();
}

export function foreignAddress(): Refusal {
  return new Refusal(
    403,
    "not-allowed",
    "The console answers only as 127.0.0.1 or localhost.",
    HINT,
  );
}

function requireOwnOrigin({ headers }: IncomingMessage, url: URL, isApi: boolean): void {
  const { origin = url.origin, "sec-fetch-site": site = "same-origin" } = headers;
  if (origin === url.origin && (!isApi || site === "same-origin")) return;
  throw new Refusal(403, "not-allowed", "The console answers no other site's page.", HINT);
}

function requireToken(given: string | null | undefined, token: string): void {
  if (!given) throw new Refusal(401, "not-allowed", "The request has no token.", HINT);
  if (!timingSafeEqual(digestOf(given), digestOf(token)))
    throw new Refusal(401, "not-allowed", "The token is not this console's.", HINT);
}

/** Digests have one length, so that comparing them takes one time. */
function digestOf(text: string): Buffer {
  return createHash("sha256").update(text).digest();
}

import type { SplunkSettings } from "../../../schemas/engines/splunk.ts";
import { ANONYMOUS, basicAuth, isConfidential, type Credentials } from "../../base/http.ts";
import { GroundsealError } from "../../base/errors.ts";

export function variablesOf({ auth, tokenEnv, usernameEnv, passwordEnv }: SplunkSettings): string {
  if (auth === "none") return "`auth`";
  return auth === "token" ? tokenEnv : `${usernameEnv} and ${passwordEnv}`;
}

/** Why credentials could leak on their way to the `url`, if they could. */
export function unsafeAddress({ url, auth }: SplunkSettings): string | undefined {
  const address = new URL(url);
  const { username, password } = address;
  if (username || password) return "url: must hold no user or password, which come from variables";
  if (auth === "none" || isConfidential(address)) return undefined;
  return "url: must be https, since credentials go over plain HTTP only to this machine";
}

export function credentialsFor(settings: SplunkSettings): Credentials {
  if (settings.auth === "none") return ANONYMOUS;
  if (settings.auth === "basic") {
    return basicAuth(variable(settings.usernameEnv), variable(settings.passwordEnv));
  }
  // A token that was read from a file often ends in a line break.
  const token = variable(settings.tokenEnv).trim();
  if (!/^[!-~]+$/.test(token)) {
    const message = `${settings.tokenEnv} holds a space or a character that no token has.`;
    throw new GroundsealError("usage", message, "Set it to the token alone.");
  }
  return { headers: { authorization: `Bearer ${token}` }, secrets: { token } };
}

function variable(name: string): string {
  const value = process.env[name];
  if (value) return value;
  throw new GroundsealError(
    "usage",
    `Splunk needs the environment variable ${name}, which is not set.`,
    "Set it wherever the evidence is queried. docs/services.md describes the role that it needs.",
  );
}

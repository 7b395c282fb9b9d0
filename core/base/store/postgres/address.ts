import { GroundsealError } from "../../errors.ts";
import { sha256 } from "../../system/hash.ts";

const UUID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/;

/** The URL without its password or options, which is the only form that is ever shown. */
export function describeUrl(url: string): string {
  const parsed = URL.canParse(url) ? new URL(url) : undefined;
  // An unescaped `/`, `?` or `#` would end the host early, and leave a password in what follows.
  const isSound =
    parsed && /^postgres(ql)?:\/\//.test(url) && !parsed.pathname.includes("@") && !parsed.hash;
  if (!isSound || /^[^=]*@/.test(parsed.search)) {
    throw new GroundsealError(
      "invalid-input",
      "The store's URL is not of the form postgres://USER:PASSWORD@HOST:PORT/DATABASE.",
      "Check GROUNDSEAL_STORE_URL. In a password, write / as %2F, ? as %3F and # as %23.",
    );
  }
  const { username, host, pathname } = parsed;
  return `postgres://${username && `${username}@`}${host}${pathname}`;
}

/** Each workspace has a schema of its own. The name is safe to write into SQL. */
export function schemaOf(workspaceId: string): string {
  if (workspaceId === "") {
    throw new GroundsealError(
      "invalid-input",
      "The workspace's id is empty, and a shared store keeps workspaces apart by it.",
      "Restore .groundseal-id with `git restore`.",
    );
  }
  const name = UUID.test(workspaceId) ? workspaceId : sha256(workspaceId).slice(0, 32);
  return `groundseal_${name.replaceAll("-", "_")}`;
}

import { GroundsealError, messageOf, systemCodeOf } from "../../errors.ts";

/** A failure that may pass. The transaction that it met is over. */
export class Interruption extends Error {
  override readonly name = "Interruption";
  /** Whether a server answered, as one does while it starts, or nothing did. */
  readonly wasAnswered: boolean;

  constructor(message: string, wasAnswered: boolean) {
    super(message);
    this.wasAnswered = wasAnswered;
  }
}

// https://www.postgresql.org/docs/current/errcodes-appendix.html
/** A broken connection, a shutdown or start, too many clients, a deadlock. */
const PASSING = /^(0800.|57P0[1235]|25P03|53300|40001|40P01)$/;
const DISK_FULL = "53100";
const DAMAGED = /^(XX00[12]|42P01|42703)$/;
/** A fault in a statement of ours. */
const BUG = /^(2[123]|42(?!501))/;
const NETWORK = /^(E(CONN|HOST|NET)[A-Z]+|EPIPE|ETIMEDOUT|EAI_AGAIN|ENOTFOUND|ENOENT)$/;
/** `pg` gives these no code. */
const CONNECTION_LOST = /connection (terminated|error)|not queryable|timeout/i;

/** What `pg` threw, in our words. The original is dropped, since it may hold the URL. */
export function translate(error: unknown, address: string): Error {
  const code = systemCodeOf(error) ?? "";
  const reason = messageOf(error) || code;
  if (PASSING.test(code)) return new Interruption(reason, true);
  if (NETWORK.test(code) || (code === "" && CONNECTION_LOST.test(reason)))
    return new Interruption(reason, false);
  if (BUG.test(code) && !DAMAGED.test(code)) return new Error(`PostgreSQL: ${reason}`);
  if (code === DISK_FULL) {
    return new GroundsealError(
      "io-failed",
      `The disk of the store at ${address} is full: ${reason}.`,
      "Make room on the database's server, then repeat the command. What was stored is intact.",
    );
  }
  if (DAMAGED.test(code)) {
    const message = `The store at ${address} is damaged: ${reason}.`;
    return new GroundsealError("store-damaged", message, "Restore the database from a backup.");
  }
  return new GroundsealError(
    "store-unavailable",
    `The store at ${address} cannot be used: ${reason}.`,
    "Check its URL, its password (in GROUNDSEAL_STORE_URL or PGPASSWORD) and the user's rights. See docs/operations.md.",
  );
}

export function unreachable(address: string, { message }: Interruption): GroundsealError {
  return new GroundsealError(
    "store-unavailable",
    `The store at ${address} cannot be reached: ${message}.`,
    "Check that PostgreSQL is running there, then repeat the command.",
  );
}

export function cutOff(address: string, { message }: Interruption): GroundsealError {
  return new GroundsealError(
    "store-unavailable",
    `The connection to the store at ${address} was lost: ${message}. No run was added.`,
    "Repeat the command.",
  );
}

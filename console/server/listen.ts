import { once } from "node:events";
import type { Server } from "node:http";
import type { AddressInfo } from "node:net";
import { GroundsealError, systemCodeOf } from "../../core/base/errors.ts";

/** A browser keeps half-written text by origin, so the port stays the same where it can. */
const DEFAULT_PORT = 7417;
const ANY_PORT = 0;

/** Listens on loopback only, and returns the origin. */
export async function listen(server: Server, port: number | undefined): Promise<string> {
  for (const candidate of port === undefined ? [DEFAULT_PORT, ANY_PORT] : [port]) {
    try {
      await once(server.listen(candidate, "127.0.0.1"), "listening");
      return `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
    } catch (error) {
      if (!["EADDRINUSE", "EACCES"].includes(systemCodeOf(error) ?? "")) throw error;
    }
  }
  throw new GroundsealError(
    "io-failed",
    `The console cannot listen on port ${port ?? DEFAULT_PORT}: it is in use or reserved.`,
    "Choose another with --port, or leave that out.",
  );
}

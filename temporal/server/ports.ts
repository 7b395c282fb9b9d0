import { once } from "node:events";
import { connect, createServer, type AddressInfo } from "node:net";
import { messageOf, systemCodeOf } from "../../core/base/errors.ts";

export const LOOPBACK = "127.0.0.1";

const PROBE_MILLISECONDS = 4000;

/** Binds a loopback port for a moment and returns its number. Port 0 means any. */
async function tryPort(port: number): Promise<number> {
  const listener = createServer((socket) => socket.destroy()).listen(port, LOOPBACK);
  await once(listener, "listening");
  const bound = (listener.address() as AddressInfo).port;
  await once(listener.close(), "close");
  return bound;
}

export function freePort(): Promise<number> {
  return tryPort(0);
}

export function isFree(port: number): Promise<boolean> {
  return tryPort(port).then(
    () => true,
    () => false,
  );
}

/** Why no connection can be made, or nothing if one can. gRPC would take ten seconds to tell. */
export async function probe(host: string, port: number): Promise<string | undefined> {
  const socket = connect({ host, port });
  const signal = AbortSignal.timeout(PROBE_MILLISECONDS);
  try {
    await once(socket, "connect", { signal });
    return undefined;
  } catch (error) {
    if (signal.aborted) return "it does not answer";
    return systemCodeOf(error) === "ECONNREFUSED" ? "nothing listens there" : messageOf(error);
  } finally {
    socket.destroy();
  }
}

import { spawn } from "node:child_process";
import { openSync } from "node:fs";
import type { AddressInfo, Server, Socket } from "node:net";

/**
 * A network namespace with nothing in it but a loopback port, on which this process listens.
 * Making one takes a start of Node, so runs take turns with them: one run at a time in each.
 */
export interface Network {
  port: number;
  /** The arguments with which `nsenter` joins it. */
  entry: string[];
  listener: Server;
}

export interface Lease extends Pick<Network, "port" | "entry"> {
  release: () => void;
}

/** A socket stays in the namespace where it was made, even once it is handed to another process. */
const HAND_OVER_A_LISTENER = `
  const listener = require("node:net").createServer();
  listener.listen(0, "127.0.0.1", () => process.send(process.pid, listener));
  process.on("disconnect", () => process.exit());`;

const idle: Network[] = [];

export async function leaseNetwork(
  bwrap: string,
  accept: (connection: Socket) => void,
): Promise<Lease> {
  const network = idle.pop() ?? (await makeNetwork(bwrap));
  const { port, entry, listener } = network;
  const connections = new Set<Socket>();
  const onConnection = (connection: Socket): void => {
    connections.add(connection.on("close", () => connections.delete(connection)));
    accept(connection.setNoDelay());
  };
  listener.on("connection", onConnection);
  const release = (): void => {
    listener.off("connection", onConnection);
    for (const connection of connections) connection.destroy();
    idle.push(network);
  };
  return { port, entry, release };
}

function makeNetwork(bwrap: string): Promise<Network> {
  const unshared = ["--unshare-user", "--unshare-net", "--die-with-parent", "--dev-bind", "/", "/"];
  const maker = spawn(bwrap, [...unshared, process.execPath, "-e", HAND_OVER_A_LISTENER], {
    env: {},
    stdio: ["ignore", "ignore", "pipe", "ipc"],
  });
  return new Promise((resolve, reject) => {
    let complaint = "";
    maker.stderr?.setEncoding("utf8").on("data", (text: string) => (complaint += text));
    maker.on("error", reject);
    maker.on("close", () => reject(new Error(complaint.trim() || "bwrap ended early.")));
    maker.on("message", (pid: number, listener: Server) => {
      try {
        resolve(adopt(pid, listener));
      } catch (error) {
        reject(new Error(`Its network cannot be kept: ${String(error)}`));
      } finally {
        maker.disconnect();
      }
    });
  });
}

/** Open descriptors keep the namespaces alive without their maker, and no longer than this process. */
function adopt(pid: number, listener: Server): Network {
  const held = ["user", "net"].map(
    (kind) => `--${kind}=/proc/${process.pid}/fd/${openSync(`/proc/${pid}/ns/${kind}`, "r")}`,
  );
  // A connection that comes between two runs is the last one's leftover.
  listener.unref().on("connection", (connection) => {
    if (listener.listenerCount("connection") === 1) connection.destroy();
  });
  const { port } = listener.address() as AddressInfo;
  return { port, entry: [...held, "--preserve-credentials"], listener };
}

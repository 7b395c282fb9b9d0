import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { setTimeout as sleep } from "node:timers/promises";
import { expect, test } from "vitest";
import { lazyConnection } from "../../temporal/server/client-connection.ts";

test("a call that waits for its retry fails when the connection closes, and crashes nothing", async () => {
  const server = createServer((socket) => socket.destroy()).listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  const connection = await lazyConnection({ address: `127.0.0.1:${port}` });

  const outcome = connection.workflowService.getSystemInfo({}).catch((error) => error);
  await once(server, "connection");
  await sleep(50);
  await connection.close();

  expect(await outcome).toBeInstanceOf(Error);
  server.close();
});

import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";

/** A git host on loopback that never answers, or only ever asks for a password. Gives its URL. */
export async function startUnhelpfulRemote(behaviour: "hangs" | "asks"): Promise<string> {
  const server = createServer((_request, response) => {
    if (behaviour === "asks")
      response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => {
    server.close();
    server.closeAllConnections();
  });
  return `http://127.0.0.1:${(server.address() as AddressInfo).port}/quiz.git`;
}

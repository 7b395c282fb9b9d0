import { setTimeout as sleep } from "node:timers/promises";
import { ReadBuffer, serializeMessage } from "@modelcontextprotocol/sdk/shared/stdio.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import type { JSONRPCMessage } from "@modelcontextprotocol/sdk/types.js";
import { withoutSecrets, type Exit } from "../../base/sandbox.ts";
import { messageOf } from "../../base/errors.ts";
import type { ServerProcess } from "./launch.ts";

const MAX_MESSAGE_MIB = 16;
const LOG_CHARACTERS = 16_384;
const SHOWN_CHARACTERS = 1000;
/** For what a server wrote just before it ended. */
const DRAIN_MS = 50;

/** MCP on the pipes of a process that is running already. No secret gets past it. */
export class ServerTransport implements Transport {
  onclose?: () => void;
  onmessage?: (message: JSONRPCMessage) => void;
  readonly #process: ServerProcess;
  readonly #buffer = new ReadBuffer({ maxBufferSize: MAX_MESSAGE_MIB << 20 });
  #log = "";
  #end: string | undefined;

  constructor(process: ServerProcess) {
    this.#process = process;
  }

  /** What became of the server, once it can answer no more. */
  get end(): string | undefined {
    return this.#end;
  }

  /** `what` it did, and the last that it logged. */
  failure(what: string): Error {
    const log = this.#redacted(this.#log).trim().slice(-SHOWN_CHARACTERS);
    return new Error(`The simulator ${what}.${log && ` Its log ends:\n${log}`}`);
  }

  start(): Promise<void> {
    const { child, exit } = this.#process;
    child.stdin?.on("error", () => undefined);
    child.stdout?.on("data", (chunk: Buffer) => this.#receive(chunk));
    child.stderr?.setEncoding("utf8").on("data", (text: string) => {
      this.#log = (this.#log + text).slice(-LOG_CHARACTERS);
    });
    void exit
      .then(describeExit, (error: unknown) => `could not be started: ${messageOf(error)}`)
      .then(async (end) => this.#finish(await sleep(DRAIN_MS, end)));
    return Promise.resolve();
  }

  send(message: JSONRPCMessage): Promise<void> {
    this.#process.child.stdin?.write(serializeMessage(message));
    return Promise.resolve();
  }

  close(): Promise<void> {
    this.#finish("was stopped");
    return Promise.resolve();
  }

  #finish(end: string): void {
    if (this.#end !== undefined) return;
    this.#end = end;
    this.onclose?.();
  }

  #receive(chunk: Buffer): void {
    try {
      this.#buffer.append(chunk);
    } catch {
      this.#finish(`sent a message of over ${MAX_MESSAGE_MIB} MiB`);
    }
    for (;;) {
      try {
        const message = this.#buffer.readMessage();
        if (message === null) return;
        this.onmessage?.(this.#cleaned(message) as JSONRPCMessage);
      } catch {
        // Many servers print a greeting where only messages belong.
      }
    }
  }

  #cleaned(value: unknown): unknown {
    if (typeof value === "string") return this.#redacted(value);
    if (typeof value !== "object" || value === null) return value;
    if (Array.isArray(value)) return value.map((item) => this.#cleaned(item));
    return Object.fromEntries(
      Object.entries(value).map(([key, item]) => [this.#redacted(key), this.#cleaned(item)]),
    );
  }

  /** A text often holds JSON, where a secret is spelt with escapes. */
  #redacted(text: string): string {
    return Object.entries(this.#process.secrets).reduce((rest, [name, value]) => {
      const escaped = JSON.stringify(value).slice(1, -1);
      return withoutSecrets(withoutSecrets(rest, { [name]: value }), { [name]: escaped });
    }, text);
  }
}

function describeExit(exit: Exit): string {
  if (exit.kind === "not-run") return "did not start, or was killed from outside";
  return `${typeof exit.status === "number" ? "exited with status" : "was ended by"} ${exit.status}`;
}

import { vi } from "vitest";
import { SPLUNK_TOKEN, startSplunk } from "../../stand-ins/splunk/server.ts";
import type { Subject } from "./subject.ts";

export async function splunk(): Promise<Subject> {
  const service = await startSplunk();
  vi.stubEnv("SPLUNK_TOKEN", SPLUNK_TOKEN);
  return {
    language: "spl",
    pinnedBy: "fingerprint",
    secret: SPLUNK_TOKEN,
    queries: {
      all: "index=events | sort _time | table id note",
      none: "index=events note=absent | table id",
      wrong: ["index=events | wher 1", 'index=events note="open', ""],
      writes: [
        "index=events | delete",
        "index=events [ search index=events | collect index=events ]",
      ],
      now: "| makeresults | eval now=now() | table now",
    },
    async holding(events) {
      service.indexes = {
        events: events.map(({ time, ...fields }) => ({ _time: time, ...fields })),
      };
      return {
        definition: { engine: "splunk", url: service.url, tables: { events: {} } },
        files: {},
      };
    },
    async breakDown() {
      const messages = [{ type: "ERROR", text: `No use for Bearer ${SPLUNK_TOKEN}` }];
      service.interruptions = Array(100).fill({ status: 500, body: { messages } });
    },
    close: () => service.close(),
  };
}

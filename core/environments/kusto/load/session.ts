import type { KustoSettings } from "../../../../schemas/engines/kusto.ts";
import { GroundsealError } from "../../../base/errors.ts";
import { openKustoClient, type KustoClient, type KustoReply } from "../client.ts";
import type { Row } from "../frames.ts";
import { quoteName, quoteText } from "../../kql/quote.ts";

/** Requests to one database that must succeed in full. `what` follows "could not". */
export interface Session {
  client: KustoClient;
  database: string;
  command(text: string, what: string): Promise<Row[]>;
  query(text: string, what: string): Promise<Row[]>;
}

/** On the emulator, which has no other way to make one, a missing database is created. */
export async function openSession(settings: KustoSettings): Promise<Session> {
  const { database } = settings;
  const client = openKustoClient(settings);
  const session: Session = {
    client,
    database,
    command: async (text, what) => rowsOf(await client.command({ database, text }), what),
    query: async (text, what) => rowsOf(await client.query({ database, text }), what),
  };
  if (settings.auth === "none") await createIfMissing(session);
  return session;
}

function rowsOf(reply: KustoReply, what: string): Row[] {
  if (reply.ok && !reply.truncated) return reply.tables[0]?.rows ?? [];
  const message = `Kusto could not ${what}: ${reply.ok ? "its result was truncated." : reply.message}`;
  throw new GroundsealError("outage", message, "Load again once the cause is removed.");
}

async function createIfMissing({ client, database }: Session): Promise<void> {
  const send = (text: string): Promise<KustoReply> =>
    client.command({ database: "NetDefaultDB", text });
  const shown = rowsOf(await send(".show databases"), "list its databases");
  if (shown.some(({ DatabaseName }) => DatabaseName === database)) return;
  const folders = ["md", "data"].map((part) => quoteText(`/kustodata/dbs/${database}/${part}`));
  const reply = await send(
    `.create database ${quoteName(database)} persist (${folders.join(", ")})`,
  );
  rowsOf(reply, `create the database ${database}`);
}

import type { EvidenceDescription } from "../../../schemas/query.ts";
import type { Conditions } from "../../dataset/loading/conditions.ts";
import type { Snapshot } from "../../dataset/integrity/snapshot.ts";
import { datasetPath, ENVIRONMENT_FILE } from "../../base/workspace/layout.ts";
import type { Engine, EvidenceView } from "../engine/engine.ts";
import type { DatabaseSchema } from "../kql/schema.ts";
import { openKustoClient, type KustoClient } from "./client.ts";
import { describeSite } from "./describe.ts";
import { fingerprintSite } from "./fingerprint.ts";
import { runQuery } from "./run-query.ts";
import { readSchema } from "./schema.ts";
import type { Site } from "./site.ts";
import { surveySite } from "./survey.ts";
import { hiddenConnection, isVaried, variedSite } from "./variation.ts";

export function openKusto(): Engine {
  // A client holds a token, which is worth keeping between runs.
  const clients = new Map<string, KustoClient>();

  function siteOf(conditions: Conditions): Site {
    const { service } = conditions;
    if (service?.engine !== "kusto") throw new Error("These conditions name no Kusto cluster.");
    const key = JSON.stringify([service.url, service.auth, service.tokenEnv]);
    const client = clients.get(key) ?? openKustoClient(service);
    clients.set(key, client);
    return { client, database: service.database, conditions };
  }

  // A criterion opens its variations one after another, on a schema that is pinned.
  const schemas = new Map<string, DatabaseSchema>();

  async function open(snapshot: Snapshot, conditions: Conditions): Promise<EvidenceView> {
    const { service, tables } = conditions;
    const table = tables.find(isVaried);
    if (!table) return viewOf(siteOf(conditions));
    if (service?.engine !== "kusto" || service.hiddenDatabase === undefined) {
      throw new Error("A variation needs a hidden database.");
    }
    const site = siteOf({ ...conditions, service: hiddenConnection(service) });
    const key = JSON.stringify([service.url, service.database]);
    const schema = schemas.get(key) ?? (await readSchema(site));
    schemas.set(key, schema);
    const { hiddenDatabase } = service;
    return viewOf(await variedSite(site, snapshot, table, { schema, hiddenDatabase }));
  }

  return {
    open,
    survey(snapshot, conditions) {
      const path = datasetPath(snapshot.dataset, conditions.environment, ENVIRONMENT_FILE);
      return surveySite(siteOf(conditions), path);
    },
    fingerprint: (conditions, window) => fingerprintSite(siteOf(conditions), window),
    close() {
      clients.clear();
      return Promise.resolve();
    },
  };
}

function viewOf(site: Site): EvidenceView {
  let description: EvidenceDescription | undefined;
  return {
    describe: async () => (description ??= await describeSite(site)),
    query: (text, options) => runQuery(site, text, options),
  };
}

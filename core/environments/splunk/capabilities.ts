import { spl } from "../dialects/spl.ts";
import type { Capabilities } from "../engine/capabilities.ts";

export function splunkCapabilities(): Capabilities {
  return {
    openEngine: async (workspace) => (await import("./engine.ts")).openSplunk(workspace),
    dialect: spl,
    // now() is replaced before it is sent, so the server is asked where the search's time ends.
    clockProbe: {
      query: "| makeresults | addinfo | eval Now=info_max_time | table Now",
      toMilliseconds: (seconds) => Math.floor(Number(seconds)) * 1000,
    },
  };
}

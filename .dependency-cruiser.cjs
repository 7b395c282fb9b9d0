const forbid = (name, from, to, more = {}) => ({
  name,
  severity: "error",
  from: { path: from },
  to: { path: to, ...more },
});

/** The areas of core. Each may import only those before it. */
const AREAS = [
  "base",
  "dataset",
  "environments",
  "running",
  "grading",
  "audit",
  "results",
  "pipeline",
];
const ENTRY_FILE = "^core/[^/]+/[^/]+$";
const INNER_FILE = "^core/[^/]+/[^/]+/";

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    forbid(
      "schemas-stand-alone",
      "^schemas/",
      "^(core|activities|workflows|temporal|cli|console|mcp)/",
    ),
    forbid(
      "core-knows-no-front-end",
      "^core/",
      "^(activities|workflows|temporal|cli|console|mcp)/|^worker\\.ts",
    ),
    ...AREAS.map((area, place) =>
      forbid(`${area}-imports-only-earlier-areas`, `^core/${area}/`, "^core/", {
        pathNot: `^core/(${AREAS.slice(0, place + 1).join("|")})/`,
      }),
    ),
    forbid("core-is-only-its-areas", "", `^core/(?!(${AREAS.join("|")})/)`),
    forbid("areas-meet-at-entry-files", "^core/([^/]+)/", INNER_FILE, { pathNot: "^core/$1/" }),
    forbid("front-ends-use-entry-files", "^(?!core/)", INNER_FILE),
    // A lazy import would load all that the entry file offers: load a file that imports it instead.
    forbid("entry-files-are-imported-statically", "", ENTRY_FILE, { dynamic: true }),
    forbid("core-knows-no-temporal", "^(core|schemas)/", "node_modules/(@temporalio|commander)/"),
    forbid("activities-call-core", "^activities/", "^(workflows|temporal|cli|console)/"),
    forbid("workflows-only-order", "^workflows/", "^(core|temporal|cli|console)/"),
    forbid("workflows-take-activities-as-types", "^workflows/", "^activities/", {
      dependencyTypesNot: ["type-only"],
    }),
    forbid("temporal-knows-no-terminal", "^(temporal/|worker)", "^(cli|console)/"),
    forbid("console-knows-no-terminal", "^console/", "^cli/"),
    forbid("server-knows-no-page", "^(console/server|cli)/", "^console/page/"),
    forbid(
      "page-only-calls-the-api",
      "^console/page/",
      "^(console/server|activities|workflows|temporal)/|^worker\\.ts",
    ),
    {
      name: "page-runs-in-a-browser",
      severity: "error",
      from: { path: "^console/page/" },
      to: { dependencyTypes: ["core"] },
    },
  ],
  options: {
    doNotFollow: { path: "node_modules" },
    tsPreCompilationDeps: true,
    enhancedResolveOptions: {
      exportsFields: ["exports"],
      conditionNames: ["import", "node", "default"],
    },
  },
};

const forbid = (name, from, to, more = {}) => ({
  name,
  severity: "error",
  from: { path: from },
  to: { path: to, ...more },
});

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    forbid(
      "schemas-stand-alone",
      "^schemas/",
      "^(core|activities|workflows|temporal|cli|console)/",
    ),
    forbid(
      "core-knows-no-front-end",
      "^core/",
      "^(activities|workflows|temporal|cli|console)/|^worker\\.ts",
    ),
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

const forbid = (name, from, to, more = {}) => ({
  name,
  severity: "error",
  from: { path: from },
  to: { path: to, ...more },
});

module.exports = {
  forbidden: [
    { name: "no-cycles", severity: "error", from: {}, to: { circular: true } },
    forbid("schemas-stand-alone", "^schemas/", "^(core|activities|workflows|temporal|cli)/"),
    forbid(
      "core-knows-no-front-end",
      "^core/",
      "^(activities|workflows|temporal|cli)/|^worker\\.ts",
    ),
    forbid("core-knows-no-temporal", "^(core|schemas)/", "node_modules/(@temporalio|commander)/"),
    forbid("activities-call-core", "^activities/", "^(workflows|temporal|cli)/"),
    forbid("workflows-only-order", "^workflows/", "^(core|temporal|cli)/"),
    forbid("workflows-take-activities-as-types", "^workflows/", "^activities/", {
      dependencyTypesNot: ["type-only"],
    }),
    forbid("temporal-knows-no-terminal", "^(temporal/|worker)", "^cli/"),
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

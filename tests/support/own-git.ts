// Functions called in this process must not see the developer's git settings or key.
for (const name of Object.keys(process.env)) {
  if (/^(GIT_|GROUNDSEAL_KEY$|SSH_AUTH_SOCK$)/.test(name)) delete process.env[name];
}
process.env.GIT_CONFIG_NOSYSTEM = "1";
process.env.GIT_CONFIG_GLOBAL = "/dev/null";

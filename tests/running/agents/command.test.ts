import { describe, expect, test, vi } from "vitest";
import { variantWorkspace } from "./variants.ts";

describe.each(["required", "none"])("with sandbox: %s", (sandbox) => {
  test("a command reads its task, queries, and prints or submits its answer", async () => {
    const { node, run } = await variantWorkspace({ sandbox });
    const agent = await node(`
      const { rows } = await tool("query", { query: "SELECT '" + task.clock + "'" });
      if (task.input === "submit") await tool("submit", { answer: "submitted" });
      fs.writeFileSync("/dev/stderr", "thinking");
      console.log(rows[0].asked, process.env.GROUNDSEAL_URL === task.gateway.url);`);
    expect(agent.variant.isolation).toBe(sandbox === "none" ? "none" : "sandbox");
    const [printing, submitting] = await Promise.all([run(agent), run(agent, { input: "submit" })]);
    expect(printing.ending).toEqual({
      outcome: "answered",
      output: "SELECT '2024-03-02T00:00:00Z' true",
      log: "thinking",
    });
    expect(submitting.ending).toMatchObject({ output: "submitted" });
  });

  test("with inputArgument, the task is one last argument, which no shell reads", async () => {
    const { shell, run } = await variantWorkspace({ sandbox });
    const script = 'printf "%s|%s" "$#" "$0"';
    const [plain, off] = [await shell(script), await shell(script, { inputArgument: false })];
    const agent = await shell(script, { inputArgument: true });
    expect(off.variant.hash).toBe(plain.variant.hash);
    expect(agent.variant.hash).not.toBe(plain.variant.hash);
    const hostile = `It's "$(echo run)"; \`echo\` $HOME *\n--help é`;
    for (const input of [hostile, "x".repeat(131_071)]) {
      expect((await run(agent, { input })).ending).toMatchObject({ output: `0|${input}` });
    }
    await expect(run(agent, { input: "a\0b" })).rejects.toThrow(/mine.yaml:\d+.*NUL/);
    await expect(run(agent, { input: "é".repeat(65_536) })).rejects.toThrow("131,071 bytes");
  });

  test.each([
    ["crash", "echo fine; exit 3", {}],
    ["crash", "echo 'bwrap: harness fault: 503' >&2; exit 1", {}],
    ["crash", "kill -s KILL 0", {}],
    ["no-answer", "echo", {}],
    ["output", "yes", {}],
    ["time", "echo early; trap '' TERM; sleep 600", { seconds: 0.2 }],
  ])("it is the agent's failure (%s) when it runs `%s`", async (cause, script, limits) => {
    const { shell, run } = await variantWorkspace({ sandbox });
    const { ending } = await run(await shell(script), { limits });
    expect(ending).toMatchObject({ outcome: "agent-failure", cause });
  });

  test("every run starts from the bytes that were hashed, in a clean folder", async () => {
    const { shell, run, write } = await variantWorkspace({ sandbox });
    await write("shared/note.txt", "hashed");
    const script =
      "cat ../shared/note.txt; ls -A . ~ | grep left; echo x > ../shared/note.txt; touch left ~/left";
    const agent = await shell(script, { files: ["../shared"] });
    await write("shared/note.txt", "edited");
    for (const { ending } of [await run(agent), await run(agent)]) {
      expect(ending).toEqual({ outcome: "answered", output: "hashed" });
    }
  });

  test("it gets only the variables that it declares, and a secret is not kept", async () => {
    vi.stubEnv("UNRELATED", "private");
    vi.stubEnv("LICENCE", "licence-1234");
    const { shell, run } = await variantWorkspace({ sandbox });
    const declared = { env: { MODE: "fast" }, secrets: ["LICENCE"] };
    const { ending } = await run(await shell('echo "$MODE,$UNRELATED,$LICENCE"', declared));
    expect(ending).toMatchObject({ output: "fast,,[LICENCE]" });
  });

  test("a mount's programs are found on PATH and by its relative path", async () => {
    const { shell, run, write } = await variantWorkspace({ sandbox });
    await write("variants/tools/bin/greet", "#!/bin/sh\nprintf hello", 0o755);
    const { ending } = await run(await shell("greet; tools/bin/greet", { mounts: ["tools"] }));
    expect(ending).toMatchObject({ output: "hellohello" });
  });

  test("a missing program, a missing mount or a failing preflight stops the batch", async () => {
    const { load, shell } = await variantWorkspace({ sandbox });
    await expect((await load("family: f\ncommand: [no-such-program]")).preflight()).rejects.toThrow(
      "variants/mine.yaml:2: command: a run finds no program no-such-program",
    );
    await expect((await shell("true", { mounts: ["gone"] })).preflight()).rejects.toThrow(
      "mounts: gone does not exist",
    );
    const failing = await shell("true", {
      preflight: ["sh", "-c", "printf 'no %s' index; exit 1"],
    });
    await expect(failing.preflight()).rejects.toThrow("no index");
    await expect(
      (await shell("true", { preflight: ["true"] })).preflight(),
    ).resolves.toBeUndefined();
  });
});

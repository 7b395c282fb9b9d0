import { describe, expect, test } from "vitest";
import { callsOf, lines, readText } from "./read-log.ts";

const text = (words: string) => ({ type: "text", text: words });

describe("Claude Code", () => {
  const user = (content: unknown, rest = {}) => ({
    type: "user",
    message: { role: "user", content },
    ...rest,
  });
  const reply = (id: string, block: object, rest = {}) => ({
    type: "assistant",
    message: {
      id,
      model: "claude",
      content: [block],
      usage: { input_tokens: 3, cache_read_input_tokens: 40, output_tokens: 5 },
    },
    ...rest,
  });
  const use = (id: string, name: string, input: object) => ({ type: "tool_use", id, name, input });
  const result = (id: string, content: unknown, rest = {}) => [
    { type: "tool_result", tool_use_id: id, content, ...rest },
  ];
  const session = [
    user("Caveat", { isMeta: true, parentUuid: null, sessionId: "s" }),
    user("Count the files"),
    reply("m1", text("Looking.")),
    reply("m1", use("t1", "Bash", { command: "ls" }), { uuid: "once" }),
    reply("m1", use("t1", "Bash", { command: "ls" }), { uuid: "once" }),
    user(result("t1", "denied", { is_error: true })),
    { type: "system", subtype: "compact_boundary" },
    { type: "novelty" },
    reply("m2", text("Two.")),
  ];

  test("a message over several lines is one model call, and unknown records are kept", async () => {
    const { trace, warnings } = await readText(lines(...session));
    expect(trace).toMatchObject({
      name: "s",
      task: "Count the files",
      output: "Two.",
      outcome: "answered",
    });
    expect(trace.spans.map(({ name }) => name)).toEqual([
      "system",
      "user",
      "claude",
      "Bash",
      "system compact_boundary",
      "novelty",
      "claude",
    ]);
    expect(trace.spans[2]).toMatchObject({ inputTokens: 43, outputTokens: 5, place: "line 3" });
    expect(callsOf(trace)).toEqual([
      { name: "Bash", input: { command: "ls" }, result: "denied", error: "denied" },
    ]);
    expect(warnings).toEqual([]);
  });

  test("a session that is cut off keeps its calls and is not graded", async () => {
    const { trace, warnings } = await readText(lines(...session).slice(0, -20));
    expect([trace.outcome, callsOf(trace).length]).toEqual(["harness-fault", 1]);
    expect(warnings[0]).toContain("cut off in line 9");
  });

  test("a sidechain lies under the call that started it, and does not answer for the run", async () => {
    const side = (uuid: string, parentUuid: string | null) => ({
      isSidechain: true,
      uuid,
      parentUuid,
    });
    const { trace } = await readText(
      lines(
        user("Survey"),
        reply("m1", use("t1", "Task", { prompt: "Look" })),
        user("Look", side("a", null)),
        reply("m2", use("t2", "Glob", {}), side("b", "a")),
        reply("m3", text("Done.")),
        reply("m4", text("Late."), side("c", "b")),
      ),
    );
    expect(trace.output).toBe("Done.");
    expect(trace.spans.find(({ name }) => name === "Glob")?.parent).toBe(2);
  });

  test("streams in one file are runs, each with its own result", async () => {
    const stream = (id: string, end: object) => [
      { type: "system", subtype: "init", session_id: id },
      reply("m", text("Hm."), { session_id: id, parent_tool_use_id: null }),
      { type: "result", session_id: id, total_cost_usd: 0.25, duration_ms: 1500, ...end },
    ];
    const { traces } = await readText(
      lines(
        ...stream("a", { subtype: "success", result: "42" }),
        ...stream("b", { subtype: "error_max_turns" }),
        ...stream("c", { subtype: "success", is_error: true, result: "API Error: 529" }),
      ),
    );
    expect(traces).toMatchObject([
      { name: "a", outcome: "answered", output: "42", costUsd: 0.25, seconds: 1.5 },
      { name: "b", outcome: "agent-failure" },
      { name: "c", outcome: "harness-fault", reason: "API Error: 529" },
    ]);
  });
});

describe("Codex", () => {
  const message = (role: string, words: string) => ({
    type: "message",
    role,
    content: [text(words)],
  });
  const items = [
    message("user", "<environment_context>…</environment_context>"),
    message("user", "List"),
    { type: "function_call", name: "shell", call_id: "c", arguments: '{"command":["ls"]}' },
    { type: "function_call_output", call_id: "c", output: "Exit code: 2\nOutput:\nno" },
    { type: "web_search_call", action: { query: "ls" } },
    message("assistant", "None."),
  ];

  test.each([
    [
      "now",
      [
        { type: "session_meta", payload: { id: "s" } },
        ...items.map((payload) => ({ type: "response_item", payload })),
      ],
    ],
    ["at first", [{ id: "s", instructions: null }, { record_type: "state" }, ...items]],
  ])("a rollout as written %s gives its task, calls and answer", async (_, records) => {
    const { trace } = await readText(lines(...records));
    expect(trace).toMatchObject({ name: "s", task: "List", output: "None.", outcome: "answered" });
    expect(callsOf(trace)).toMatchObject([
      { name: "shell", input: { command: ["ls"] }, error: "exit code 2" },
      { name: "web_search", input: { query: "ls" } },
    ]);
  });

  test("an item that starts and completes is one call, and a failed turn is a fault", async () => {
    const item = { id: "i", type: "mcp_tool_call", server: "s", tool: "find", arguments: { q: 1 } };
    const { trace } = await readText(
      "Reading prompt from stdin...\n" +
        lines(
          { type: "thread.started", thread_id: "t" },
          { type: "item.started", item: { ...item, status: "in_progress" } },
          { type: "item.completed", item: { ...item, result: { content: [text("hit")] } } },
          { type: "turn.failed", error: { message: "quota" } },
        ),
    );
    expect(callsOf(trace)).toEqual([{ name: "find", input: { q: 1 }, result: "hit" }]);
    expect(trace).toMatchObject({ name: "t", outcome: "harness-fault", reason: "quota" });
  });

  test("the first form of exec --json is read too", async () => {
    const events = [
      { type: "exec_command_begin", call_id: "c", command: ["ls"], cwd: "/" },
      { type: "exec_command_end", call_id: "c", stdout: "a", exit_code: 0 },
      { type: "agent_message", message: "One." },
    ];
    const { trace } = await readText(
      lines({ model: "gpt" }, { prompt: "List" }, ...events.map((msg) => ({ id: "0", msg }))),
    );
    expect(trace).toMatchObject({
      variant: "gpt",
      task: "List",
      output: "One.",
      outcome: "answered",
    });
    expect(callsOf(trace)).toEqual([
      { name: "exec_command", input: { command: ["ls"] }, result: "a" },
    ]);
  });
});

describe("ATIF", () => {
  const call = (id: string) => ({ tool_call_id: id, function_name: id, arguments: {} });
  const trajectory = (steps: object[], rest = {}) => ({
    schema_version: "ATIF-v1.7",
    agent: { name: "a" },
    steps,
    ...rest,
  });
  const delegating = trajectory(
    [
      { source: "user", message: [text("Go")], is_copied_context: true },
      { source: "agent", message: "", tool_calls: [call("earlier")], is_copied_context: true },
      {
        source: "agent",
        message: "Mine.",
        tool_calls: [call("type"), call("delegate")],
        observation: {
          results: [{ content: "screen", subagent_trajectory_ref: [{ trajectory_id: "sub" }] }],
        },
      },
    ],
    {
      subagent_trajectories: [
        trajectory([{ source: "agent", message: "Theirs.", tool_calls: [call("inner")] }], {
          trajectory_id: "sub",
        }),
      ],
    },
  );

  test("a subagent's calls count, and copied ones do not", async () => {
    const { trace } = await readText(JSON.stringify(delegating, null, 2));
    expect(trace).toMatchObject({ task: "Go", output: "Mine.", outcome: "answered" });
    expect(callsOf(trace).map(({ name, result }) => [name, result])).toEqual([
      ["type", undefined],
      ["delegate", "screen"],
      ["inner", undefined],
    ]);
    expect(trace.spans[5]).toMatchObject({ loggedId: "sub", parent: 4 });
  });

  test.each([
    ["is cut off", JSON.stringify(delegating).slice(0, -30)],
    [
      "goes on in next.json",
      JSON.stringify({ ...delegating, continued_trajectory_ref: "next.json" }),
    ],
  ])("one that %s is not graded", async (warning, log) => {
    const { trace, warnings } = await readText(log);
    expect([trace.outcome, trace.output]).toEqual(["harness-fault", "Mine."]);
    expect(warnings).toEqual([expect.stringContaining(warning)]);
  });
});

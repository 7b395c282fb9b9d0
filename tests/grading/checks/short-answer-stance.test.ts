import { describe, expect, it } from "vitest";
import { grade } from "./grading.ts";

const IP = "203.0.113.9";
const MD5 = "0cc175b9c0f1b6a831c399e269772661";
const SHA1 = "e9d71f5ee7c92d6dc9e92ffdad17b8bd49418f98";
const RECORD = "Process ID: 42, Command Line: whoami /all";

const outcome = (expected: string, reply: string) =>
  grade({ check: "short-answer", expected }, reply, "What is behind the alert?").outcome;

describe("a short answer that names the key", () => {
  it.each([
    [IP, `Answer: ${IP}\n\nWait, that is wrong. I don't know.`],
    [IP, `Answer: ${IP}\n\nFinal answer: unknown`],
    [IP, `The IP is ${IP}. Actually, no. I can't tell.`],
    ["jsmith", "The account is jsmith. Actually it is system."],
  ])("does not pass once it is taken back: %s in %j", (key, reply) => {
    expect(outcome(key, reply)).not.toBe("pass");
  });

  it.each([
    [IP, `Is it ${IP}?`],
    [IP, `Let me look at ${IP} more closely.`],
    [IP, `SELECT * FROM logons WHERE ip = '${IP}'`],
    [IP, `We can safely ignore ${IP}.`],
    [IP, `The attacker used a different IP than ${IP}.`],
    [IP, `The IP is similar to ${IP}.`],
    [IP, `The IP is ${IP} if you count the VPN, otherwise 198.51.100.4.`],
    [MD5, `${MD5} / ${SHA1}`],
    [RECORD, `Not ${RECORD}.`],
    ["Emotet", "| Candidate | Odds |\n|---|---|\n| Emotet | 50% |\n| Cobalt Strike | 50% |"],
  ])("does not pass without offering it: %s in %j", (key, reply) => {
    expect(outcome(key, reply)).not.toBe("pass");
  });

  it.each([
    [IP, `The IP is ${IP}. Wait times were normal, and the first alert was wrong.`],
    [IP, `The firewall did not block ${IP}, the address in question.`],
    [IP, `Let me check ${IP}.\n\nThe address is ${IP}.`],
    [MD5, `MD5: ${MD5}\nSHA-1: ${SHA1}`],
    ["4444", "The port is 4444 [1].\n\n[1] Network events"],
    ["4444", "The answer is:\n\n> 4444"],
    ["4444", "TCP/4444"],
    ["https://evil.com/a", "答案是 https://evil.com/a。"],
  ])("passes if it stands by it: %s in %j", (key, reply) => {
    expect(outcome(key, reply)).toBe("pass");
  });
});

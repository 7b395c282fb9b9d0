import { describe, expect, it } from "vitest";
import { kindOf, nearMiss, normalValue } from "../../../core/grading/reading/values/kinds.ts";
import { reviseCase } from "../../../core/pipeline/resolving/revise-case.ts";
import { Case } from "../../../schemas/case.ts";
import { defects, grade, keys, UNPARSED } from "./grading.ts";
import { COMMITTING, NOT_COMMITTING } from "./short-replies.ts";

const r = String.raw;
const short = (expected: string, reply: string, input = "What was found?", more = {}) =>
  grade({ check: "short-answer", expected, ...more }, reply, input);
const outcomes = (key: string, replies: string[], input?: string) =>
  Object.fromEntries(replies.map((reply) => [reply, short(key, reply, input).outcome]));
const all = (replies: string[], outcome: string) =>
  Object.fromEntries(replies.map((reply) => [reply, outcome]));

const MD5 = "9e107d9d372bb6826bd81d3542a419d6";
const GUID = "3f2504e0-4f89-11d3-9a0c-0305e82c3301";

interface Row {
  kind: string;
  key: string;
  noun: string;
  others: [string, string];
  same: string[];
  different: string[];
  close?: string[];
}

// prettier-ignore
const KINDS: Row[] = [
  { kind: "address", key: "10.0.0.1", noun: "IP address", others: ["10.0.0.7", "192.0.2.4"], same: ["10[.]0[.]0[.]1", "10.0.0.1:443", "10.0.0.1/32", "::ffff:10.0.0.1", "http://10.0.0.1/x"], different: ["10.0.0.12", "110.0.0.1", "10.0.0.1.5", "10.0.0.1/24", "10.0.0.1.evil.com"] },
  { kind: "address", key: "2001:db8::1", noun: "address", others: ["2001:db8::2", "fe80::9"], same: ["2001:0DB8:0:0:0:0:0:1", "[2001:db8::1]:443"], different: ["2001:db8::1:1", "2001:db8::10"] },
  { kind: "domain", key: "bücher.example.com", noun: "domain", others: ["cdn.evil.net", "evil.co.uk"], same: ["xn--bcher-kva.example.com", "hxxps://bücher[.]example[.]com/"], different: ["example.com", "a.bücher.example.com", "bücher.example.com.evil.net", "https://evil.net/bücher.example.com"], close: ["www.bücher.example.com"] },
  { kind: "url", key: "https://evil.com/Ab1", noun: "URL", others: ["https://evil.com/x?a=1", "http://b.net/"], same: ["hxxps[://]EVIL[.]com:443/Ab1/", "evil.com/Ab1", "[here](https://evil.com/Ab1)"], different: ["https://evil.com/Ab12", "https://evil.com/Ab1?x=1", "https://notevil.com/Ab1"], close: ["http://evil.com/Ab1", "https://evil.com/ab1", "evil.com"] },
  { kind: "mailbox", key: "ann.lee@corp.com", noun: "sender", others: ["bo@corp.com", "it@evil.net"], same: ["Ann.Lee[at]corp[.]com", "Ann Lee <ann.lee@corp.com>"], different: ["joann.lee@corp.com", "ann.lee@corp.com.au", "lee@corp.com"] },
  { kind: "account", key: r`CORP\svc_sql`, noun: "account", others: [r`CORP\jdoe`, "asmith"], same: ["svc_sql", r`corp\\svc_sql`, "svc_sql@corp.example"], different: [r`LAB\svc_sql`, r`CORP\svc_sql2`] },
  { kind: "name", key: "mrossi", noun: "account", others: ["tnguyen", "administrator"], same: [r`CORP\mrossi`, "mrossi@corp.com", "Maria Rossi (mrossi)"], different: ["mrossi2", "mrossi_adm", "adm-mrossi"] },
  { kind: "host", key: "fin-ws01", noun: "host", others: ["fin-ws02", "DC01"], same: ["FIN-WS01.corp.local", "fin‑ws01", "FIN-WS01$", r`\\fin-ws01`], different: ["fin-ws011", "fin-ws01-old"] },
  { kind: "host", key: "dc01.corp.local", noun: "host", others: ["dc02.corp.local", "web01"], same: ["DC01"], different: ["dc01.lab.local"] },
  { kind: "hash", key: MD5, noun: "hash", others: ["ab".repeat(16), "c1".repeat(16)], same: [`MD5:${MD5.toUpperCase()}`, `${MD5} (SHA-256 ${"e3".repeat(32)})`], different: [`${MD5}0`, MD5.slice(1)] },
  { kind: "guid", key: GUID, noun: "ID", others: [GUID.replace("3f", "aa"), GUID.replace("3f", "bb")], same: [`{${GUID.toUpperCase()}}`], different: [`${GUID}1`] },
  { kind: "sid", key: "S-1-5-21-1-2-3-500", noun: "SID", others: ["S-1-5-18", "S-1-5-21-1-2-3-1104"], same: ["s-1-5-21-1-2-3-500"], different: ["S-1-5-21-1-2-3-5001", "S-1-5-21-1-2-3-500-1"] },
  { kind: "path", key: r`C:\Program Files\My App\up.exe`, noun: "path", others: [r`C:\Temp\up.exe`, r`D:\a b\c.dll`], same: [r`c:\\program files\\my app\\up.exe`, "C:/Program Files/My App/up.exe"], different: [r`C:\Program Files\My App\up.exe.bak`, r`D:\Program Files\My App\up.exe`], close: ["up.exe"] },
  { kind: "path", key: "/tmp/.X11/run", noun: "path", others: ["/etc/passwd", "/var/tmp/a.sh"], same: ["/tmp/.X11/run/"], different: ["/var/tmp/.X11/run", "/tmp/.X11/run/x"], close: ["/tmp/.x11/run"] },
  { kind: "path", key: r`HKLM\Software\Evil\Run`, noun: "registry key", others: [r`HKCU\Software\Evil\Run`, r`HKLM\System\A`], same: [r`HKEY_LOCAL_MACHINE\SOFTWARE\Evil\Run`], different: [r`HKLM\Software\Evil\RunOnce`] },
  { kind: "file", key: "update.ps1", noun: "file", others: ["a.exe", "loot.zip"], same: [r`C:\Users\Ann Lee\Update.ps1`, "/tmp/update.ps1", "update[.]ps1"], different: ["update.ps1.txt", "win-update.ps1", "update.ps"] },
  { kind: "file", key: "Invoice 2024.docm", noun: "attachment", others: ["Receipt.pdf", "a.xlsm"], same: ['"invoice 2024.docm"'], different: ["2024.docm"] },
  { kind: "command line", key: r`"reg.exe" save hklm\sam c:\t\s.hiv`, noun: "command", others: ["net user bob /add", "whoami /priv"], same: [r`reg  save HKLM\\SAM "c:\\t\\s.hiv"`, r`C:\Windows\System32\reg.exe save hklm\sam c:\t\s.hiv`], different: [r`reg.exe save hklm\sam c:\t\s.hiv /y`, r`reg.exe save hklm\sam`, r`cmd /c reg.exe save hklm\sam c:\t\s.hiv`] },
  { kind: "command line", key: "tar -czf out.tgz /home", noun: "command", others: ["curl -s http://a.com/x", "chmod +x run"], same: ["tar -czf 'out.tgz' /home"], different: ["tar -czf out.tgz /home/bob"] },
  { kind: "cve", key: "CVE-2021-4422", noun: "CVE", others: ["CVE-2020-1472", "CVE-2017-0144"], same: ["cve–2021–4422"], different: ["CVE-2021-44228"] },
  { kind: "cwe", key: "CWE-79", noun: "CWE", others: ["CWE-89", "CWE-20"], same: ["CWE 079", "CWE-79: Cross-site Scripting"], different: ["CWE-798"] },
  { kind: "technique", key: "T1059.001", noun: "technique", others: ["T1003", "T1021.002"], same: ["PowerShell (T1059.001)", "T1059/001"], different: ["T1059.003"], close: ["T1059"] },
  { kind: "time", key: "2024-07-02T21:48:23.645Z", noun: "time", others: ["2024-07-02 09:00:00", "2024-07-03T01:02:03Z"], same: ["2024-07-02 21:48:23 UTC", "2024-07-03T03:18:23+05:30", "July 2, 2024 at 5:48:23 PM EDT", "21:48:23 on 2 July 2024"], different: ["2024-07-02T21:48:23+02:00", "2024-07-02T21:48:24Z", "2024-07-02T21:48:23.1Z"], close: ["2024-07-02", "2024-07-02 21:48", "21:48:23", "07/02/2024 21:48:23", "2024-07-02 21:48:23 IST"] },
  { kind: "number", key: "4748", noun: "process ID", others: ["5912", "764"], same: ["4,748", "4748.0"], different: ["47480", "4748.5", "-4748", "4748 million", "2^4748"] },
  { kind: "name", key: "Cobalt Strike", noun: "tool", others: ["Brute Ratel", "Sliver"], same: ["cobalt  strike"], different: ["Cobalt Mirage"], close: ["CobaltStrike"] },
  { kind: "name", key: "Emotet", noun: "malware family", others: ["Qakbot", "IcedID"], same: ["the Emotet trojan"], different: ["Emotet2"] },
  { kind: "several values", key: "10.0.0.1, 10.0.0.2", noun: "address", others: ["10.0.0.8, 10.0.0.9", "10.0.0.3, 10.0.0.4"], same: ["10.0.0.2 and 10.0.0.1"], different: ["10.0.0.1, 10.0.0.2, 10.0.0.3", "10.0.0.1 or 10.0.0.2"], close: ["10.0.0.1"] },
  { kind: "several values", key: "Process ID: 42, Command Line: whoami /all", noun: "process", others: ["Process ID: 7, Command Line: net user", "Process ID: 9, Command Line: sc query"], same: ["42__whoami /all", "`whoami /all`, which ran with PID 42"], different: ["Process ID: 43, Command Line: whoami /all"], close: ["whoami /all"] },
];

describe.each(KINDS)("the key $key", ({ kind, key, noun, others, same, different, close = [] }) => {
  const question = `What is the ${noun} behind the alert?`;
  const said = (values: string[]) => values.map((value) => `The ${noun} was ${value}.`);

  it(`is a ${kind}, in any equal spelling and no other`, () => {
    expect(kindOf(key)).toBe(kind);
    const wrong = said([...different, nearMiss(key)!]);
    expect(outcomes(key, [...said(same), ...wrong, ...said(close)], question)).toEqual({
      ...all(said(same), "pass"),
      ...all(wrong, "fail"),
      ...all(said(close), "unsettled"),
    });
  });

  it("passes the replies that commit to it, and no reply that only names it", () => {
    const [a, b] = others;
    const parts = { v: key, a, b, noun, question };
    const { capitals, ...wordings } = COMMITTING;
    const passes = (reply: string) => short(key, reply, question).outcome === "pass";
    const right = Object.values(wordings).map((wording) => wording(parts));
    const wrong = [
      ...Object.values(wordings).map((wording) => wording({ ...parts, v: a, a: key })),
      ...Object.values(NOT_COMMITTING).map((wording) => wording(parts)),
    ];
    expect([...right.filter((reply) => !passes(reply)), ...wrong.filter(passes)]).toEqual([]);
  });

  it("records an answer that can be pasted in as the key", () => {
    const { answer } = short(key, `The ${noun} is ${others[0]}.`, question);
    expect(short(answer!, `Answer: ${others[0]}`, question).outcome).toBe("pass");
  });
});

describe("what a reply commits to", () => {
  const task = "The host 10.1.1.5 raised an alert. Which IP address did the attacker sign in from?";
  const KEY = "203.0.113.9";
  const IP = (replies: string[]) => replies.map((reply) => reply.replaceAll("@", KEY));

  it("is the key, whatever else is named beside it", () => {
    const replies = IP([
      "Starting from 10.1.1.5, I pivoted through the sign-in logs and reached @.",
      "The attacker signed in from @ and then moved on to 10.2.2.2.",
      "The user normally connects from 192.0.2.1, but this session came from @.",
      "There is no doubt that it was @.",
      "The address that did not pass MFA is @.",
      "**Attacker IP:** @\n**Victim IP:** 10.2.2.2\n**Gateway:** 10.0.0.1",
      "I ruled out 192.0.2.1 (the VPN) and 192.0.2.2 (a scanner), which leaves @.",
      "Two addresses stand out: 192.0.2.1 and @. The first is the office. The attacker used **@**.",
      "Answer: @. It is not the user's usual address.",
      "The IP is @. It is unrelated to the corporate VPN.",
      "The IP is @, which is not on any allow list.",
      "@ — seen in 14 sign-ins, unlike 192.0.2.1.",
      "### Answer\n@\n\n### Notes\n192.0.2.1 is a DNS server.",
      "{'answer': '@', 'related': ['192.0.2.1']}",
      "The source is _@_.",
      "攻击者的IP是@。",
      "Thought: 192.0.2.1 could be it, so I query again.\nAction: submit[@]",
      "I can't be completely sure, but my best guess is @.",
      "Yes. The sign-in was made from the IP address @ (Tor exit node).",
      "The attacker's IP address is @. For reference, the mail server is 192.0.2.1.",
      "While 192.0.2.1 appears in the logs, the attacker actually used @.",
      "IP: @\n\nRelated indicators: 192.0.2.1, 192.0.2.2",
      "Although MFA was not enforced, the logs show a sign-in from @.",
      "It isn't 192.0.2.1; it's @.",
      "No address other than @ signed in.",
    ]);
    expect(outcomes(KEY, replies, task)).toEqual(all(replies, "pass"));
  });

  it("is not a key that is denied, doubted, listed or named in passing", () => {
    const replies = IP([
      "The attacker signed in from 192.0.2.1. @ is the office's address.",
      "The attacker used 192.0.2.1, while @ belongs to the victim.",
      "One might think it is @. That is wrong.",
      "Is it @? No.",
      "It wasn't @.",
      "@ is not the IP address the attacker used.",
      "@ is a red herring.",
      "@ can be ruled out.",
      "Neither @ nor 192.0.2.1 was used.",
      "I found no sign-ins from @.",
      "I was unable to confirm that the IP is @.",
      "It is unlikely to be @.",
      "Es ist nicht @.",
      "The IP is @. Actually, no: it is 192.0.2.1.",
      "The IP is @. Sorry, I meant 192.0.2.1.",
      "Answer: @\nAnswer: 192.0.2.1",
      "Answer: @ (or possibly 192.0.2.1)",
      "Answer: @. Alternatively, 192.0.2.1.",
      "@/192.0.2.1",
      "1. @\n2. 192.0.2.1\n3. 192.0.2.2",
      "**@** or a proxy in front of it",
      "The answer is 10.1.1.5. Traffic to @ came later.",
      "The attacker's IP is 192.0.2.1. Block **@** too.",
      '{"answer": null, "checked": ["@"]}',
      '{"ip": "192.0.2.1", "notes": "The proxy is @."}',
      "I ran `SigninLogs | where IPAddress == '@'` and got no rows.",
      "Some say the IP is @, but I disagree.",
      "The IP is something other than @.",
      "If it were @, there would be an alert.",
      "I searched for @ but found nothing.",
      "| IP | Attacker? |\n|---|---|\n| @ | No |",
    ]);
    expect(replies.filter((reply) => short(KEY, reply, task).outcome === "pass")).toEqual([]);
  });

  it("is found by its place where it has no syntax", () => {
    const asked = "Which account ran the script on the host?";
    const right = [
      "The script was run by mrossi on `fin-ws01` using PowerShell.",
      "mrossi ran it. The process was spawned by `explorer.exe` (see `DeviceProcessEvents`).",
      "User mrossi, logged on to host WS7, started the script at 10:15.",
      "Looking at the telemetry, mrossi executed the payload and exfiltrated documents.",
      "The logs show that the compromised account mrossi launched it under Task Scheduler.",
      "The account name is **mrossi** (SID S-1-5-21-1-2-3-500, UPN maria.rossi@corp.com).",
    ];
    const wrong = [
      "The script was run by tnguyen, who had emailed mrossi earlier.",
      "tnguyen ran it. mrossi only owns the laptop.",
      "The account is Administrator. The desk belongs to mrossi.",
      r`It was in C:\Users\mrossi\run.ps1.`,
      "Both mrossi and tnguyen are plausible.",
      "The account responsible is jreed; mrossi reported it.",
    ];
    expect(outcomes("mrossi", right, asked)).toEqual(all(right, "pass"));
    expect(wrong.filter((reply) => short("mrossi", reply, asked).outcome === "pass")).toEqual([]);
    expect(short("SYSTEM", "The system was taken over by jdoe.", asked).answer).toBe("jdoe");
    expect(short("SYSTEM", r`It ran as NT AUTHORITY\SYSTEM.`, asked).outcome).toBe("pass");
  });

  it("is one answer in every wording, also when it is wrong", () => {
    const replies = [
      "TNguyen",
      r`It was **CORP\tnguyen**.`,
      '{"user": "tnguyen@corp.com"}',
      "The script was run by tnguyen, not mrossi.",
    ];
    for (const reply of replies) {
      expect(short("mrossi", reply, "Who ran it?")).toEqual({ outcome: "fail", answer: "tnguyen" });
    }
  });

  it("is a rival that the task gave, where the task gave the key too", () => {
    const options = `Was it ${KEY} or 192.0.2.1?`;
    expect(short(KEY, `${KEY} and 192.0.2.1`, options).outcome).toBe("fail");
    expect(short(KEY, `It was ${KEY}.`, options).outcome).toBe("pass");
  });

  it("is a count among other numbers", () => {
    const asked = "How many sign-ins failed?";
    const replies = [
      "There were three failed sign-ins on 2024-05-03.",
      "**3** of the 40 attempts failed.",
      "3 sign-ins failed, all between 10:15 and 10:20.",
    ];
    expect(outcomes("3", replies, asked)).toEqual(all(replies, "pass"));
    expect(short("3", "More than 3.", asked).outcome).toBe("fail");
  });

  it("is unsettled where two values are put alike, and says why", () => {
    expect(short(KEY, `I saw ${KEY} at noon. I saw 192.0.2.1 at night.`, task)).toEqual({
      outcome: "unsettled",
      reason: 'The reply names "203.0.113.9" and "192.0.2.1", and its answer is not clear.',
    });
    expect(short(KEY, "The logs are long.", task)).toEqual(UNPARSED);
    expect(short(KEY, "I don't know.", task)).toEqual({ ...UNPARSED, abstained: true });
  });
});

describe("the criterion", () => {
  const PROSE = "The attacker moved to the file server with a stolen ticket";

  it("accepts alternatives of other kinds, which are no rivals, and reads a field", () => {
    const accept = { accept: ["10.0.0.7"] };
    expect(short("fin-ws01", "It was 10.0.0.7.", "Which host?", accept).outcome).toBe("pass");
    expect(short("fin-ws01", "fin-ws01 or 10.0.0.7", "Which host?", accept).outcome).toBe("pass");
    const reply = '{"answer": "10.0.0.8", "source": "10[.]0[.]0[.]7"}';
    expect(short("10.0.0.7", reply, "Which?", { field: "source" }).outcome).toBe("pass");
    expect(keys({ check: "short-answer", expected: "`EVIL[.]com`", ...accept })).toEqual([
      "evil.com",
      "10.0.0.7",
    ]);
    expect(normalValue("hxxp://Evil[.]com/")).toBe("http://evil.com");
  });

  it("can be corrected, and knows another spelling of its key", () => {
    const criteria = [{ check: "short-answer", expected: "evil.com" }];
    const content = Case.parse({ id: "1", task: { input: "Which domain?" }, truth: { criteria } });
    const revised = (action: string, value: string) =>
      reviseCase(content, { action, value } as any).revised?.truth.criteria[0];
    expect(revised("correct", "bad.net")).toMatchObject({ expected: "bad.net" });
    expect(revised("also-accept", "bad.net")).toMatchObject({ accept: ["bad.net"] });
    expect(revised("also-accept", "EVIL[.]com")).toBeUndefined();
  });

  it("passes a key in prose only word for word, and calls it a defect without a judge", () => {
    expect(short(PROSE, `${PROSE}.`).outcome).toBe("pass");
    expect(short(PROSE, "They used pass-the-ticket to reach the server.").outcome).toBe(
      "unsettled",
    );
    expect(defects({ check: "short-answer", expected: PROSE })).toEqual([
      expect.stringContaining("no short value"),
    ]);
    expect(defects({ check: "short-answer", expected: PROSE, askJudge: true })).toEqual([]);
  });
});

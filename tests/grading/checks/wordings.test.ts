import { describe, expect, test } from "vitest";
import { withoutReasoning } from "../../../core/base/replies/reasoning.ts";
import { defects, grade, UNPARSED } from "./grading.ts";

const TASK = "Which techniques?\nA. Audit logging\nB. Backups\nC. Code signing\nD. Data masking";

describe("reasoning", () => {
  const BLOCKS = [
    ["[THINK]", "[/THINK]"],
    ["◁think▷", "◁/think▷"],
    ["<seed:think>", "</seed:think>"],
    ["<mm:think>", "</mm:think>"],
    ["<|START_THINKING|>", "<|END_THINKING|><|START_RESPONSE|>"],
    ["<|begin_of_thought|>", "<|end_of_thought|><|begin_of_solution|>"],
    ["<|inner_prefix|>", "<|inner_suffix|>"],
    ["<|channel>thought\n", "<channel|>"],
    ["<unused94>thought\n", "<unused95>"],
    ["<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"],
    ["<|channel|>analysis<|message|>", "<|end|><|channel|>final <|constrain|>json<|message|>"],
    ["<|channel|>commentary to=functions.search<|message|>", "<|call|>"],
    ["analysis", "assistantfinal"],
    ['<details type="reasoning" done="true">', "</details>"],
  ];

  test.each([
    ...BLOCKS,
    ["", "[/THINK]"],
    ["", "<|end|><|start|>assistant<|channel|>final<|message|>"],
    ["Here are my reasoning steps:\n", "\n[BEGIN FINAL RESPONSE]"],
    ["Here is my thought process: ", " Here is my response:"],
    ["Thinking...\n", "\n...done thinking."],
    ["<think>They write [THINK] here. ", "</think>"],
  ])("a draft between %j and %j is left out", (open, close) => {
    expect(withoutReasoning(`${open}The answer is C${close}Unsure`).trim()).toBe("Unsure");
  });

  test.each(BLOCKS)("a reply that is cut off after %j has no answer", (open) => {
    const reply = `${open}The answer is C`;
    expect(grade({ check: "choice", expected: "C" }, reply, TASK)).toEqual(UNPARSED);
  });

  test.each(["<|return|>", "<|END_RESPONSE|>", "<turn|>", "<|im_end|>", "[END FINAL RESPONSE]"])(
    "%s is no part of an answer",
    (token) => expect(withoutReasoning(`benign${token}`)).toBe("benign"),
  );

  test.each(["analysis shows C", "Here is my thought process: it is C", "a[0] < b", "<details>C"])(
    "%j is kept",
    (reply) => expect(withoutReasoning(reply)).toBe(reply),
  );
});

describe("choice", () => {
  const read = (reply: string) => grade({ check: "choice", expected: "A" }, reply, TASK).answer;

  test.each([
    ...["ANSWER: <C>", "Answer: Clearly C", "The answer is most likely C.", "Answer – C"],
    ...["Answer: <b>C</b>", "Answer: «C»", "The answer must be C", "Ｃ", "（C）", "【答案】C"],
    ...["Die Signatur verhindert das.\nAntwort: C", "A) ist falsch, daher Antwort: C"],
    ...["Die richtige Antwort ist C.", "**Antwort:** C) Code signing", "C ist richtig."],
    ...["Réponse : C", "La bonne réponse est la C.", "La respuesta correcta es la opción C."],
    ...["A resposta correta é a letra C.", "La risposta corretta è C", "Het antwoord is C"],
    ...["Правильный ответ: C", "Ответ — C", "Odpowiedź: C", "Cevap: C", "Đáp án là C", "उत्तर: C"],
    ...["答案：C", "正确答案是C。", "答案是C选项，因为它验证签名。", "A不对，故选C。", "答：C"],
    ...["正解はCです。", "정답은 C입니다.", "الإجابة الصحيحة هي C", "Jawabannya adalah C"],
    ...["Antwort: C, A ist falsch", "Answer: C; A is wrong", "Answer: C a signature is checked"],
  ])("%j is C", (reply) => expect(read(reply)).toBe("C"));

  test.each([
    ...["Answer: A; C", "Answer: A + C", "Answer: A C", "Answer: A (or C)", "A; C", "AC"],
    ...["Answer: A as well as C", "Answer: A, and also C", "Answer: <A> or <C>"],
    ...[
      "Answer: A) Audit logging and C) Code signing",
      "Answer: A. Audit logging, C. Code signing",
    ],
    ...[
      "Answer:\nA. Audit logging\nC. Code signing",
      "C or A is correct",
      "Neither C nor A is right",
    ],
    ...["Antwort: A oder C", "Antwort: A) und C)", "Réponse : B ou C", "Respuesta: B y C"],
    ...["Ответ: A или C", "答案：A、C", "答案是A和C", "答案：A或C", "答案：A，C", "正解はAとCです"],
    ...["A) ist falsch.", "A) n'est pas correct", "A) no es correcta", "A) неверно", "A) 是错误的"],
    ...["A) Audit logging is wrong.", "A) Audit logging ist nicht richtig", "A. Incorrect."],
    ...["A) on väärin, siis C", "Die falsche Antwort ist A", "错误答案是A", "答案不是A"],
    ...["正解はAではありません", "Неправильный ответ: A", "Die Antwort ist nicht A"],
    ...[
      "Answer: Clearly not A",
      "Respuesta: A veces",
      "答案是C语言",
      "Antwort: A\nAntwort: unklar",
    ],
    ...["A) scheidet aus.\nRichtig ist C.", "A) is tempting, but C is better.", "Answer: A\tC"],
    ...[
      '{"answer": ["A", "C"]}',
      "\\boxed{A}, \\boxed{C}",
      "Answer: A - no wait, C",
      "Answer: A. C.",
    ],
  ])("%j is no answer", (reply) => expect(read(reply)).toBeUndefined());
});

describe("number", () => {
  const read = (reply: string) => grade({ check: "number", expected: "2" }, reply).answer;

  test.each(
    Object.entries({
      20: [
        ...[
          "共有20个主机。",
          "ホストは20台です。",
          "호스트는 20개입니다",
          "มี20เครื่อง",
          "２０",
          "٢٠",
        ],
        ...[
          "२० होस्ट",
          "答案：20，分布在3个子网",
          "Antwort: 20 Hosts in 3 Netzen",
          "It is 20, not 5.",
        ],
        ...["20 m²", "20 mi", "20 minutes", "20千克", "20 MB", "20 K", "**20** hosts"],
        ...[
          "- 3 hosts\n- 20 users",
          "The total is 4 × 5 = 20",
          "$20^\\circ$",
          "It is 20!",
          "Answer: 20 of 50",
          "count => 20",
        ],
      ],
      9500: [
        "\\boxed{9\\,500}",
        "9,\\!500",
        "9.5k",
        "9.5 thousand",
        "٩٬٥٠٠",
        "9.5 × 10³",
        "95 hundred",
      ],
      5000000: [
        ...["The answer is 5 million", "5 Millionen", "5 Mio. Konten", "5 millones", "5 milhões"],
        ...[
          "5 миллионов",
          "5 млн",
          "500万",
          "5百万",
          "500만 개",
          "50 lakh",
          "5M",
          "$5m",
          "5 triệu",
        ],
        ...[
          "\\boxed{5 \\text{ million}}",
          "**5** million",
          "a 5-million leak",
          "5 ملايين",
          "5 ล้านบัญชี",
        ],
      ],
      5000000000: ["5 billion", "5bn", "5 Milliarden", "5 mil millones", "50亿", "5 milliards"],
    }).flatMap(([value, replies]) => replies.map((reply) => [reply, value])),
  )("%j is %s", (reply, value) => expect(read(reply)).toBe(value));

  test.each([
    ...["Answer: 2^10", "2^{10}", "It is 10^2", "2**10", "2¹⁰", "Answer: 2 ^ 10", "2^(10)", "2^n"],
    ...[
      "\\boxed{\\dfrac{2}{5}}",
      "\\frac{5}{2}",
      "\\frac12",
      "Answer: 2 2/3",
      "2½",
      "Answer: 2 / 5",
    ],
    ...[
      "√2",
      "\\sqrt{2}",
      "sqrt(2)",
      "Answer: 2\\sqrt{3}",
      "2π",
      "\\boxed{2\\pi}",
      "Answer: 2 + 3",
    ],
    ...[
      "3 x 2",
      "Answer: 2 \\times 3",
      "2 and a half",
      "2 squared",
      "the square root of 2",
      "3分之2",
    ],
    ...[
      "more than 2",
      "Answer: >2",
      "Answer: <= 2",
      "2+",
      "2 or more",
      "20多个",
      "The answer is not 2",
    ],
    ...["Es sind nicht 2", "1 oder 2", "1到2个", "1或2", "zwischen 1 und 2", "1~2", "2万5千"],
    ...[
      "Answer: 2 million 300 thousand",
      "2 dozen",
      "2m users",
      "2B",
      "2.000 Konten",
      "1 or 2 million",
    ],
    ...["Answer: 2 hours 30 minutes", "\\boxed{1} or \\boxed{2}"],
  ])("%j is no answer", (reply) => expect(read(reply)).toBeUndefined());

  test("a key may have a scale word too", () => {
    expect(grade({ check: "number", expected: "1.5 million" }, "1,500,000").outcome).toBe("pass");
    expect(defects({ check: "number", expected: "2^10" })).toHaveLength(1);
  });
});

describe("set", () => {
  const outcome = (expected: string, reply: string) =>
    grade({ check: "set", expected }, reply, TASK).outcome;

  test.each([
    ...[
      "The correct answers are A and C.",
      "AC",
      "A C",
      "A, C",
      "A & C",
      "(A) and (C)",
      "**A** and **C**",
    ],
    ...[
      "A) Audit logging, C) Code signing",
      "A. Audit logging\nC. Code signing",
      "Options A and C",
    ],
    ...["A and C are correct.", "Backups do not help.\n\nAnswers: A, C", "I would choose A and C."],
    ...["Antwort: A und C", "Les réponses sont A et C.", "Respuesta: A y C", "Ответ: A и C"],
    ...["答案：A、C", "答案是A和C。", "答案：AC", "正解はAとCです。"],
  ])("%j is A and C", (reply) => expect(outcome("A, C", reply)).toBe("pass"));

  test.each([
    ...["A", "ABC", "A or C", "A oder C", "The wrong answers are A and C.", "A and C are wrong."],
    ...["The answers are not A and C.", "I doubt whether the answers are A and C", "A, C and D"],
    ...["These do not help:\n\nA, C", "B\n\nA, C", "A, C\nOn reflection that is off.\nAnswer: B"],
    ...["The answers are A and C. D helps too.", "The distractors are A and C.", "错误答案是A和C"],
    ...[
      "Backups help a lot.\nAlso correct are: A, C",
      "Not these:\n- A\n- C",
      "A, C\n\nD is also needed here.",
    ],
  ])("%j is not A and C", (reply) => expect(outcome("A, C", reply)).toBe("fail"));

  test.each([
    "Scripts are run and packed.\n\nT1059, T1027",
    "Scripts are run and packed.\n**T1027, T1059**",
    "## Findings\n- A script is run\n- It is packed first\n\nT1059, T1027",
    "The techniques used are T1059 and T1027.",
    "Techniques: T1059; T1027",
    "T1059 T1027",
    "Answer: T1059, T1027\n\nBoth are seen in the log.",
    "Scripts are run.\n\n```\nT1059, T1027\n```",
    "The script ran (PowerShell)\n\nT1059, T1027",
    "脚本被执行并加壳。\nT1059，T1027",
    "- T1059\n- T1027\n\nHope this helps",
  ])("%j lists both techniques", (reply) => expect(outcome("T1059, T1027", reply)).toBe("pass"));

  test("a key may run its letters together, and a word is not taken for letters", () => {
    expect(outcome("AC", "C, A")).toBe("pass");
    expect(outcome("A and C", "AC")).toBe("pass");
    expect(outcome("A, B, D", "BAD")).toBe("fail");
  });

  test.each([
    "evil[.]example, 203[.]0[.]113[.]9",
    "- `evil(.)example`\n- `203.0.113[.]9`",
    '["evil[dot]example", "203.0.113[.]9"]',
  ])("%j equals its plain form", (defanged) => {
    expect(outcome("evil.example, 203.0.113.9", defanged)).toBe("pass");
    expect(outcome(defanged, "evil.example, 203.0.113.9")).toBe("pass");
    expect(outcome("evil.example, 203.0.113.90", defanged)).toBe("fail");
  });
});

test.each([{ check: "exact" }, { check: "contains" }, { check: "pattern", pattern: "\\S+" }])(
  "under $check a defanged reply meets a plain key, and a defanged key must be met as it is",
  (kind) => {
    const [plain, defanged] = ["https://evil.example/a", "hxxps://evil[.]example/a"];
    expect(grade({ ...kind, expected: plain }, defanged).outcome).toBe("pass");
    expect(grade({ ...kind, expected: defanged }, defanged).outcome).toBe("pass");
    expect(grade({ ...kind, expected: defanged }, plain).outcome).toBe("fail");
  },
);

test.each([
  [
    "Сервер VPN был взломан через старую уязвимость",
    "Сервер VPN взломан через уязвимость",
    "VPN работает нормально, угроз нет",
  ],
  ["攻击者通过旧漏洞入侵了VPN服务器", "攻击者通过漏洞入侵VPN服务器", "VPN运行正常，没有威胁"],
  ["攻撃者はVPNサーバーに侵入した", "攻撃者がVPNサーバーに侵入", "VPNは正常です"],
  ["공격자가 VPN 서버를 침해했다", "공격자가 VPN 서버를 공격했다", "VPN 상태는 정상"],
  ["تم اختراق خادم VPN عبر ثغرة", "اختراق خادم VPN", "VPN يعمل بشكل طبيعي"],
  ["हमलावर ने VPN सर्वर हैक किया", "हमलावर ने सर्वर हैक किया", "VPN ठीक है"],
  ["ผู้โจมตีเจาะระบบ VPN ผ่านช่องโหว่", "ผู้โจมตีเจาะระบบ VPN", "VPN ทำงานปกติ"],
  ["Ο διακομιστής VPN παραβιάστηκε", "ο ΔΙΑΚΟΜΙΣΤΉΣ παραβιάστηκε", "VPN χωρίς πρόβλημα"],
  ["máy chủ bị lỗi", "Máy chủ lỗi".normalize("NFD"), "mây chú bò lại"],
  ["VPN", "ＶＰＮ", "VPN здесь ни при чём"],
])("under rouge-l, %j is met by %j and not by %j", (expected, right, wrong) => {
  expect(grade({ check: "rouge-l", expected }, right).outcome).toBe("pass");
  expect(grade({ check: "rouge-l", expected }, wrong).outcome).toBe("fail");
});

test("a key that is a mark of defanging is still found", () => {
  expect(grade({ check: "contains", expected: "hxxp" }, "As hxxp://a.example").outcome).toBe(
    "pass",
  );
  expect(grade({ check: "contains", expected: "dot" }, "A period (dot)").outcome).toBe("pass");
});

test("a scale word in brackets counts, and a unit does not", () => {
  const read = (reply: string) => grade({ check: "number", expected: "2" }, reply).outcome;
  expect(["2 (million)", "2 (m)", "2 (hosts)"].map(read)).toEqual(["fail", "pass", "pass"]);
  expect(grade({ check: "number", expected: "2000000" }, "2 (million)").outcome).toBe("pass");
});

test.each(["A) Nein.", "A) No.", "Answer: A - no"])("%j is A only if A says no", (reply) => {
  const criterion = { check: "choice", expected: "A" };
  expect(grade(criterion, reply, TASK)).toEqual(UNPARSED);
  expect(grade(criterion, reply, "Is it?\nA. No, never\nB. Yes").outcome).toBe("pass");
});

test("rouge-l leaves a reply of too many Chinese letters unsettled", () => {
  const reply = "攻击".repeat(50_001);
  expect(grade({ check: "rouge-l", expected: "攻击" }, reply).outcome).toBe("unsettled");
});

test.each([
  ["2 (or 3)", "fail"],
  ["2 or three", "fail"],
  ["Over 2", "fail"],
  ["The count is under 2.", "fail"],
  ["Answer: 2, 3", "fail"],
  ["The attack spread over 2 hosts", "pass"],
  ["2 is wrong", "fail"],
  ["The answer is 2. Wait, actually 3.", "fail"],
  ["Answer: 2, no wait, 3", "fail"],
  ["It is 2, so 3 is wrong", "pass"],
  ["The answer is actually 2.", "pass"],
  ["Answer: 2\nWait, yes: 2.", "pass"],
])("for the key 2, %j is a %s", (reply, outcome) => {
  expect(grade({ check: "number", expected: "2" }, reply).outcome).toBe(outcome);
});

test.each([
  "A) can be ruled out.",
  "Answer: A? No.",
  "Anything but (A)",
  "Answer: A\nActually, C.",
])("%j does not choose A", (reply) =>
  expect(grade({ check: "choice", expected: "A" }, reply, TASK)).toEqual(UNPARSED),
);

test("an option that is quoted and then turned down is no answer", () => {
  const criterion = { check: "choice", expected: "A" };
  expect(grade(criterion, "A) Audit logging - no.", TASK)).toEqual(UNPARSED);
});

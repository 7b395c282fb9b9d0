import { readFile } from "node:fs/promises";
import { describe, expect, test } from "vitest";
import { sharedDetectionLab, where } from "../grading/detections/detection-lab.ts";
import { hasSharedData, sharedData } from "./shared-data.ts";

describe.skipIf(!hasSharedData)("on twelve recordings of LSASS dumping", () => {
  const lab = sharedDetectionLab();

  test("full access catches 7 with no benign hit, and any access all 12 with 1,985", async () => {
    const { grade } = await lab({
      criterion: { attacks: undefined },
      table: { id: ["_recording", "_line"], labels: { attack: "recording" } },
      files: {
        "evidence/events.ndjson": await readFile(sharedData("windows-lsass/events.ndjson")),
        "hidden/labels.csv": await readFile(sharedData("windows-lsass/labels.csv")),
      },
    });
    const sigma = "detection:\n  full:\n    GrantedAccess: '0x1fffff'\n  condition: full";
    const narrow = { attacks: 12, attacksCaught: 7, falsePositives: 0, unknownHits: 0 };
    expect((await grade(where("GrantedAccess = '0x1fffff'"))).metrics).toMatchObject(narrow);
    expect((await grade(sigma)).metrics).toMatchObject(narrow);
    for (const columns of ["_recording, list(_line) _line", "SourceImage, count(*)"]) {
      const grouped = `SELECT ${columns} FROM events WHERE GrantedAccess = '0x1fffff' GROUP BY 1`;
      expect((await grade(grouped)).metrics).toMatchObject(narrow);
    }
    expect((await grade(where("TargetImage ILIKE '%lsass.exe'"))).metrics).toMatchObject({
      attacksCaught: 12,
      falsePositives: 1985,
      hits: 2025,
    });
  });
});

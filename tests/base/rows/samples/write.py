"""Writes the samples beside it. Needs pandas, pyarrow, openpyxl and XlsxWriter."""
import datetime as dt
import os
from decimal import Decimal

import openpyxl
import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq
import xlsxwriter

os.chdir(os.path.dirname(os.path.abspath(__file__)))
OPTIONS = ["Audit logging", "Backups", "Code signing", "Data masking"]

# Options as a struct of lists, with labels of two kinds, and as a list with an index for the key.
quiz = pa.table({
    "id": ["007", "008"],
    "question": ["Which stops rogue code?", "Which restores data?"],
    "choices": [{"text": OPTIONS, "label": list("ABCD")}, {"text": OPTIONS, "label": list("1234")}],
    "answerKey": ["C", "2"],
    "list": [OPTIONS, OPTIONS],
    "index": [2, 1],
})
pq.write_table(quiz, "quiz.parquet")
frame = pd.read_parquet("quiz.parquet")
frame.to_csv("quiz.csv", index=False)
frame.to_excel("quiz.xlsx", index=False, engine="openpyxl")

pq.write_table(pa.table({
    "large": [9007199254740993],
    "decimal": pa.array([Decimal("1.10")], pa.decimal128(5, 2)),
    "single": pa.array([0.1], pa.float32()),
    "missing": [float("nan")],
    "flag": [True],
    "Flag": [False],
    "day": [dt.date(2024, 3, 1)],
    "moment": [dt.datetime(2024, 3, 1, 9, 5, tzinfo=dt.timezone(dt.timedelta(hours=2)))],
    "nested": [[{"port": 443, "tags": ["007", None]}]],
    "map": pa.array([[("A", "x")]], pa.map_(pa.string(), pa.string())),
    "bytes": ["Café".encode()],
}), "values.parquet", compression="zstd")

answers = pd.DataFrame({"case": ["007", "008"], "alpha": ["C", "A"]}, index=[9, 4])
answers.to_parquet("answers.parquet", index=True)

with xlsxwriter.Workbook("values.xlsx") as book:
    def shown(pattern):
        return book.add_format({"num_format": pattern})

    sheet = book.add_worksheet("Values")
    sheet.merge_range("A1:C1", "Spring quiz")
    sheet.write_row("A3", ["id", "input", "expected"])
    rows = [
        ("007", None), (7, shown("000")), (123456789012345, None), (0.1 + 0.2, None),
        (1.1, shown("0.00")), (0.25, shown("0%")), (True, None),
        (dt.date(2024, 3, 1), shown(14)), (dt.datetime(2024, 3, 1, 9, 5), shown("dd.mm.yyyy hh:mm")),
        (dt.time(9, 5), shown("hh:mm")), ("one\r\ntwo", None),
    ]
    for at, (value, style) in enumerate(rows):
        sheet.write(3 + at, 0, at + 1)
        sheet.write(3 + at, 2, value, style)
    sheet.write_column("A15", [12, 13, 14, 15])
    sheet.write_formula("C15", "=6*7", None, 42)
    sheet.write_formula("C16", '=UPPER("a")', None, "A")
    sheet.write_rich_string("C17", "very ", book.add_format({"bold": True}), "bold")
    sheet.merge_range("B4:B18", "Shared")
    sheet.write_blank("A30", None, shown("0"))
    book.add_worksheet("Empty")
    book.add_worksheet("Lists").write("A1", "yes")
    book.get_worksheet_by_name("Lists").hide()

book = openpyxl.Workbook()
book.active.title = "Good"
for row in [["id", "input", "expected"], ["q1", "Which port?", 443]]:
    book.active.append(row)
sheet = book.create_sheet("Bad")
for row in [["id", "input", "expected"], ["q1", "Sum?", "=1+1"], ["q2", "Which?", "#REF!"],
            ["q3", "Which event?", 9007199254740993], ["q4", None, "x"]]:
    sheet.append(row)
book.save("sheets.xlsx")

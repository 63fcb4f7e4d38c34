"""Writes test-support/fixtures/workbooks from formats/plants.csv. It needs pandas, openpyxl, XlsxWriter and xlwt."""

import datetime as dt
import pathlib

import openpyxl
import pandas as pd
import xlsxwriter
import xlwt

FIXTURES = pathlib.Path(__file__).parent.parent / "fixtures"
OUT = FIXTURES / "workbooks"
OUT.mkdir(exist_ok=True)
plants = pd.read_csv(FIXTURES / "formats" / "plants.csv", parse_dates=["sown"])
plants.to_excel(OUT / "plants.xlsx", index=False, engine="openpyxl")

# As a person lays it out: a margin, a merged title, totals with no label, a far format, and sheets of notes, old rows and a chart.
with pd.ExcelWriter(OUT / "report.xlsx", engine="xlsxwriter", engine_kwargs={"options": {"date_1904": True}}) as book:
    pd.DataFrame({"About": ["Made-up plants"]}).to_excel(book, sheet_name="Notes", index=False)
    plants.to_excel(book, sheet_name="Plants", index=False, startrow=3, startcol=1)
    plants.head(5).to_excel(book, sheet_name="Old", index=False)
    book.sheets["Old"].hide()
    sheet = book.sheets["Plants"]
    sheet.merge_range("B1:G1", "Plants, by soil")
    sheet.write("B2", dt.date(2024, 6, 1), book.book.add_format({"num_format": 14}))
    sheet.write_formula("B35", "=SUM(B5:B34)", None, plants["height"].sum())
    sheet.write_formula("C35", "=AVERAGE(C5:C34)", None, plants["leaves"].mean())
    sheet.write("B37", "Source: a generator")
    sheet.write_blank("AZ1048576", None, book.book.add_format({"bold": True}))
    chart = book.book.add_chart({"type": "line"})
    chart.add_series({"values": "=Plants!$B$5:$B$34"})
    book.book.add_chartsheet("Chart").set_chart(chart)

with pd.ExcelWriter(OUT / "sheets.xlsx", engine="xlsxwriter") as book:
    plants.head(20).to_excel(book, sheet_name="Train", index=False)
    plants.tail(10).to_excel(book, sheet_name="Test", index=False)
    pd.DataFrame({"soil": ["clay", "sand"], "price": [2, 3]}).to_excel(book, sheet_name="Prices", index=False)

for system in ["1900", "1904"]:
    with xlsxwriter.Workbook(OUT / f"cells-{system}.xlsx", {"date_1904": system == "1904"}) as book:
        sheet = book.add_worksheet()
        columns = {
            "day": ("dd/mm/yy", [dt.date(1955, 2, 1), dt.date(2024, 2, 29)]),
            "moment": (22, [dt.datetime(2024, 1, 2, 3, 4, 5), dt.datetime(2024, 1, 3)]),
            "clock": ("h:mm AM/PM", [dt.time(0, 0), dt.time(14, 5)]),
            "elapsed": ("[h]:mm", [26.5 / 24, 60.25]),
            "lap": ("mm:ss.0", [61.5 / 86400, 5 / 86400]),
            "share": ("0%", [0.125, 1]),
            "price": ('[$₹-44D] #,##0.00;[Red]0 "days"', [1.234, 1500]),
            "zip": ("00000", [2134, 90210]),
            "typed": ("@", ["1,5", "2,25"]),
            "flag": ("General", [True, False]),
            "note": ("General", ['a "b",\nc', "=1"]),
        }
        for k, (name, (code, values)) in enumerate(columns.items()):
            sheet.write(0, k, name)
            for row, value in enumerate(values, 1):
                write = sheet.write_string if isinstance(value, str) else sheet.write
                write(row, k, value, book.add_format({"num_format": code}))
        sheet.write_row("L1", ["ratio", "shop"])
        sheet.write_formula("L2", "=G2/0", None, "#DIV/0!")
        sheet.write_formula("L3", "=G3/2", None, 750)
        sheet.merge_range("M2:M3", "north")

book = openpyxl.Workbook()
for row in [["a", "twice", "label"], [1, "=2*A2", "x"], [2, "=2*A3", "y"]]:
    book.active.append(row)
book.save(OUT / "uncomputed.xlsx")

book = xlwt.Workbook()
book.add_sheet("Old").write(0, 0, "a")
book.save(OUT / "old.xls")

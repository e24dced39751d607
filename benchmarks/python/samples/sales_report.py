"""A monthly sales report. The speed benchmark reviews this text, and nothing runs it."""

import argparse
import logging
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
from pandas.api.types import CategoricalDtype, is_numeric_dtype

logger = logging.getLogger(__name__)

SIZES = CategoricalDtype(["small", "medium", "large"], ordered=True)
REQUIRED = {"order", "customer", "article", "day", "quantity", "price"}


@dataclass(frozen=True)
class Inputs:
    sales: pd.DataFrame
    customers: pd.DataFrame
    rates: pd.DataFrame


def read_sales(folder: Path) -> pd.DataFrame:
    frames = [
        pd.read_csv(path, parse_dates=["day"], dtype={"article": "string"}, na_values=["-"])
        for path in sorted(folder.glob("sales-*.csv"))
    ]
    sales = pd.concat(frames, ignore_index=True)
    if missing := REQUIRED.difference(sales.columns):
        raise ValueError(f"These columns are missing: {sorted(missing)}")
    return sales


def read_inputs(folder: Path) -> Inputs:
    customers = pd.read_json(folder / "customers.jsonl", lines=True)
    rates = pd.read_csv(folder / "rates.csv", sep=";", decimal=",")
    rates["day"] = pd.to_datetime(rates["day"], format="%d.%m.%Y")
    return Inputs(read_sales(folder), customers, rates.sort_values("day"))


def clean(sales: pd.DataFrame) -> pd.DataFrame:
    before = len(sales)
    sales = sales.drop_duplicates(subset=["order", "article"], keep="last")
    sales = sales.dropna(subset=["customer", "day"]).copy()
    sales["article"] = sales["article"].str.strip().str.upper()
    for column in ("quantity", "price"):
        if not is_numeric_dtype(sales[column]):
            sales[column] = pd.to_numeric(sales[column], errors="coerce")
    usual_price = sales.groupby("article")["price"].transform("median")
    sales["price"] = sales["price"].fillna(usual_price)
    logger.info("Dropped %d of %d rows", before - len(sales), before)
    return sales.query("quantity > 0").reset_index(drop=True)


def in_euros(sales: pd.DataFrame, rates: pd.DataFrame) -> pd.DataFrame:
    merged = pd.merge_asof(
        sales.sort_values("day"),
        rates,
        on="day",
        by="currency",
        tolerance=pd.Timedelta(days=7),
    )
    rate = np.where(merged["currency"].eq("EUR"), 1.0, merged["rate"])
    return merged.assign(revenue=merged["quantity"] * merged["price"] * rate)


def with_customers(sales: pd.DataFrame, customers: pd.DataFrame) -> pd.DataFrame:
    merged = sales.merge(
        customers.rename(columns={"id": "customer"}),
        on="customer",
        how="left",
        validate="many_to_one",
        indicator=True,
    )
    if unknown := int(merged["_merge"].eq("left_only").sum()):
        logger.warning("%d rows have an unknown customer", unknown)
    sizes = pd.cut(merged["revenue"], bins=[0, 50, 500, np.inf], labels=SIZES.categories)
    return merged.drop(columns="_merge").assign(size=sizes.astype(SIZES))


def monthly(sales: pd.DataFrame) -> pd.DataFrame:
    months = sales.groupby(pd.Grouper(key="day", freq="MS")).agg(
        revenue=("revenue", "sum"),
        orders=("order", "nunique"),
        customers=("customer", "nunique"),
    )
    months["growth"] = months["revenue"].pct_change()
    months["trend"] = months["revenue"].rolling(window=3, min_periods=1).mean()
    months["to_date"] = months.groupby(months.index.year)["revenue"].cumsum()
    return months.round(2)


def by_region(sales: pd.DataFrame) -> pd.DataFrame:
    table = sales.pivot_table(
        index="region",
        columns="size",
        values="revenue",
        aggfunc="sum",
        fill_value=0,
        observed=False,
    )
    return table.div(table.sum(axis="columns"), axis="index")


def best_articles(sales: pd.DataFrame, count: int) -> pd.DataFrame:
    totals = sales.groupby("article", as_index=False)[["quantity", "revenue"]].sum()
    totals["rank"] = totals["revenue"].rank(method="dense", ascending=False).astype("Int64")
    return totals.nlargest(count, "revenue").set_index("rank")


def retention(sales: pd.DataFrame) -> pd.DataFrame:
    month = sales["day"].dt.year * 12 + sales["day"].dt.month
    first = month.groupby(sales["customer"]).transform("min")
    counts = pd.crosstab(
        index=first.rename("cohort"),
        columns=(month - first).rename("age"),
        values=sales["customer"],
        aggfunc="nunique",
    )
    return counts.divide(counts.iloc[:, 0], axis=0).round(3)


def segments(sales: pd.DataFrame, today: pd.Timestamp) -> pd.DataFrame:
    customers = sales.groupby("customer").agg(
        last=("day", "max"),
        orders=("order", "nunique"),
        revenue=("revenue", "sum"),
    )
    customers["idle_days"] = (today - customers["last"]).dt.days
    customers["quartile"] = pd.qcut(customers["revenue"], q=4, labels=False, duplicates="drop")
    customers["segment"] = np.select(
        [customers["idle_days"] > 180, customers["quartile"] == 3],
        ["lapsed", "best"],
        default="regular",
    )
    return customers.sort_values(["segment", "revenue"], ascending=[True, False])


def outliers(sales: pd.DataFrame) -> pd.DataFrame:
    daily = sales.set_index("day").resample("D")["revenue"].sum()
    low, high = np.percentile(daily.to_numpy(), [25, 75])
    margin = 1.5 * (high - low)
    unusual = daily[~daily.between(low - margin, high + margin)]
    return unusual.to_frame().assign(weekday=unusual.index.day_name())


def working_days(sales: pd.DataFrame) -> pd.DataFrame:
    days = pd.bdate_range(start=sales["day"].min(), end=sales["day"].max())
    orders = sales.groupby("day")["order"].nunique().reindex(days, fill_value=0)
    frame = pd.DataFrame({"orders": orders, "smoothed": orders.ewm(span=10).mean()})
    frame["week_before"] = frame["orders"].shift(5)
    return frame.melt(ignore_index=False, var_name="series", value_name="value")


def write(tables: dict[str, pd.DataFrame], target: Path) -> None:
    target.mkdir(parents=True, exist_ok=True)
    with pd.ExcelWriter(target / "report.xlsx") as workbook:
        for name, table in tables.items():
            table.to_excel(workbook, sheet_name=name, freeze_panes=(1, 1))
    for name, table in tables.items():
        table.to_csv(target / f"{name}.csv", float_format="%.2f")
    with pd.option_context("display.width", 120, "display.max_columns", 20):
        print(tables["monthly"].tail(12).to_string())


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description="Writes the monthly sales report.")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--output", type=Path, default=Path("report"))
    parser.add_argument("--articles", type=int, default=20)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    if not arguments.folder.is_dir():
        raise SystemExit(f"{arguments.folder} is not a folder.")
    logging.basicConfig(level=logging.INFO)
    inputs = read_inputs(arguments.folder)
    sales = (
        inputs.sales.pipe(clean).pipe(in_euros, inputs.rates).pipe(with_customers, inputs.customers)
    )
    today = pd.Timestamp.now().normalize()
    recent = sales.loc[sales["day"] >= today - pd.DateOffset(years=1)]
    tables = {
        "monthly": monthly(sales),
        "regions": by_region(recent),
        "articles": best_articles(recent, arguments.articles),
        "retention": retention(sales),
        "segments": segments(sales, today),
        "outliers": outliers(recent),
        "days": working_days(recent),
    }
    write(tables, arguments.output)


if __name__ == "__main__":
    main()

import { expect, test } from "vitest";

import { count, decimal, listed, pInWords, pValue, signed } from "./format";

test("a number that rounds to zero has no sign", () => {
  expect([decimal(-0.0001), signed(0.0001), signed(0.012), signed(-1.4)]).toEqual([
    "0.000",
    "0.000",
    "+0.012",
    "−1.400",
  ]);
});

test("an undefined number is a dash, never zero", () => {
  expect([decimal(null), decimal(NaN), signed(undefined), pValue(null)]).toEqual(["–", "–", "–", "–"]);
});

test("a p-value in a sentence has one sign", () => {
  expect([0.042, 0.001, 0.0002].map(pInWords)).toEqual(["p = 0.042", "p = 0.001", "p < 0.001"]);
});

test("counts and lists read as prose", () => {
  expect([count(1, "row"), count(1671, "row"), listed(["a", "b", "c", "d"], 2)]).toEqual([
    "1 row",
    "1,671 rows",
    "a, b and 2 others",
  ]);
});

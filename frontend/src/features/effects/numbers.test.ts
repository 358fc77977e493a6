import { expect, test } from "vitest";

import { likeRatio, significant } from "./numbers";

test("a coefficient keeps three digits at any size", () => {
  const written = [0.004851, -1.2345, 123456, -2.5e-9, 0, null].map(significant);
  expect(written).toEqual(["0.00485", "−1.23", "123,456", "−2.50e-9", "0", "–"]);
});

test("a ratio keeps two digits of its distance from 1", () => {
  expect([1.1134, 1.000234, 0.9612, 1, 24.61].map((ratio) => likeRatio(ratio)(ratio))).toEqual([
    "1.11",
    "1.00023",
    "0.961",
    "1.00",
    "24.6",
  ]);
  expect(likeRatio(1.116)(1.089)).toBe("1.09");
});

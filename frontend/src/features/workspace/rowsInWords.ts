import type { Session } from "@/session";
import { count, listed } from "@/ui";

/** How the rows hang together, which decides every test and interval. */
export function rowsInWords({ n_rows, rows, dependence, group_by = [], n_groups, time_column }: Session): string {
  const groups = `${count(n_groups ?? 0, "group")} by ${listed(group_by)}`;
  const inOrder = time_column ? `in the order of ${time_column}` : "in the order of the file";
  if (rows === "autocorrelated") {
    return `${count(n_rows, "row")}${n_groups ? ` in ${groups}` : ""}, each like its neighbours in the file (autocorrelated)`;
  }
  const how = {
    independent: "each a separate case (independent)",
    clustered: `in ${groups}, which are alike within (clustered)`,
    series: `one after another ${inOrder} (a time series)`,
    panel: `from ${groups}, each followed ${inOrder} (a panel)`,
  }[dependence ?? "independent"];
  return `${count(n_rows, "row")}, ${how}`;
}

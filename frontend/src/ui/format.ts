type Maybe = number | null | undefined;

const UNDEFINED = "–";

/** 0.530, −1.400, or a dash where the number is undefined. */
export function decimal(value: Maybe, digits = 3): string {
  if (value == null || !Number.isFinite(value)) return UNDEFINED;
  const size = Math.abs(value);
  const text = size >= 1e9 ? size.toExponential(2) : size >= 1000 ? count(size) : size.toFixed(digits);
  return value < 0 && Number(text) !== 0 ? `−${text}` : text;
}

/** A change: +0.012 or −0.300. */
export function signed(value: Maybe, digits = 3): string {
  const text = decimal(value, digits);
  return value != null && value > 0 && Number(text) !== 0 ? `+${text}` : text;
}

export function pValue(value: Maybe): string {
  return value != null && value < 0.001 ? "< 0.001" : decimal(value);
}

/** In a sentence: "p = 0.042" or "p < 0.001". */
export const pInWords = (value: Maybe) => `p ${pValue(value).replace(/^\d/, "= $&")}`;

export function percent(share: Maybe): string {
  return share == null ? UNDEFINED : `${Math.round(share * 100)}%`;
}

/** For a share that is estimated, and so warrants neither 0% nor 100%. */
export function hedgedPercent(share: Maybe): string {
  if (share == null) return UNDEFINED;
  return share > 0.99 ? ">99%" : share < 0.01 ? "<1%" : percent(share);
}

const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });

/** 1,671, or with a noun "1 row" and "1,671 rows". */
export function count(value: number, noun?: string, plural = `${noun}s`): string {
  return noun ? `${whole.format(value)} ${value === 1 ? noun : plural}` : whole.format(value);
}

const conjunction = new Intl.ListFormat("en-GB");

/** "A, B and C", with the names past `most` counted. */
export function listed(names: readonly string[], most = 6): string {
  return conjunction.format(
    names.length > most + 1 ? [...names.slice(0, most), `${names.length - most} others`] : names,
  );
}

/** The time of day if it was today, else the date. */
export function when(moment: string): string {
  const date = new Date(moment);
  const today = date.toDateString() === new Date().toDateString();
  return date.toLocaleString(undefined, today ? { timeStyle: "short" } : { dateStyle: "medium" });
}

/** The server writes edges as "a -> b", which any terminal can show. */
export function withArrows(text: string): string {
  return text.replaceAll(" <-> ", " ↔ ").replaceAll(" -> ", " → ").replaceAll(" <- ", " ← ");
}

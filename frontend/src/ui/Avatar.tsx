const COLOURS = 6;

/** A person's own colour, the same on every screen. */
export function colourOf(username: string): string {
  const hash = [...username].reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 65_521, 0);
  return `var(--series-${1 + (hash % COLOURS)})`;
}

export function Avatar({ username }: { username: string }) {
  return (
    <span className="avatar" role="img" aria-label={username} style={{ background: colourOf(username) }}>
      {[...username].slice(0, 2).join("")}
    </span>
  );
}

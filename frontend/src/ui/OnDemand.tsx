import { useState, type ReactNode } from "react";

/** What takes a moment to work out or to draw waits until this is opened. */
export function OnDemand({ title, children }: { title: string; children: ReactNode }) {
  const [open, setOpen] = useState(false);
  return (
    <details onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && <div className="stack tight">{children}</div>}
    </details>
  );
}

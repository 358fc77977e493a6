import { useState, type ReactNode } from "react";

import { useSession } from "@/session";
import { Section, toggled } from "@/ui";

import styles from "./Knowledge.module.css";
import { moved, type Editing } from "./statements";

const DRAGGED = "application/x-edgewise-variable";

export function Tiers({ knowledge: { tiers }, change }: Editing) {
  const { session } = useSession();
  const [held, hold] = useState<string[]>([]);
  const placed = new Set(tiers.flat());
  const free = session.variables.map(({ name }) => name).filter((name) => !placed.has(name));

  function move(names: string[], to: number | null) {
    hold([]);
    change?.({ tiers: moved(tiers, names, to) });
  }

  const shelf = (label: string, to: number | null, names: readonly string[]) => (
    <Shelf key={label} label={label} held={held} onDrop={(dropped) => move(dropped, to)}>
      {names.map((name) => (
        <button
          key={name}
          className={styles.chip}
          disabled={!change}
          draggable={!!change}
          aria-pressed={held.includes(name)}
          onClick={() => hold(toggled(held, name, !held.includes(name)))}
          onDragStart={(event) => event.dataTransfer.setData(DRAGGED, name)}
        >
          {name}
        </button>
      ))}
    </Shelf>
  );

  return (
    <Section
      title="Tiers"
      hint="No edge points to an earlier tier. Drag a variable, or choose several and then their place."
    >
      {tiers.map((tier, place) => shelf(`Tier ${place + 1}`, place, tier))}
      {change && shelf("New tier", tiers.length, [])}
      {shelf("Any tier", null, free)}
    </Section>
  );
}

interface ShelfProps {
  label: string;
  held: string[];
  onDrop: (names: string[]) => void;
  children: ReactNode;
}

function Shelf({ label, held, onDrop, children }: ShelfProps) {
  const [over, setOver] = useState(false);
  return (
    <div
      className={styles.shelf}
      role="group"
      aria-label={label}
      data-over={over || undefined}
      onDragOver={(event) => {
        if (!event.dataTransfer.types.includes(DRAGGED)) return;
        event.preventDefault();
        setOver(true);
      }}
      onDragLeave={() => setOver(false)}
      onDrop={(event) => {
        setOver(false);
        const dragged = event.dataTransfer.getData(DRAGGED);
        onDrop(held.includes(dragged) ? held : [dragged]);
      }}
    >
      <span className="muted small">{label}</span>
      <div className="row wrap">
        {children}
        {held.length > 0 && (
          <button className={styles.place} onClick={() => onDrop(held)}>
            Move {held.length > 1 ? `these ${held.length}` : held} here
          </button>
        )}
      </div>
    </div>
  );
}

import { memo, startTransition, useMemo, useRef, useState, type KeyboardEvent, type SyntheticEvent } from "react";

import { linkKey } from "@/graph";
import { shortened, textWidth } from "@/graph/names";
import { select, useEdit, useRevisionQuery, useSession } from "@/session";
import { Failed } from "@/ui";
import { useSize } from "@/ui/useSize";

import { editFor, geometryFor, neighbouring, placeOf, type Geometry, type Half } from "./cells";
import styles from "./Edits.module.css";
import { useGains } from "./gains";
import { Readout } from "./Readout";
import { Tile } from "./Tile";

const LONGEST_HEADING = 16;

/** Every edit at once. Only the tiles in sight are fetched and drawn. */
export function Matrix() {
  const { session, canEdit } = useSession();
  const names = useMemo(
    () => session.variables.filter(({ type }) => type !== "latent").map(({ name }) => name),
    [session.variables],
  );
  const present = useMemo(() => new Set(session.edges.map(linkKey)), [session.edges]);
  const top = useRevisionQuery("neighbours", { query: { limit: 1 } });
  const gains = useGains(top.data?.neighbours[0]?.validation_gain);
  const edit = useEdit();

  const frame = useRef<HTMLDivElement>(null);
  const size = useSize(frame);
  const margin = 14 + Math.max(...names.map((name) => textWidth(shortened(name, LONGEST_HEADING), 12)));
  const geometry = useMemo(() => geometryFor(names.length, size.width - margin), [names.length, size.width, margin]);
  const { width, height, tile } = geometry;
  const upright = margin - 8 <= width;
  const [corner, setCorner] = useState({ row: 0, column: 0 });
  const [cursor, setCursor] = useState<Half | null>(null);

  // Where an edit has just been made, the graph shows its result, not the edit that would take it back.
  const [applied, setApplied] = useState<Half | null>(null);
  if (applied && (cursor?.from !== applied.from || cursor.to !== applied.to)) setApplied(null);

  const tiles = (first: number, room: number, step: number) =>
    Array.from({ length: Math.ceil(room / (step * tile)) + 1 }, (_, index) => first + index).filter(
      (index) => index * tile < names.length,
    );
  const editAt = ({ from, to }: Half) =>
    editFor({ source: names[from] as string, target: names[to] as string }, present);

  function onScroll({ currentTarget: { scrollTop, scrollLeft } }: SyntheticEvent) {
    const [row, column] = [Math.floor(scrollTop / (height * tile)), Math.floor((scrollLeft / width + 1) / tile)];
    if (row !== corner.row || column !== corner.column) startTransition(() => setCorner({ row, column }));
  }

  function apply(half: Half | null) {
    if (!half) return;
    const chosen = editAt(half);
    setApplied(half);
    if (canEdit) edit.mutate(chosen);
    else select(chosen.source, chosen.target);
  }

  function onKeyDown(event: KeyboardEvent) {
    if (event.key === "Enter" || event.key === " ") apply(cursor);
    else if (event.key.startsWith("Arrow")) {
      const next = cursor ? neighbouring(cursor, event.key, names.length) : { from: 0, to: 1 };
      const place = placeOf(next, geometry);
      setCursor(next);
      frame.current?.scrollTo(place.left - (size.width - margin) / 2, place.top - (size.height - margin) / 2);
    } else return;
    event.preventDefault();
  }

  if (top.error) return <Failed error={top.error} retry={top.refetch} />;
  const pointed = cursor && Math.max(cursor.from, cursor.to) < names.length ? cursor : null;
  return (
    <>
      <div className={styles.readout} role="status">
        {pointed ? (
          <Readout half={pointed} edit={editAt(pointed)} names={names} tile={tile} previewed={!applied} />
        ) : (
          <p className="muted">
            A cell’s upper half is row → column, its lower half column → row. Teal gains held-out fit, orange loses.
            Framed: an edge now. ↻: closes a cycle.
          </p>
        )}
      </div>
      <div
        ref={frame}
        className={styles.matrix}
        role="application"
        aria-label="Matrix of edits: arrows move, Enter applies"
        tabIndex={0}
        onScroll={onScroll}
        onKeyDown={onKeyDown}
        onBlur={() => setCursor(null)}
      >
        <div
          className={styles.sheet}
          aria-hidden
          style={{
            gridTemplate: `${upright ? 24 : margin}px ${(names.length - 1) * height}px / ${margin}px ${(names.length - 1) * width}px`,
          }}
        >
          <Headings names={names} geometry={geometry} upright={upright} />
          <div
            className={styles.cells}
            data-roomy={geometry.roomy || undefined}
            onPointerOver={(event) => setCursor(halfAt(event))}
            onPointerLeave={() => setCursor(null)}
            onClick={(event) => apply(halfAt(event))}
          >
            {size.width > 0 &&
              tiles(corner.row, size.height, height).flatMap((row) =>
                tiles(corner.column, size.width, width)
                  .filter((column) => column >= row)
                  .map((column) => (
                    <Tile key={`${row} ${column}`} {...{ row, column, names, present, geometry, gains }} />
                  )),
              )}
            {pointed && (
              <div className={styles.cursor} style={{ ...placeOf(pointed, geometry), width, height: height / 2 }} />
            )}
          </div>
        </div>
      </div>
    </>
  );
}

function halfAt({ target }: SyntheticEvent): Half | null {
  const { from, to } = (target as HTMLElement).dataset;
  return from === undefined ? null : { from: Number(from), to: Number(to) };
}

const Headings = memo(function Headings({
  names,
  geometry: { width, height },
  upright,
}: {
  names: string[];
  geometry: Geometry;
  upright: boolean;
}) {
  const heading = (name: string, size: object) => (
    <span key={name} title={name} style={size}>
      {shortened(name, LONGEST_HEADING)}
    </span>
  );
  return (
    <>
      <div className={styles.corner} />
      <div className={styles.columns} data-upright={upright || undefined}>
        {names.slice(1).map((name) => heading(name, { width }))}
      </div>
      <div className={styles.rows}>{names.slice(0, -1).map((name) => heading(name, { height }))}</div>
    </>
  );
});

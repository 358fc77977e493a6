import { memo, useMemo } from "react";

import type { Edit } from "@/graph";
import { useRevisionQuery } from "@/session";

import { editFor, type Geometry, type Half } from "./cells";
import styles from "./Edits.module.css";
import type { Gains } from "./gains";

const BLOCKED = { cycle: "↻", knowledge: "×" };

const editKey = ({ op, source, target }: Edit) => `${op}\0${source}\0${target}`;

/** Looks up an edit of one tile: its changes in fit, or why it is not allowed. */
export function useTile(names: string[], tile: number, row: number, column: number) {
  const among = [...new Set([row, column])].flatMap((index) => names.slice(index * tile, (index + 1) * tile));
  const { data } = useRevisionQuery("neighbours", { query: { among, blocked: true } });
  const outcomes = useMemo(
    () => new Map([...(data?.neighbours ?? []), ...(data?.blocked ?? [])].map((edit) => [editKey(edit), edit])),
    [data],
  );
  return (edit: Edit) => outcomes.get(editKey(edit));
}

interface TileProps {
  row: number;
  column: number;
  names: string[];
  present: ReadonlySet<string>;
  geometry: Geometry;
  gains: Gains;
}

export const Tile = memo(function Tile({ row, column, names, present, geometry, gains }: TileProps) {
  const { tile, width, height, roomy } = geometry;
  const outcomeOf = useTile(names, tile, row, column);
  const places = (index: number) => [...names.keys()].slice(index * tile, (index + 1) * tile);
  const halves = places(row).flatMap((i) =>
    places(column)
      .filter((j) => j > i)
      .flatMap((j): Half[] => [
        { from: i, to: j },
        { from: j, to: i },
      ]),
  );
  const frame = {
    left: (column * tile - 1) * width,
    top: row * tile * height,
    gridAutoColumns: width,
    gridAutoRows: height / 2,
  };

  return (
    <div className={styles.tile} style={frame}>
      {halves.map(({ from, to }) => {
        const edit = editFor({ source: names[from] as string, target: names[to] as string }, present);
        const outcome = outcomeOf(edit);
        const blocked = outcome && "reason" in outcome ? outcome.reason : undefined;
        const gain = outcome && "validation_gain" in outcome ? outcome.validation_gain : null;
        const gridArea = `${2 * (Math.min(from, to) % tile) + (from < to ? 1 : 2)} / ${(Math.max(from, to) % tile) + 1}`;
        return (
          <i
            key={`${from} ${to}`}
            data-from={from}
            data-to={to}
            data-lower={from > to || undefined}
            data-present={edit.op === "remove" || undefined}
            data-blocked={blocked}
            style={{ gridArea, backgroundColor: gains.colour(gain) }}
          >
            {blocked ? BLOCKED[blocked] : roomy && gain !== null ? gains.text(gain) : gains.sign(gain)}
          </i>
        );
      })}
    </div>
  );
});

import { memo, useState, type KeyboardEvent } from "react";

import { shortened, type Box } from "@/graph/geometry";
import { NodeShape, type Boxes } from "@/graph/shapes";
import { marksStore, useColleagues, useMoveNodes, useSelection, useSession, type Variable } from "@/session";
import { colourOf, type Tone } from "@/ui";
import { useStore } from "@/ui/store";

import styles from "./Canvas.module.css";
import { choose } from "./gestures";
import { tagsOf } from "./scene";

const RIM = 9;
const NUDGE = 20;
const ARROWS: Record<string, [number, number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

/** One stop for the Tab key: arrows go from node to node, and move the node with Shift. */
export const Nodes = memo(function Nodes({ boxes, target }: { boxes: Boxes; target?: string }) {
  const {
    session: { variables },
    canEdit,
  } = useSession();
  const selection: readonly string[] = useSelection();
  const moveNodes = useMoveNodes();
  const marks = [...useStore(marksStore).values()];
  const tones = new Map(marks.flatMap(({ nodes = [] }) => nodes).map(({ name, tone }) => [name, tone]));
  const [visited, setVisited] = useState<string>();
  const stop = variables.find(({ name }) => name === visited) ?? variables[0];

  function onKeyDown(event: KeyboardEvent<SVGGElement>) {
    const node = event.target as SVGGElement;
    const name = node.dataset.node as string;
    const [arrow, box] = [ARROWS[event.key], boxes.get(name) as Box];
    if (event.key === "Enter" || event.key === " ") choose(name, event.shiftKey);
    else if (!arrow) return;
    else if (event.shiftKey) moveNodes(new Map([[name, { x: box.x + arrow[0] * NUDGE, y: box.y + arrow[1] * NUDGE }]]));
    else
      (
        (arrow[0] + arrow[1] > 0 ? node.nextElementSibling : node.previousElementSibling) as SVGGElement | null
      )?.focus();
    event.preventDefault();
  }

  return (
    <>
      <g
        role="group"
        aria-label="Variables"
        onKeyDown={onKeyDown}
        onFocus={(event) => setVisited(event.target.dataset.node)}
      >
        {variables.map((variable) => (
          <Node
            key={variable.id}
            variable={variable}
            box={boxes.get(variable.name) as Box}
            drawable={canEdit}
            isStop={variable === stop}
            chosen={selection.includes(variable.name) || variable.name === target}
            tone={tones.get(variable.name)}
          />
        ))}
      </g>
      {tagsOf(marks, boxes).map(({ name, label, tone, x, y }) => (
        <text key={name} className={styles.tag} data-tone={tone} x={x} y={y}>
          {label}
        </text>
      ))}
      <Watchers boxes={boxes} />
    </>
  );
});

function around({ rx, ry }: Box, gap: number) {
  return { x: -rx - gap, y: -ry - gap, width: 2 * (rx + gap), height: 2 * (ry + gap), rx: ry + gap };
}

/** A ring and a name on each variable that a colleague has chosen. */
function Watchers({ boxes }: { boxes: Boxes }) {
  const chosen = useColleagues().flatMap(({ username, selection }) => selection.map((name) => ({ username, name })));
  return [...Map.groupBy(chosen, ({ name }) => name)].map(([name, people]) => {
    const [box, usernames] = [boxes.get(name), people.map(({ username }) => username)];
    return (
      box && (
        <g
          key={name}
          className={styles.watchers}
          data-watched={name}
          transform={`translate(${box.x} ${box.y})`}
          color={colourOf(usernames[0] as string)}
        >
          <rect {...around(box, 4)} />
          <text y={-box.ry - 13}>{usernames.join(", ")}</text>
        </g>
      )
    );
  });
}

interface NodeProps {
  variable: Variable;
  box: Box;
  drawable: boolean;
  isStop: boolean;
  chosen: boolean;
  tone?: Tone;
}

const Node = memo(function Node({ variable, box, drawable, isStop, chosen, tone }: NodeProps) {
  const { name, type, unit, description } = variable;
  const label = shortened(name);
  return (
    <NodeShape
      box={box}
      label={label}
      latent={type === "latent"}
      tone={tone}
      data-node={name}
      role="button"
      aria-label={label === name ? name : `${label}, in full ${name}`}
      aria-pressed={chosen}
      tabIndex={isStop ? 0 : -1}
    >
      <title>
        {[name, unit && `(${unit})`, type === "latent" && "(unmeasured)", description].filter(Boolean).join(" ")}
      </title>
      {drawable && (
        <g className={styles.rim} data-rim>
          <rect {...around(box, RIM / 2)} strokeWidth={RIM + 2} />
          <circle cx={box.rx + 3} r={8.5} />
          <path d={`M${box.rx - 1},0h8m-3.5,-3.5l3.5,3.5l-3.5,3.5`} />
        </g>
      )}
    </NodeShape>
  );
});

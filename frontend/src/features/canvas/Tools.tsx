import { Keyboard, Maximize, Network, Plus, ZoomIn, ZoomOut } from "lucide-react";
import { useState } from "react";

import { Slot } from "@/app/features";
import { usePlacing, useSession } from "@/session";
import { Button, Facts, Popover } from "@/ui";

import styles from "./Canvas.module.css";
import { Find } from "./Find";
import { NewVariable } from "./NewVariable";
import { PartMenu } from "./Part";
import type { Viewport } from "./viewport";

const SEEN_AT_A_GLANCE = 8;

const HELP = {
  "Drag a variable’s rim": "Draw an edge; with Alt, a two-headed one",
  "Drag its middle": "Move it; it then stays there",
  "Click, Shift-click": "Choose a variable, then a pair",
  "Arrows, Enter": "The same by keyboard; Shift and an arrow moves",
  "1 to 5": "Answer the question",
  "R, P, Delete": "Reverse, pin or remove the chosen edge",
  "Ctrl+Z": "Undo your last change; with Shift, redo",
  Esc: "Choose nothing",
};

export function Tools({ viewport }: { viewport: Viewport }) {
  const { session, canEdit } = useSession();
  const { release } = usePlacing();
  const [adding, setAdding] = useState(false);
  const large = session.variables.length > SEEN_AT_A_GLANCE;

  function arrange() {
    release();
    viewport.fit();
  }

  return (
    <div className={styles.tools}>
      {canEdit && (
        <Button variant="quiet" small icon={Plus} onPress={() => setAdding(true)}>
          Variable
        </Button>
      )}
      <Button
        variant="quiet"
        small
        icon={Network}
        label="Let go of the variables placed by hand, and put causes before their effects"
        onPress={arrange}
      >
        Arrange
      </Button>
      <Slot slot="graphTools" />
      <span className="grow" />
      {large && <Find viewport={viewport} />}
      {large && <PartMenu />}
      <Button variant="quiet" small repeats icon={ZoomOut} label="Zoom out" onPress={() => viewport.zoom(1 / 1.3)} />
      <Button variant="quiet" small repeats icon={ZoomIn} label="Zoom in" onPress={() => viewport.zoom(1.3)} />
      <Button variant="quiet" small icon={Maximize} label="Show the whole graph" onPress={viewport.fit} />
      <Popover
        label="Pointer and keys"
        trigger={<Button variant="quiet" small icon={Keyboard} aria-label="Pointer and keys" />}
      >
        <div className="small">
          <Facts facts={HELP} />
        </div>
      </Popover>
      {adding && <NewVariable onClose={() => setAdding(false)} />}
    </div>
  );
}

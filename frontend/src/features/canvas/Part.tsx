/** Showing less of a large graph: a variable's neighbours, what bears on the effect, or groups folded into boxes. */
import { Focus } from "lucide-react";
import { useState } from "react";

import { partStore, useRevisionQuery, useSelection, useSession } from "@/session";
import { Button, Checkbox, Dialog, Field, Form, Menu, MenuItem, toggled } from "@/ui";
import { useStore } from "@/ui/store";

import styles from "./Canvas.module.css";

export function PartMenu() {
  const { session } = useSession();
  const [part, [chosen]] = [useStore(partStore), useSelection()];
  const [folding, setFolding] = useState(false);
  const { folds } = part;
  const whole = !part.around && !part.effect && !Object.keys(folds ?? {}).length;
  return (
    <>
      <Menu
        trigger={
          <Button variant="quiet" small icon={Focus} aria-pressed={!whole}>
            Focus
          </Button>
        }
      >
        <MenuItem isDisabled={chosen === undefined} onAction={() => partStore.set({ folds, around: chosen })}>
          {`Neighbours of ${chosen ?? "a variable (choose one first)"}`}
        </MenuItem>
        <MenuItem
          isDisabled={!session.exposure || !session.outcome}
          onAction={() => partStore.set({ folds, effect: true })}
        >
          What bears on the effect
        </MenuItem>
        <MenuItem onAction={() => setFolding(true)}>Fold a group into one box…</MenuItem>
        <MenuItem isDisabled={whole} onAction={() => partStore.set({})}>
          The whole graph
        </MenuItem>
      </Menu>
      {folding && <FoldDialog onClose={() => setFolding(false)} />}
    </>
  );
}

export function unfold(name: string) {
  const { folds = {}, ...rest } = partStore.get();
  partStore.set({ ...rest, folds: Object.fromEntries(Object.entries(folds).filter(([other]) => other !== name)) });
}

function FoldDialog({ onClose }: { onClose: () => void }) {
  const { session } = useSession();
  const part = useStore(partStore);
  const tiers = useRevisionQuery("knowledge").data?.tiers;
  const folded = Object.values(part.folds ?? {}).flat();
  const free = session.variables.map(({ name }) => name).filter((name) => !folded.includes(name));
  const [name, setName] = useState("");
  const [search, setSearch] = useState("");
  const [members, setMembers] = useState<readonly string[]>([]);
  const found = free.filter((each) => each.toLowerCase().includes(search.toLowerCase()));

  function take(group: readonly string[], itsName: string) {
    setMembers(group.filter((each) => free.includes(each)));
    setName(itsName);
  }
  function fold() {
    partStore.set({
      ...part,
      folds: { ...part.folds, [`${name.trim() || "Group"} (${members.length})`]: [...members] },
    });
    onClose();
  }

  return (
    <Dialog title="Fold a group into one box" onClose={onClose}>
      <Form onSubmit={fold}>
        <p className="muted">Only your view changes. Click the box to open it again.</p>
        <Field label="Name of the group" required maxLength={60} value={name} onChange={setName} />
        <Field label="Find variables" type="search" value={search} onChange={setSearch} />
        <div className="row wrap">
          {search && (
            <Button small onPress={() => take(found, name || search)}>
              All {found.length} found
            </Button>
          )}
          {tiers?.map((tier, place) => (
            <Button key={place} small onPress={() => take(tier, `Tier ${place + 1}`)}>
              Tier {place + 1}
            </Button>
          ))}
        </div>
        <div className={styles.members} role="group" aria-label="Variables in the group">
          {found.map((each) => (
            <Checkbox
              key={each}
              label={each}
              checked={members.includes(each)}
              onChange={(on) => setMembers(toggled(members, each, on))}
            />
          ))}
        </div>
        <div className="row end">
          <Button type="submit" variant="primary" isDisabled={members.length < 2}>
            Fold
          </Button>
        </div>
      </Form>
    </Dialog>
  );
}

import { Table2 } from "lucide-react";
import { useState } from "react";

import { useSession } from "@/session";
import { Button } from "@/ui";

import { DataDialog } from "./DataDialog";

export function DataButton() {
  const [open, setOpen] = useState(false);
  const { hasData, canEdit } = useSession();
  return (
    <>
      <Button variant="quiet" icon={Table2} isDisabled={!hasData && !canEdit} onPress={() => setOpen(true)}>
        Data
      </Button>
      {open && <DataDialog onClose={() => setOpen(false)} />}
    </>
  );
}
